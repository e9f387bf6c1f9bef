"""The comparison classifiers that Volovici et al. survey, and the user's own."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, normalize

from pipelinelib.errors import InputError
from pipelinelib.estimators.base import CountClassifier
from pipelinelib.estimators.bayes_net import TreeAugmentedNB
from pipelinelib.own_code import imported


class Rocchio(CountClassifier):
    """The class whose centroid is nearest by cosine."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        self.centroids_ = normalize([X[y == label].mean(axis=0) for label in range(y.max() + 1)])
        return self

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        return normalize(self._new_data(X)) @ self.centroids_.T

    decision_function = class_scores  # the name that a pipeline passes on


def on_tfidf(*steps: Any) -> Any:
    return make_pipeline(TfidfTransformer(sublinear_tf=True), *steps)


# Each takes the training set's numbers of documents and terms.
BASELINES: dict[str, Callable[[int, int], Any]] = {
    "bernoulli_nb": lambda documents, terms: BernoulliNB(),
    "bayes_net": lambda documents, terms: TreeAugmentedNB(),
    "rocchio": lambda documents, terms: on_tfidf(Rocchio()),
    "knn": lambda documents, terms: on_tfidf(
        KNeighborsClassifier(min(15, documents), weights="distance", metric="cosine")
    ),
    "lsi": lambda documents, terms: on_tfidf(
        TruncatedSVD(min(200, documents, terms), n_iter=3),
        Normalizer(),
        LogisticRegression(C=10, max_iter=300),
    ),
    "mlp": lambda documents, terms: on_tfidf(
        SelectKBest(chi2, k=min(5000, terms)),
        MLPClassifier(
            (64,), learning_rate_init=0.01, max_iter=int(np.clip(50_000 // documents, 5, 100))
        ),
    ),
}


def make_baseline(spec: Mapping[str, Any], shape: tuple[int, int], seed: int) -> Any:
    """An unfitted estimator, with every `random_state` that was left open set to `seed`."""
    name = spec["estimator"]
    try:
        if name in BASELINES:
            estimator = BASELINES[name](*shape)
            estimator.set_params(**{owned(estimator, key): v for key, v in spec["params"].items()})
        else:
            estimator = imported(name)(**spec["params"])
            estimator = on_tfidf(estimator) if spec["tfidf"] else estimator
        parameters = estimator.get_params()
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(
            f"Setting baselines: cannot make an estimator of {name!r}: {error}"
        ) from None
    open_seeds = [
        key for key, value in parameters.items() if key.endswith("random_state") and value is None
    ]
    return estimator.set_params(**dict.fromkeys(open_seeds, seed))


def owned(estimator: Any, parameter: str) -> str:
    """The parameter's name in a pipeline: that of the last step which has it."""
    steps = reversed(getattr(estimator, "steps", []))
    owners = [name for name, step in steps if parameter in step.get_params()]
    if not owners and parameter not in estimator.get_params():
        raise ValueError(f"it has no parameter {parameter!r}.")
    return f"{owners[0]}__{parameter}" if owners else parameter
