"""Documents that must stay on one side of any split: copies, near-copies, and named groups.

One document is a near-copy of another if the other holds nearly all its terms, and if what they
share is too rare to be chance. That covers a changed word, an added signature or link, and a reply
that quotes a message. Word order plays no part, so it also works on term counts.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.errors import counted
from pipelinelib.hashing import row_signatures

CHANGED_SHARE = 0.15
RARITY_SHARE = 0.7
# A document looks for pairs of its few rarest terms among every document's somewhat rarest.
TERMS_SOUGHT = 4
TERMS_OFFERED = 10
ENTRIES_AT_ONCE = 1 << 22

Pairs = tuple[NDArray, NDArray]  # of row numbers


def first_copies(X: sparse.csr_array) -> NDArray:
    """For each row, the first row with the same counts. An empty row is a copy of nothing."""
    keys = row_signatures(X)
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return np.where(keys == 0, np.arange(len(keys)), first[which])


def near_copy_groups(X: sparse.csr_array) -> NDArray:
    """A number for each row of term counts, which it shares with its copies and near-copies."""
    originals, original_of = np.unique(first_copies(X), return_inverse=True)
    present = sparse.csr_array(X[originals].sign())
    pairs = confirmed(present, likely_pairs(present))
    return components(len(originals), pairs)[original_of]


def merged_groups(groups: NDArray, names: Sequence[Any] | NDArray | None) -> NDArray:
    """`groups`, with those joined whose rows share a name. None and NaN are no names."""
    if names is None or all(name is None for name in names):
        return groups
    first_with: dict[Any, int] = {}
    partners = [
        group if name is None or name != name else first_with.setdefault(name, group)
        for group, name in zip(groups.tolist(), names, strict=True)
    ]
    return components(groups.max() + 1, (groups, np.array(partners)))[groups]


def components(size: int, pairs: Pairs) -> NDArray:
    graph = sparse.coo_array((np.ones(len(pairs[0]), bool), pairs), (size, size))
    return sparse.csgraph.connected_components(graph, directed=False)[1]


def copies_sentences(groups: NDArray) -> list[str]:
    """What `near_copy_groups` found, if anything."""
    sizes = np.bincount(groups)
    if sizes.max() < 2:
        return []
    copies = counted(len(groups) - np.count_nonzero(sizes), "near-copy", "near-copies")
    return [
        f"Found {copies} of other documents, and kept each with its original in every split. "
        f"The largest such group has {sizes.max():,} documents."
    ]


def rarest_terms(present: sparse.csr_array) -> NDArray:
    """Shape (rows, `TERMS_OFFERED`): the ranks by rarity of terms that others have too, or -1."""
    holders = np.bincount(present.indices, minlength=present.shape[1])
    by_rarity = np.argsort(holders, kind="stable")[np.count_nonzero(holders < 2) :]
    ranked = present.tocsc()[:, by_rarity].tocsr()
    positions = ranked.indptr[:-1, None] + np.arange(TERMS_OFFERED)
    exists = positions < ranked.indptr[1:, None]
    ranks = np.full(positions.shape, -1)
    ranks[exists] = ranked.indices[positions[exists]]
    return ranks


def likely_pairs(present: sparse.csr_array) -> Pairs:
    """A bounded number of pairs for each row, so that nothing is compared with everything."""
    ranks = rarest_terms(present)
    first, second = np.transpose(list(combinations(range(TERMS_OFFERED), 2)))
    rows, combination = np.nonzero(ranks[:, second] >= 0)
    keys = ranks[rows, first[combination]] * present.shape[1] + ranks[rows, second[combination]]
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    rows = rows[order]
    seekers = np.flatnonzero(second[combination[order]] < TERMS_SOUGHT)
    if not len(seekers):
        return rows, rows
    # Each entry meets only the nearest seeker of its key on either side; groups form by chains.
    entries = np.arange(len(keys))
    found = []
    for nearest in (
        np.searchsorted(seekers, entries) - 1,
        np.searchsorted(seekers, entries, "right"),
    ):
        seeker = seekers[nearest.clip(0, len(seekers) - 1)]
        meets = (keys[seeker] == keys) & (seeker != entries)
        lower, higher = np.sort([rows[seeker[meets]], rows[meets]], axis=0)
        found.append(lower * present.shape[0] + higher)
    return np.divmod(np.unique(np.concatenate(found)), present.shape[0])


def confirmed(present: sparse.csr_array, pairs: Pairs) -> Pairs:
    """The pairs in which the smaller document is a near-copy of the other, or of a part of it."""
    rows = present.shape[0]
    holders = np.bincount(present.indices, minlength=present.shape[1])
    rarity = np.log(rows / np.maximum(holders, 1))
    lengths = np.diff(present.indptr)
    one, other = pairs
    chunk = np.cumsum(lengths[one] + lengths[other]) // ENTRIES_AT_ONCE
    shared_terms = np.zeros(len(one))
    shared_rarity = np.zeros(len(one))
    for some in np.split(np.arange(len(one)), np.flatnonzero(np.diff(chunk)) + 1):
        shared = present[one[some]].multiply(present[other[some]])
        shared_terms[some] = shared.sum(axis=1)
        shared_rarity[some] = shared @ rarity
    terms = np.minimum(lengths[one], lengths[other])
    # One term that no other document has, such as a link or a ticket number, is let off.
    whole_rarity = present @ rarity - np.log(rows) * (present @ (holders == 1) > 0)
    is_copy = terms - shared_terms <= np.maximum(1, CHANGED_SHARE * terms)
    # A long footer is most of a short message's terms, but little of its rarity.
    is_copy &= shared_rarity >= RARITY_SHARE * np.minimum(whole_rarity[one], whole_rarity[other])
    # There are about rows ** 2 pairs, and so that many chances to share terms by accident.
    is_copy &= shared_rarity > 2 * np.log(rows)
    return one[is_copy], other[is_copy]
