"""Cross-validate a scikit-learn classifier on a study's folds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from pipelinelib.corpus.stored import Half
from pipelinelib.estimators.base import CountClassifier, ProbabilisticClassifier, two_sided
from pipelinelib.progress import fold_processes, over_folds
from pipelinelib.randomness import stream_seed
from pipelinelib.stats.measures import log_odds
from pipelinelib.stats.predictions import FoldPredictions


@dataclass(frozen=True)
class Validation:
    make: Callable[[tuple[int, int], int], Any]  # from the training set's shape and a seed
    half: Half
    links: Mapping[str, list[Any]] | None
    seed: int
    collection: str

    def predictions(self, method: str, processes: int) -> FoldPredictions:
        pool = fold_processes(processes)
        found = FoldPredictions(self.half)
        title = f"{method} on {self.collection}"
        for fold, outcome in enumerate(over_folds(self.one_fold, self.half.folds, pool, title)):
            found.add(method, fold, *outcome)
        return found

    def one_fold(self, fold: int) -> tuple[NDArray, NDArray, NDArray]:
        (X, y), (X_test, _) = self.half.training(fold), self.half.test(fold)
        classes, y = np.unique(y, return_inverse=True)
        if len(classes) == 1:
            return classes, np.zeros(X_test.shape[0], int), np.zeros((X_test.shape[0], 1))
        vocabulary = np.flatnonzero(np.bincount(X.indices))  # the test fold's own terms are unknown
        X, X_test = (sparse.csr_matrix(part[:, vocabulary]) for part in (X, X_test))
        seed = stream_seed(self.seed, self.collection, "classify", fold) % 2**32
        tested = self.half.fold == fold
        with threadpool_limits(1):  # more would change the order of sums
            estimator = self.make(X.shape, seed)
            takes_groups = has_fit_parameter(estimator, "groups")
            groups = {"groups": self.half.group[~tested]} if takes_groups else {}
            estimator.fit(X, y, **self._links(~tested), **groups)
            return classes, *decisions(estimator, X_test, self._links(tested), len(classes))

    def _links(self, chosen: NDArray) -> dict[str, Any]:
        if self.links is None:
            return {}
        return {
            "links": {
                name: [cells[i] for i in np.flatnonzero(chosen)]
                for name, cells in self.links.items()
            }
        }


def decisions(
    estimator: Any, X: Any, links: dict[str, Any], classes: int
) -> tuple[NDArray, NDArray]:
    """The predicted classes, and scores by which to rank the documents for each class."""
    if isinstance(estimator, CountClassifier):
        scores = estimator.class_scores(X, **links)
        is_joint = isinstance(estimator, ProbabilisticClassifier)
        return scores.argmax(axis=1), log_odds(scores) if is_joint else scores
    best = np.asarray(estimator.predict(X), int)
    if hasattr(estimator, "predict_joint_log_proba"):
        return best, log_odds(estimator.predict_joint_log_proba(X))
    for name in ("predict_proba", "decision_function"):
        if hasattr(estimator, name):
            return best, two_sided(getattr(estimator, name)(X))
    return best, np.eye(classes)[best]
