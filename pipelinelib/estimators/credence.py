"""Credence's best classifier, for term counts."""

from typing import Any, Self

from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.training import Recipe, train
from pipelinelib.classifier.voters import Choice
from pipelinelib.estimators.base import ProbabilisticClassifier, seed_of


class CredenceClassifier(ProbabilisticClassifier):
    """Credibility-weighted SVMs, naive Bayes and graph factors, blended on held-out folds.

    `voters` lists the voters to blend, by name or as objects; None is all that have something to
    go by. With `drop_noisy`, the least credible labels are left out if many labels look wrong.
    `n_jobs` is the number of threads, by default one for each core. It does not change the result.

    After `fit`, `held_out_predictions_` and `held_out_confidence_` have the training documents'
    answers from the folds that held them out, as if nothing cited them yet.
    """

    def __init__(
        self,
        random_state: Any = None,
        *,
        voters: Choice = None,
        drop_noisy: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.random_state = random_state
        self.voters = voters
        self.drop_noisy = drop_noisy
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, links: Any = None, groups: Any = None) -> Self:
        """`X` holds term counts, shape (documents, terms).

        `links` is a DataFrame with a row per document and any of `id`, `references`, `cited_by`,
        `authors` and `year`; predicting then needs it too. Judge a model with `year` on later
        documents only: cross-validation flatters it. Documents with the same value in `groups`
        are held out together.
        """
        X, y = self._training_data(X, y)
        data = TrainingSet.of(Examples.of_counts(X, links, groups), y, Terms())
        recipe = Recipe(self.voters, self.drop_noisy, self.n_jobs)
        trained = train(data, recipe, seed_of(self.random_state))
        self.ensemble_ = trained.ensemble
        self.held_out_predictions_ = self.classes_[trained.as_new.best]
        self.held_out_confidence_ = trained.as_new.confidence
        return self

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        examples = Examples.of_counts(self._new_data(X), links)
        return self.ensemble_.judge(examples).answers.scores
