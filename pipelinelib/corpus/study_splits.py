"""A stored collection's place in a study: who takes part, and in which half and fold."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipelinelib.corpus.copies import copies_sentences, merged_groups, near_copy_groups
from pipelinelib.corpus.splits import halves_and_folds, set_aside
from pipelinelib.corpus.stored import HALVES, counts_of
from pipelinelib.errors import InputError, counted
from pipelinelib.files import arrow, parquet

NO_SINGLE_LABELS = (
    "The paper's tables need documents with exactly one label, and there are too few. "
    "The target `multi_label` does without them."
)
PAPERS_VIEW = (
    "As in the paper, a tested document keeps the citations that it has received. "
    "A new document has none, so for those go by the saved model's figure."
)


class StudySplit(NamedTuple):
    table: pa.Table  # as in splits.parquet
    set_aside: list[tuple[str, str, str]]  # id, label and reason
    notes: list[str]


def split_collection(
    documents: Path, seed: int, folds: int, duplicates: str, min_class_size: int | None
) -> StudySplit:
    table = parquet.read(documents, ["id", "label", "labels", "terms_key", "group", "cited_by"])
    ids, labels, names = (np.array(table[c].to_pylist(), object) for c in ("id", "label", "group"))
    rows = np.flatnonzero([label is not None for label in labels])
    if not len(rows):
        raise InputError(NO_SINGLE_LABELS)
    keys = arrow.to_numpy(table["terms_key"])
    smallest = min_class_size or 2 * folds
    others = sum(names is not None for names in table["labels"].to_pylist()) - len(rows)
    try:
        reasons, notes = set_aside(labels[rows], keys[rows], duplicates, smallest, folds)
    except InputError as error:
        raise InputError(f"{error} {NO_SINGLE_LABELS}" if others else str(error)) from None
    if others:
        left_out = counted(others, "document")
        notes.insert(
            0,
            f"The paper's tables leave out {left_out} with several labels or none.",
        )
    aside = [row for row in zip(ids[rows], labels[rows], reasons, strict=True) if row[2]]

    rows = rows[reasons == ""]
    y = np.unique(labels[rows], return_inverse=True)[1]
    groups: NDArray = np.arange(len(rows))
    if duplicates == "once":
        groups = near_copy_groups(counts_of(parquet.read(documents, ["terms", "counts"]))[rows])
        notes += copies_sentences(groups)
    groups = merged_groups(groups, names[rows])
    half, fold = halves_and_folds(y, folds, seed, groups)
    if any(table["cited_by"].to_pylist()):
        notes.append(PAPERS_VIEW)
    columns = {
        "id": arrow.strings(ids[rows]),
        "half": arrow.strings(HALVES[number] for number in half),
        "fold": fold,
        "class": y,
        "row": rows,
        "group": groups,
    }
    return StudySplit(parquet.as_table(columns), aside, notes)
