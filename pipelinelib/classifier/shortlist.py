"""Held-out votes for each document's likeliest classes, so that they grow with documents alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.weighting import for_entries
from pipelinelib.corpus.label_sets import Targets, is_multi_label

LISTED = 16
CELLS_AT_ONCE = 1 << 20


class Shortlist(NamedTuple):
    """A column for each listed class, and a last one that stands for all the rest together.

    Every field has a row for each document. With one label each, the labels play no part in what
    is listed. With several, they are always listed, so that none of the rest is a label.
    """

    classes: NDArray  # (documents, listed)
    votes: NDArray  # (documents, voters, listed + 1)
    rest_bonus: NDArray  # what the rest gain over their mean vote, by being many
    label_votes: NDArray  # (documents, voters), whether or not it is listed; 0 for several labels
    mean_votes: NDArray  # (documents, voters), over all the classes
    has_evidence: NDArray  # whether the other folds have any of a document's terms or links

    def where(self, chosen: NDArray) -> "Shortlist":
        return Shortlist(*(field[chosen] for field in self))

    def are_labels(self, y: sparse.csr_array) -> NDArray:
        """Shape (documents, listed)."""
        documents, listed = self.classes.shape
        rows = for_entries(y, np.arange(documents))
        entries, columns = np.nonzero(self.classes[rows] == y.indices[:, None])
        found = np.zeros((documents, listed), bool)
        found[rows[entries], columns] = True
        return found


def list_length(y: Targets) -> int:
    return LISTED + (int(np.diff(y.indptr).max()) if is_multi_label(y) else 0)


def shortlisted(
    votes: NDArray, usual: NDArray, y: Targets, has_evidence: NDArray, listing: NDArray | int
) -> Shortlist:
    """`votes` is (voters, documents, classes). `listing` is the classes to list, or else how many
    the `usual` weights are to choose.

    At those weights, the last column's share of a softmax is exactly that of the rest.
    """
    _, documents, classes = votes.shape
    rows = np.arange(documents)
    rest_votes = np.zeros(votes.shape[:2], np.float32)
    rest_bonus = np.full(documents, -np.inf)
    if classes <= (listing if isinstance(listing, int) else listing.shape[1]):
        listed = np.tile(np.arange(classes), (documents, 1))
    else:
        scores = np.einsum("vdc,v->dc", votes, usual.astype(np.float32))
        if is_multi_label(y):
            scores[y.nonzero()] = np.inf
        listed = leading(scores, listing) if isinstance(listing, int) else listing
        scores[rows[:, None], listed] = -np.inf
        highest = scores.max(axis=1)
        shares = np.exp(scores - highest[:, None])
        total = shares.sum(axis=1)
        rest_votes = np.einsum("vdc,dc->vd", votes, shares) / total
        rest_bonus = highest + np.log(total) - np.einsum("vd,v->d", rest_votes, usual)
    kept = np.concatenate([votes[:, rows[:, None], listed], rest_votes[:, :, None]], axis=2)
    label_votes = np.zeros_like(rest_votes) if is_multi_label(y) else votes[:, rows, y]
    means = votes.mean(axis=2).T
    return Shortlist(
        listed, kept.transpose(1, 0, 2), rest_bonus, label_votes.T, means, has_evidence
    )


def leading(scores: NDArray, number: int) -> NDArray:
    return np.sort(np.argpartition(scores, -number, axis=1)[:, -number:], axis=1)


def in_order(pieces: Sequence[Shortlist], rows: NDArray) -> Shortlist:
    """One shortlist from `pieces`, which in turn hold the documents numbered in `rows`."""
    return Shortlist(*map(np.concatenate, zip(*pieces, strict=True))).where(np.argsort(rows))


def mean_of(lists: Sequence[Shortlist]) -> Shortlist:
    """Of shortlists with the same classes."""
    fields = ("votes", "rest_bonus", "label_votes")
    means = {name: np.mean([getattr(one, name) for one in lists], axis=0) for name in fields}
    return lists[0]._replace(**means)


def spread(listed: NDArray, scores: NDArray, classes: int) -> NDArray:
    """From a shortlist's scores to a column for every class. The rest share theirs evenly."""
    each = scores[:, -1:] - np.log(max(classes - listed.shape[1], 1))
    whole = np.repeat(each, classes, axis=1)
    np.put_along_axis(whole, listed, scores[:, :-1], axis=1)
    return whole


def in_batches(rows: NDArray, classes: int) -> Iterator[NDArray]:
    """So few rows at a time that they can have a score for every class."""
    size = max(CELLS_AT_ONCE // classes, 1)
    return (rows[start : start + size] for start in range(0, len(rows), size))
