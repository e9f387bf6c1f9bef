"""Which documents a study uses, and their halves and folds."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.copies import first_copies, merged_groups
from pipelinelib.corpus.label_sets import (
    Targets,
    as_matrix,
    is_multi_label,
    label_lists,
    rarest_labels,
)
from pipelinelib.errors import InputError, counted

COPY = "a copy of an earlier document"
CONFLICT = "identical to a document with another label"
SMALL = "in a class that is too small"
NO_TERMS = "in a class that has no terms"


def deal(y: Targets, piles: int, seed: int, groups: NDArray | None = None) -> NDArray:
    """Each document's pile, when the shuffled documents are dealt round, class by class.

    Documents with the same number in `groups` go to one pile. The largest groups go first, each
    to the pile that has least of its classes, so that single documents can even the piles out.
    With several labels, the rarest classes come first, and a document counts for all of its own.
    """
    members, stratum, emphasis = strata(y)
    groups = np.arange(len(stratum)) if groups is None else groups
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    # In row order, so that nothing depends on how the groups are numbered.
    first, rank = np.unique(first, return_inverse=True)
    group_of = rank[group_of]
    sizes = np.bincount(group_of)
    contents = as_matrix(group_of).T.tocsr() @ members.astype(int)
    order = np.random.default_rng(seed).permutation(len(first))
    order = order[np.lexsort((stratum[first[order]], -sizes[order]))]
    of_class = np.zeros((members.shape[1], piles), int)
    in_all = np.zeros(piles, int)
    pile_of = np.empty(len(first), int)
    several, single = np.split(order, [np.count_nonzero(sizes > 1)])
    for group in several.tolist():
        entries = slice(*contents.indptr[group : group + 2])
        classes, documents = contents.indices[entries], contents.data[entries]
        crowding = (documents * emphasis[classes]) @ of_class[classes]
        pile = pile_of[group] = np.lexsort((in_all, crowding))[0]
        of_class[classes, pile] += documents
        in_all[pile] += sizes[group]
    # The same rule for single documents, in lists, which are much faster than arrays here.
    held = of_class.tolist()
    totals = in_all.tolist()
    chosen = []
    own_counts = label_lists(members[first[single]], held)
    for label, counts in zip(stratum[first[single]].tolist(), own_counts, strict=True):
        *_, pile = min(zip(held[label], totals, range(piles), strict=True))
        for of_piles in counts:
            of_piles[pile] += 1
        totals[pile] += 1
        chosen.append(pile)
    pile_of[single] = chosen
    return pile_of[group_of]


def strata(y: Targets) -> tuple[sparse.csr_array, NDArray, NDArray]:
    """The documents' classes in the order of dealing, the one that each is dealt by, and how much
    each class's evenness matters. Having no label is then a class too."""
    if not is_multi_label(y):
        return as_matrix(y), y, np.ones(y.max() + 1, int)
    has_none = np.diff(y.indptr) == 0
    members = sparse.hstack([y, sparse.csr_array(has_none[:, None])], format="csr")
    sizes = members.sum(axis=0)
    members = members[:, np.argsort(sizes, kind="stable")]
    # In whole numbers, so that no sum depends on its order.
    emphasis = (sizes.max() // np.sort(sizes).clip(min=1)) ** 2
    return members, rarest_labels(members), emphasis


def inner_folds(
    X: sparse.csr_array, y: Targets, folds: int, seed: int, groups: NDArray | None = None
) -> NDArray:
    """Stratified folds, numbered without gaps, in which copies and `groups` stay together."""
    originals, original_of = np.unique(first_copies(X), return_inverse=True)
    joined = merged_groups(original_of, groups)
    return deal(y[originals], folds, seed, joined[originals])[original_of]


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


def halves_and_folds(
    y: NDArray, folds: int, seed: int, groups: NDArray | None = None
) -> tuple[NDArray, NDArray]:
    """Each document's position in `HALVES`, and its fold there."""
    pile = dealt(y, 2 * folds, seed, groups, f"two halves of {folds} folds")
    return pile % 2, pile // 2


def dealt(y: NDArray, piles: int, seed: int, groups: NDArray | None, what: str = "") -> NDArray:
    """As `deal`, but no pile may stay empty. `what` says what the piles are, if not folds."""
    pile = deal(y, piles, seed, groups)
    if groups is not None and pile.max() + 1 < piles:
        raise InputError(
            f"Near-copies and `group` leave only {counted(pile.max() + 1, 'separate group')}, "
            f"which cannot fill {what or f'{piles} folds'}. Lower split.folds, or check `group`."
        )
    return pile
