"""The voters of `credence`. Each scores every class from one block of features."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from pipelinelib.corpus.limits import MAX_MODEL_CELLS
from pipelinelib.credibility.factors import log_factor
from pipelinelib.errors import InputError
from pipelinelib.estimators.blocks import Blocks, idf, lengths, unit_rows
from pipelinelib.estimators.svm import linear_svm

SVM_COST = 0.5
PSEUDO_DOCUMENTS = 0.3


class Voter(NamedTuple):
    """score = values @ weights / |values * scale| + intercept."""

    scale: NDArray  # (tokens, classes), or (tokens, 1) if the classes share it
    weights: NDArray  # (tokens, classes)
    intercept: NDArray

    def score(self, values: sparse.csr_array) -> NDArray:
        return values @ self.weights / lengths(values, self.scale) + self.intercept


# In what follows, `member` is (documents, classes) and true at each document's label.


def fit_margins(values: sparse.csr_array, member: NDArray, scale: NDArray) -> Voter:
    """One balanced SVM for each class, on the tokens as scaled for that class."""
    documents, classes = member.shape
    weights, intercept = (
        np.zeros((values.shape[1], classes)),
        np.where(member.any(axis=0), 1.0, -1.0),
    )
    for label, inside in enumerate(member.T):
        if label < scale.shape[1]:  # a shared scale is applied once
            own_scale = np.ascontiguousarray(scale[:, label])
            features = unit_rows(values, own_scale)
        if inside.any() and not inside.all() and values.nnz:
            balance = np.where(inside, documents / classes / inside.sum(), 1)
            svm = linear_svm(SVM_COST).fit(features, inside, balance)
            weights[:, label], intercept[label] = svm.coef_[0] * own_scale, svm.intercept_[0]
    return Voter(scale, weights, intercept)


def credibility_svm(values: sparse.csr_array, member: NDArray) -> Voter:
    """A term is credible for a class as far as its rate there differs from its rate elsewhere."""
    inside = values.sign().T @ member.astype(float)
    total = inside.sum(axis=1, keepdims=True)
    smoothing = PSEUDO_DOCUMENTS * np.maximum(np.count_nonzero(total), 1)
    here, elsewhere = (
        (part + PSEUDO_DOCUMENTS) / (part.sum(axis=0) + smoothing)
        for part in (inside, total - inside)
    )
    credibility = np.abs(np.log(here / elsewhere))
    return fit_margins(values, member, credibility**0.7 * np.sqrt(idf(values))[:, None])


def entropy_svm(values: sparse.csr_array, member: NDArray) -> Voter:
    """A term is credible when few classes use it, whatever their sizes."""
    inside = values.sign().T @ member.astype(float)
    spread = inside * inside.sum() / np.maximum(inside.sum(axis=0), 1) + PSEUDO_DOCUMENTS
    spread /= spread.sum(axis=1, keepdims=True)
    entropy = -xlogy(spread, spread).sum(axis=1) / np.log(max(member.shape[1], 2))
    credibility = np.maximum(1 - entropy, 0)
    return fit_margins(values, member, (credibility**0.75 * np.sqrt(idf(values)))[:, None])


def link_svm(values: sparse.csr_array, member: NDArray) -> Voter:
    return fit_margins(values, member, idf(values)[:, None])


def class_mass(values: sparse.csr_array, member: NDArray) -> tuple[NDArray, NDArray]:
    """idf as a column, and each class's sum of unit tf-idf rows."""
    scale = idf(values)
    return scale[:, None], unit_rows(values, scale).T @ member.astype(float)


def bayes(values: sparse.csr_array, member: NDArray) -> Voter:
    """Naive Bayes on tf-idf, smoothed towards the whole collection for small classes' sake."""
    scale, mass = class_mass(values, member)
    overall, smoothing = (
        mass.sum(axis=1, keepdims=True),
        0.1 * np.maximum(np.count_nonzero(scale), 1),
    )
    lift = mass * overall.sum() / np.where(overall > 0, overall, 1)
    evidence = np.log((lift + smoothing) / (mass.sum(axis=0) + smoothing))
    return Voter(scale, evidence * scale, np.zeros(member.shape[1]))


def overlap(values: sparse.csr_array, member: NDArray) -> Voter:
    """The cosine with every training document of a class, summed by token, never pair by pair."""
    scale, mass = class_mass(values, member)
    return Voter(scale, mass * scale, np.zeros(member.shape[1]))


class Recipe(NamedTuple):
    block: str
    fit: Callable[[sparse.csr_array, NDArray], Voter]
    usual_weight: float  # where the blend starts, and stays if there is little to learn from
    finish: Callable[[NDArray], NDArray] = np.asarray


RECIPES = {
    "credibility_svm": Recipe("terms", credibility_svm, 1.5),
    "entropy_svm": Recipe("terms", entropy_svm, 1.5),
    "bayes": Recipe("terms", bayes, 0.3),
    "amsler": Recipe("neighbours", overlap, 0.3, log_factor),
    "coupling": Recipe("references", overlap, 0.1, log_factor),
    "cocitation": Recipe("cited_by", overlap, 0.1, log_factor),
    "link_svm": Recipe("neighbours_and_authors", link_svm, 0.3),
    "time": Recipe("year", bayes, 0.1),
}


def voters_for(blocks: Blocks) -> list[str]:
    return [name for name, recipe in RECIPES.items() if recipe.block in blocks]


def fit_voters(
    names: list[str], blocks: Blocks, member: NDArray, rows: NDArray
) -> dict[str, Voter]:
    return {
        name: RECIPES[name].fit(blocks[RECIPES[name].block][rows], member[rows]) for name in names
    }


def votes(voters: Mapping[str, Voter], blocks: Blocks) -> NDArray:
    """Shape (documents, classes, voters)."""
    scores = [
        RECIPES[name].finish(voter.score(blocks[RECIPES[name].block]))
        for name, voter in voters.items()
    ]
    return np.stack(scores, axis=-1)


def held_out_votes(
    names: list[str],
    blocks: Blocks,
    member: NDArray,
    folds: NDArray,
    trusted: NDArray | bool = True,
) -> NDArray:
    """Every document's votes, from voters fitted on the trusted documents of the other folds."""
    found = np.zeros((*member.shape, len(names)))
    for held in (folds == fold for fold in range(folds.max() + 1)):
        voters = fit_voters(names, blocks, member, trusted & ~held)
        found[held] = votes(voters, {kind: block[held] for kind, block in blocks.items()})
    return found


def membership(X: sparse.csr_array, y: NDArray) -> NDArray:
    """The `member` matrix; the voters are dense, so their size is checked first."""
    classes = y.max() + 1
    if sum(X.shape) * classes > MAX_MODEL_CELLS:
        raise InputError(
            f"{X.shape[0]:,} documents and {X.shape[1]:,} terms in {classes:,} classes are over "
            f"the limit of {MAX_MODEL_CELLS:,} weights for credence. Check that `label` is the "
            "right column. The target `tables` and CredibilityNB have no such limit."
        )
    return y[:, None] == np.arange(classes)
