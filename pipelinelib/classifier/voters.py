"""The voters of `credence`. Each scores every class from one block of features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from pipelinelib.classifier.solver import fit_margins
from pipelinelib.classifier.weighting import idf, lengths, unit_rows
from pipelinelib.credibility.factors import log_factor
from pipelinelib.errors import InputError, suggestion

PSEUDO_DOCUMENTS = 0.3
CLASS_CREDIBILITY_POWER = 0.7
ENTROPY_POWER = 0.75
BAYES_SMOOTHING = 0.1
SPARSE_BELOW = 0.1  # the share of weights that are not zero


class Voter(Protocol):
    """What the blend needs. To be saved, a voter is also a dataclass that `VOTERS` lists."""

    kind: ClassVar[str]
    block: ClassVar[str]
    usual_weight: ClassVar[float]  # where the blend starts, and stays with little to learn from

    def fit(self, values: sparse.csr_array, mass: NDArray) -> Self:
        """A fitted copy. `values` is the voter's block, shape (documents, tokens).

        `mass`, shape (documents, classes), has each document's weight at its class, and else 0.
        """

    def score(self, values: sparse.csr_array) -> NDArray:
        """Shape (documents, classes)."""


@dataclass(frozen=True, eq=False)
class LinearVoter:
    """score = values @ weights / |values * scale| + intercept."""

    kind: ClassVar[str]
    block: ClassVar[str] = "terms"
    usual_weight: ClassVar[float]
    # These are None until it is fitted.
    squared_scale: Any = field(default=None, repr=False)  # (tokens, classes), or (tokens, 1)
    weights: Any = field(default=None, repr=False)  # (tokens, classes), dense or sparse
    intercept: Any = field(default=None, repr=False)  # (classes,)

    def score(self, values: sparse.csr_array) -> NDArray:
        return dense(values @ self.weights) / lengths(values, self.squared_scale) + self.intercept

    def contributions(self, values: sparse.csr_array, label: NDArray) -> NDArray:
        """What each stored entry of `values` adds to its document's score for its `label`."""
        row = np.repeat(np.arange(values.shape[0]), np.diff(values.indptr))
        length = lengths(values, self.squared_scale)
        own_length = length[row, label[row] % length.shape[1]]
        return values.data * dense(self.weights[values.indices, label[row]]) / own_length

    def _fitted(self, scale: NDArray, weights: NDArray, intercept: NDArray | None = None) -> Self:
        is_sparse = np.count_nonzero(weights) < SPARSE_BELOW * weights.size
        return replace(
            self,
            squared_scale=scale**2,
            weights=sparse.csr_array(weights) if is_sparse else weights,
            intercept=np.zeros(weights.shape[1]) if intercept is None else intercept,
        )


def dense(values: Any) -> NDArray:
    return values.toarray() if sparse.issparse(values) else values


class SVMVoter(LinearVoter):
    def fit(self, values: sparse.csr_array, mass: NDArray) -> Self:
        scale = self.scale(values, mass)
        return self._fitted(scale, *fit_margins(values, mass, scale))

    def scale(self, values: sparse.csr_array, mass: NDArray) -> NDArray:
        return idf(values)[:, None]


class CredibilitySVM(SVMVoter):
    """A term is credible for a class as far as its rate there differs from its rate elsewhere."""

    kind = "credibility_svm"
    usual_weight = 1.5

    def scale(self, values: sparse.csr_array, mass: NDArray) -> NDArray:
        inside = values.sign().T @ mass
        total = inside.sum(axis=1, keepdims=True)
        smoothing = PSEUDO_DOCUMENTS * np.maximum(np.count_nonzero(total), 1)
        here, elsewhere = (
            (part + PSEUDO_DOCUMENTS) / (part.sum(axis=0) + smoothing)
            for part in (inside, total - inside)
        )
        credibility = np.abs(np.log(here / elsewhere))
        return credibility**CLASS_CREDIBILITY_POWER * np.sqrt(idf(values))[:, None]


class EntropySVM(SVMVoter):
    """A term is credible when few classes use it, whatever their sizes."""

    kind = "entropy_svm"
    usual_weight = 1.5

    def scale(self, values: sparse.csr_array, mass: NDArray) -> NDArray:
        inside = values.sign().T @ mass
        spread = inside * inside.sum() / np.maximum(inside.sum(axis=0), 1) + PSEUDO_DOCUMENTS
        spread /= spread.sum(axis=1, keepdims=True)
        entropy = -xlogy(spread, spread).sum(axis=1) / np.log(max(mass.shape[1], 2))
        credibility = np.maximum(1 - entropy, 0)
        return (credibility**ENTROPY_POWER * np.sqrt(idf(values)))[:, None]


class LinkSVM(SVMVoter):
    kind = "link_svm"
    block = "neighbours_and_authors"
    usual_weight = 0.3


def class_sums(values: sparse.csr_array, mass: NDArray) -> tuple[NDArray, NDArray]:
    """idf as a column, and each class's sum of unit tf-idf rows."""
    scale = idf(values)
    return scale[:, None], unit_rows(values, scale).T @ mass


class Bayes(LinearVoter):
    """Naive Bayes on tf-idf, smoothed towards the whole collection for small classes' sake."""

    kind = "bayes"
    usual_weight = 0.3

    def fit(self, values: sparse.csr_array, mass: NDArray) -> Self:
        scale, sums = class_sums(values, mass)
        overall = sums.sum(axis=1, keepdims=True)
        smoothing = BAYES_SMOOTHING * np.maximum(np.count_nonzero(scale), 1)
        lift = sums * overall.sum() / np.where(overall > 0, overall, 1)
        evidence = np.log((lift + smoothing) / (sums.sum(axis=0) + smoothing))
        return self._fitted(scale, evidence * scale)


class Time(Bayes):
    kind = "time"
    block = "year"
    usual_weight = 0.1


class Overlap(LinearVoter):
    """The cosine with every training document of a class, summed by token, never pair by pair."""

    def fit(self, values: sparse.csr_array, mass: NDArray) -> Self:
        scale, sums = class_sums(values, mass)
        return self._fitted(scale, sums * scale)

    def score(self, values: sparse.csr_array) -> NDArray:
        return log_factor(super().score(values))


class Amsler(Overlap):
    kind = "amsler"
    block = "neighbours"
    usual_weight = 0.3


class Coupling(Overlap):
    kind = "coupling"
    block = "references"
    usual_weight = 0.1


class Cocitation(Overlap):
    kind = "cocitation"
    block = "cited_by"
    usual_weight = 0.1


VOTERS: dict[str, Any] = {
    voter.kind: voter
    for voter in (CredibilitySVM, EntropySVM, Bayes, Amsler, Coupling, Cocitation, LinkSVM, Time)
}
Choice = Sequence[str | Voter] | None  # of voters, by name or as objects; None is all of them


def chosen_voters(choice: Choice, blocks: Iterable[str]) -> list[Voter]:
    """The chosen voters for which there is a block."""
    voters = []
    for voter in VOTERS if choice is None else [choice] if isinstance(choice, str) else choice:
        if isinstance(voter, str) and voter not in VOTERS:
            known = suggestion(voter, VOTERS) or f" The voters are {', '.join(VOTERS)}."
            raise InputError(f"There is no voter {voter!r}.{known}")
        voters.append(VOTERS[voter]() if isinstance(voter, str) else voter)
    usable = [voter for voter in voters if voter.block in blocks]
    if not any(voter.block == "terms" for voter in usable):
        raise InputError("voters must include one that reads the text, such as 'entropy_svm'.")
    return usable
