"""Which documents a study uses, and their halves and folds."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.errors import InputError, counted
from pipelinelib.hashing import row_signatures

COPY = "a copy of an earlier document"
CONFLICT = "identical to a document with another label"
SMALL = "in a class that is too small"
NO_TERMS = "in a class that has no terms"


def deal(y: NDArray, seed: int) -> NDArray:
    """Each document's turn when the shuffled documents are dealt round, class by class."""
    order = np.random.default_rng(seed).permutation(len(y))
    turn = np.empty(len(y), int)
    turn[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y))
    return turn


def inner_folds(X: sparse.csr_array, y: NDArray, folds: int, seed: int) -> NDArray:
    """Stratified folds, numbered without gaps, in which copies of a document stay together."""
    keys = row_signatures(X)
    keys = np.where(keys == 0, np.arange(len(y), dtype=np.uint64), keys)
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    # Dealt in row order, which unlike the keys does not depend on the order of the columns.
    originals, position = np.unique(first, return_inverse=True)
    return deal(y[originals], seed)[position][group] % folds


def duplicate_reasons(y: NDArray, keys: NDArray) -> NDArray:
    """`COPY`, `CONFLICT` or "" for each document. Key 0, an empty document, matches nothing."""
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    reasons = np.where(first[group] != np.arange(len(y)), COPY, "").astype(object)
    reasons[np.isin(group, group[y != y[first[group]]])] = CONFLICT
    reasons[keys == 0] = ""
    return reasons


def set_aside(
    labels: NDArray, keys: NDArray, duplicates: str, min_class_size: int, folds: int
) -> tuple[NDArray, list[str]]:
    """Why each document would distort the study ("" if it would not), and notes saying so."""
    classes, y = np.unique(labels.astype(object), return_inverse=True)
    reasons = duplicate_reasons(y, keys) if duplicates == "once" else np.full(len(y), "", object)
    notes = [
        f"Set aside {counted(number, 'document')}: {reason}."
        for reason, number in sorted(Counter(reasons).items())
        if reason
    ]
    kept = reasons == ""
    sizes = np.bincount(y[kept], minlength=len(classes))
    has_terms = np.bincount(y[kept & (keys != 0)], minlength=len(classes)) > 0
    usable = has_terms & (sizes >= min_class_size)
    for label in np.flatnonzero(~usable):
        small = sizes[label] < min_class_size
        reasons[kept & (y == label)] = SMALL if small else NO_TERMS
        cause = f"fewer than {min_class_size}" if small else "but no terms"
        notes.append(
            f"Set aside the class {classes[label]!r}: "
            f"it has {counted(sizes[label], 'document')}, {cause}."
        )
    if usable.sum() < 2:
        largest = ", ".join(f"{classes[i]!r} {sizes[i]}" for i in np.argsort(-sizes)[:3])
        raise InputError(
            f"Fewer than two classes have terms and at least {min_class_size} distinct documents "
            f"(the largest: {largest}). Lower split.min_class_size, which is twice split.folds "
            "by default."
        )
    total = sizes[usable].sum()
    if total < 2 * folds:
        raise InputError(
            f"{total} documents cannot fill two halves of {folds} folds. Lower split.folds."
        )
    notes.append(f"The study uses {counted(total, 'document')} in {usable.sum()} classes.")
    return reasons, notes


def halves_and_folds(y: NDArray, folds: int, seed: int) -> tuple[NDArray, NDArray]:
    """Each document's position in `HALVES`, and its fold there."""
    turn = deal(y, seed)
    return turn % 2, turn // 2 % folds
