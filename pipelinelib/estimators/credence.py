"""Credence's best classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from pipelinelib.corpus.splits import inner_folds
from pipelinelib.estimators.base import ProbabilisticClassifier, seed_of
from pipelinelib.estimators.blend import blended, calibrated, fit_blend, fit_calibration
from pipelinelib.estimators.blocks import Graph, lengths, sublinear, with_data
from pipelinelib.estimators.noise import label_credibility, true_class_posterior
from pipelinelib.estimators.voters import (
    RECIPES,
    Voter,
    fit_voters,
    held_out_votes,
    membership,
    voters_for,
    votes,
)

BLEND_FOLDS = 3
NOISY_SHARE = 0.06
LEAST_CREDIBLE = 0.2


class CredenceClassifier(ProbabilisticClassifier):
    """Credibility-weighted SVMs, naive Bayes and graph factors, blended on held-out folds.

    `X` holds term counts, shape (documents, terms). `links` is a DataFrame with a row per
    document and any of `id`, `references`, `cited_by`, `authors` and `year`.
    Judge a model with `year` on later documents only: cross-validation flatters it.
    The probabilities are calibrated; `held_out_probabilities_` has those of the training set.
    """

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any, links: Any = None) -> Self:
        X, y = self._training_data(X, y)
        self.graph_ = Graph.learn(links, len(y))
        blocks, member = self.graph_.blocks(X, links), membership(X, y)
        names, folds = (
            voters_for(blocks),
            inner_folds(X, y, BLEND_FOLDS, seed_of(self.random_state)),
        )
        held_out = held_out_votes(names, blocks, member, folds)
        self.blend_, self.bias_ = fit_blend(names, held_out, member)
        scores = blended(held_out, self.blend_, self.bias_)
        self.calibration_ = fit_calibration(scores, member)
        self.held_out_probabilities_ = softmax(calibrated(scores, *self.calibration_), axis=1)
        posterior = true_class_posterior(softmax(scores, axis=1), member)
        credibility = label_credibility(posterior, member)
        # Among clean labels the suspects are hard documents worth learning from, so they stay.
        trusted = (credibility >= LEAST_CREDIBLE) | (1 - credibility.mean() <= NOISY_SHARE)
        self.voters_ = fit_voters(names, blocks, member, trusted)
        return self

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        scores = self.blended_votes(X, links)
        return calibrated(scores, *self.calibration_)

    def blended_votes(self, X: Any, links: Any = None) -> NDArray:
        X = self._new_data(X)
        return blended(votes(self.voters_, self.graph_.blocks(X, links)), self.blend_, self.bias_)

    def evidence(self, X: Any, favoured: NDArray, rival: NDArray) -> sparse.csr_array:
        """What each term adds to one class number's lead over another in `blended_votes`."""
        values = sublinear(self._new_data(X))
        row = np.repeat(np.arange(values.shape[0]), np.diff(values.indptr))
        total = np.zeros(values.nnz)
        for share, voter in self._text_voters():
            length = np.broadcast_to(
                lengths(values, voter.scale), (values.shape[0], len(self.classes_))
            )
            for sign, label in ((1, favoured[row]), (-1, rival[row])):
                total += sign * share * voter.weights[values.indices, label] / length[row, label]
        return with_data(values, values.data * total)

    def term_weights(self) -> NDArray:
        """Shape (terms, classes): each term's lead in the SVMs, which favour terms often seen."""
        leads = [
            voter.weights - voter.weights.mean(axis=1, keepdims=True)
            for name, voter in self.voters_.items()
            if name in ("credibility_svm", "entropy_svm")
        ]
        return np.sum(leads, axis=0)

    def _text_voters(self) -> list[tuple[float, Voter]]:
        shares = zip(self.blend_, self.voters_.items(), strict=True)
        return [(share, voter) for share, (name, voter) in shares if RECIPES[name].block == "terms"]
