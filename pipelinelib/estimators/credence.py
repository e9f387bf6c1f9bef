"""Credence's best classifier, for term counts."""

from typing import Any, Self

from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import NEW, UNLINKED
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.training import Recipe, train
from pipelinelib.classifier.voters import Choice
from pipelinelib.estimators.base import ProbabilisticClassifier, seed_of


class CredenceClassifier(ProbabilisticClassifier):
    """Credibility-weighted SVMs, naive Bayes and graph factors, blended on held-out folds.

    `voters` lists the voters to blend, by name or as objects; None is all that have something to
    go by. With `drop_noisy`, the least credible labels are left out if many labels look wrong.

    After `fit`, `held_out_probabilities_` has the training documents' calibrated probabilities
    from the folds that held them out, as if nothing cited them yet.
    """

    def __init__(
        self, random_state: Any = None, *, voters: Choice = None, drop_noisy: bool = True
    ) -> None:
        self.random_state = random_state
        self.voters = voters
        self.drop_noisy = drop_noisy

    def fit(self, X: Any, y: Any, links: Any = None, groups: Any = None) -> Self:
        """`X` holds term counts, shape (documents, terms).

        `links` is a DataFrame with a row per document and any of `id`, `references`, `cited_by`,
        `authors` and `year`; predicting then needs it too. Judge a model with `year` on later
        documents only: cross-validation flatters it. Documents with the same value in `groups`
        are held out together.
        """
        X, y = self._training_data(X, y)
        data = TrainingSet.of(Examples.of_counts(X, links, groups), y, Terms())
        recipe = Recipe(self.voters, self.drop_noisy)
        self.ensemble_, held_out, _ = train(data, recipe, seed_of(self.random_state))
        self.held_out_probabilities_ = held_out.get(NEW, held_out[UNLINKED]).probabilities
        return self

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        examples = Examples.of_counts(self._new_data(X), links)
        return self.ensemble_.judge(examples).answers.scores
