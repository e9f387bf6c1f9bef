"""The baseline to beat: tf-idf and a balanced linear SVM whose cost is tuned."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import Featuriser
from pipelinelib.classifier.rivals import linear_svm
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.weighting import Blocks, idf, unit_rows
from pipelinelib.corpus.splits import inner_folds
from pipelinelib.estimators.base import CountClassifier, seed_of, two_sided
from pipelinelib.methods import SVM_COSTS

TUNING_FOLDS = 3


class TunedSVM(CountClassifier):
    """Given `links`, each document's neighbours and authors are features too."""

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any, links: Any = None, groups: Any = None) -> Self:
        X, y = self._training_data(X, y)
        examples = Examples.of_counts(X, links)
        self.featuriser_ = Featuriser.learn(examples, Terms())
        blocks = self.featuriser_.blocks(examples)
        kinds: list[str] = [kind for kind in ("terms", "neighbours", "authors") if kind in blocks]
        folds = inner_folds(X, y, TUNING_FOLDS, seed_of(self.random_state), groups)
        correct = np.zeros(len(SVM_COSTS))
        for held in (folds == fold for fold in range(folds.max() + 1)):
            if len(np.unique(y[~held])) > 1:
                features = joined(blocks, {kind: idf(blocks[kind].values[~held]) for kind in kinds})
                training, test = features[~held], features[held]
                fits = (linear_svm(cost, "balanced").fit(training, y[~held]) for cost in SVM_COSTS)
                correct += [np.count_nonzero(svm.predict(test) == y[held]) for svm in fits]
        self.cost_ = SVM_COSTS[correct.argmax()]
        self.idf_ = {kind: idf(blocks[kind].values) for kind in kinds}
        self.svm_ = linear_svm(self.cost_, "balanced").fit(joined(blocks, self.idf_), y)
        return self

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        blocks = self.featuriser_.blocks(Examples.of_counts(self._new_data(X), links))
        return two_sided(self.svm_.decision_function(joined(blocks, self.idf_)))


def joined(blocks: Blocks, scales: dict[str, NDArray]) -> sparse.csr_array:
    return sparse.hstack(
        [unit_rows(blocks[kind].values, scale).sorted_indices() for kind, scale in scales.items()],
        format="csr",
    )
