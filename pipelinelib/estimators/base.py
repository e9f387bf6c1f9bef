"""What the estimators share: scikit-learn's conventions for classifiers of term counts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pipelinelib.estimators.inputs import as_counts, refuse_missing_labels


class CountClassifier(ClassifierMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # scikit-learn's test blobs are not counts
        return tags

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        """Shape (documents, classes); the highest wins, and the first class wins a tie."""
        raise NotImplementedError

    def predict(self, X: Any, links: Any = None) -> NDArray:
        best = self.class_scores(X, links).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None, links: Any = None) -> float:
        return accuracy_score(y, self.predict(X, links), sample_weight=sample_weight)

    def _training_data(self, X: Any, y: Any) -> tuple[sparse.csr_array, NDArray]:
        """Checked counts, and labels as positions in `classes_`."""
        refuse_missing_labels(y)
        X, y = validate_data(self, X, y, accept_sparse="csr", ensure_all_finite=False)
        X = as_counts(X)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        return X, numbers

    def _new_data(self, X: Any, tidy: bool = True) -> sparse.csr_array:
        check_is_fitted(self)
        return as_counts(
            validate_data(self, X, accept_sparse="csr", ensure_all_finite=False, reset=False), tidy
        )


class ProbabilisticClassifier(CountClassifier):
    """One whose class scores are log probabilities, up to a constant for each document."""

    def predict_log_proba(self, X: Any, links: Any = None) -> NDArray:
        return log_softmax(self.class_scores(X, links), axis=1)

    def predict_proba(self, X: Any, links: Any = None) -> NDArray:
        return np.exp(self.predict_log_proba(X, links))


def seed_of(random_state: Any) -> int:
    return int(check_random_state(random_state).randint(2**31))


def two_sided(scores: NDArray) -> NDArray:
    """A column for each class, where scikit-learn gives a single one for two classes."""
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
