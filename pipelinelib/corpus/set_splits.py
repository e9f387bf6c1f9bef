"""The folds of a multi-label collection. Nothing is evolved on them, so there are no halves."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from pipelinelib.corpus.batches import objects
from pipelinelib.corpus.copies import merged_groups, near_copy_groups
from pipelinelib.corpus.label_sets import numbered, set_numbers
from pipelinelib.corpus.splits import deal, duplicate_reasons
from pipelinelib.corpus.stored import NEVER_TESTED, Half, are_test_rows, counts_of
from pipelinelib.errors import InputError, counted
from pipelinelib.files import arrow, parquet


def split_label_sets(documents: Path, seed: int, folds: int, duplicates: str) -> pa.Table:
    """As in multi_label_splits.parquet. Copies are left out by the rule of the paper's tables."""
    table = parquet.read(documents, ["id", "labels", "terms_key", "group", "terms", "counts"])
    labels = table["labels"].to_pylist()
    is_test = are_test_rows(documents)
    is_labelled = np.array([names is not None for names in labels])
    rows = np.flatnonzero(is_labelled & ~is_test)
    _, y = numbered(objects(tuple(labels[row]) for row in rows))
    groups = np.arange(len(rows))
    if duplicates == "once":
        keys = arrow.to_numpy(table["terms_key"])[rows]
        is_kept = duplicate_reasons(set_numbers(y), keys) == ""
        rows = rows[is_kept]
        y = y[is_kept]
        groups = near_copy_groups(counts_of(table)[rows]) if len(rows) else rows
    groups = merged_groups(groups, objects(table["group"].to_pylist())[rows])
    if (separate := len(np.unique(groups))) < folds:
        raise InputError(
            f"Copies and `group` leave only {counted(separate, 'separate document')}, which "
            f"cannot fill {folds} folds. Lower split.folds."
        )
    if is_test.any():
        tested = np.flatnonzero(is_labelled & is_test)
        fold = np.repeat([NEVER_TESTED, 0], [len(rows), len(tested)])
        groups = np.r_[groups, groups.max() + 1 + np.arange(len(tested))]
        rows = np.r_[rows, tested]
    else:
        fold = deal(y, folds, seed, groups)
    ids = table["id"].combine_chunks().take(arrow.to_arrow(rows))
    return parquet.as_table({"id": ids, "fold": fold, "row": rows, "group": groups})


def load_label_sets(documents: Path, splits: Path) -> Half:
    """All the documents of `splits`."""
    assigned = parquet.read(splits)
    rows, fold, group = (arrow.to_numpy(assigned[name]) for name in ("row", "fold", "group"))
    table = parquet.read(documents, ["labels", "terms", "counts"])
    labels = table["labels"].take(arrow.to_arrow(rows)).to_pylist()
    classes, y = numbered(objects(map(tuple, labels)))
    ids = assigned["id"].combine_chunks()
    return Half(rows, ids, counts_of(table)[rows], y, classes.tolist(), fold, group)
