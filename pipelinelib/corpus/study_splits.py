"""A stored collection's place in a study: who takes part, and in which half and fold."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipelinelib.corpus.copies import copies_sentences, merged_groups, near_copy_groups
from pipelinelib.corpus.splits import SMALL, dealt, halves_and_folds, set_aside
from pipelinelib.corpus.stored import FIXED_TEST, HALVES, are_test_rows, counts_of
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


class Places(NamedTuple):
    """Of the documents that take part."""

    row: NDArray
    half: list[str]
    fold: NDArray
    group: NDArray


def split_collection(
    documents: Path, seed: int, folds: int, duplicates: str, min_class_size: int | None
) -> StudySplit:
    table = parquet.read(documents, ["id", "label", "labels", "terms_key", "group", "cited_by"])
    ids, labels, names = (np.array(table[c].to_pylist(), object) for c in ("id", "label", "group"))
    is_test = are_test_rows(documents)
    has_label = np.array([label is not None for label in labels])
    rows = np.flatnonzero(has_label & ~is_test)
    if not len(rows):
        raise InputError(NO_SINGLE_LABELS)
    keys = arrow.to_numpy(table["terms_key"])
    # A published split stays whole, unless the user says otherwise.
    smallest = min_class_size or (1 if is_test.any() else 2 * folds)
    others = sum(names is not None for names in table["labels"].to_pylist()) - has_label.sum()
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
    if is_test.any():
        small = {label for _, label, reason in aside if reason == SMALL and min_class_size}
        is_small = np.array([label in small for label in labels]) & is_test
        aside += [(ids[row], labels[row], SMALL) for row in np.flatnonzero(is_small)]
        tested = np.flatnonzero(has_label & is_test & ~is_small)
        places = with_fixed_test(rows, dealt(y, folds, seed, groups), groups, tested)
        notes.append(f"It learns from those, and tests on {counted(len(tested), 'other')}.")
    else:
        half, fold = halves_and_folds(y, folds, seed, groups)
        places = Places(rows, [HALVES[number] for number in half], fold, groups)
    if any(table["cited_by"].to_pylist()):
        notes.append(PAPERS_VIEW)
    columns = {
        "id": arrow.strings(ids[places.row]),
        "half": arrow.strings(places.half),
        "fold": places.fold,
        "class": np.unique(labels[places.row], return_inverse=True)[1],
        "row": places.row,
        "group": places.group,
    }
    return StudySplit(parquet.as_table(columns), aside, notes)


def with_fixed_test(rows: NDArray, fold: NDArray, groups: NDArray, tested: NDArray) -> Places:
    """All the training documents, `rows`, are the evolution half, and `tested` are one fold."""
    if len(tested) < 2:
        raise InputError("The test file needs at least two documents with exactly one label.")
    return Places(
        row=np.r_[rows, tested],
        half=[HALVES[0]] * len(rows) + [FIXED_TEST] * len(tested),
        fold=np.r_[fold, np.zeros(len(tested), int)],
        group=np.r_[groups, groups.max() + 1 + np.arange(len(tested))],
    )
