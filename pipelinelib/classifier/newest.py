"""The test on the newest documents, which also decides whether a model uses the year."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.checks import FEWEST_TESTED
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.expectation import accuracy_phrase, micro_f1_interval
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.training import Recipe, train
from pipelinelib.corpus.label_sets import is_multi_label, renumbered, without_absent_classes
from pipelinelib.corpus.splits import deal
from pipelinelib.errors import counted
from pipelinelib.stats.label_sets import Agreement

NEWEST_SHARE = 0.1


class NewestTest(NamedTuple):
    uses_year: bool
    sentences: list[str]


def newest_test(data: TrainingSet, recipe: Recipe, seed: int, class_weights: NDArray) -> NewestTest:
    """Learn from the older documents, and test on the last years that hold a tenth of them all."""
    data = data.as_tested()
    years = np.array([link.year for link in data.examples.all_links()], float)
    first = int(np.nanquantile(years, 1 - NEWEST_SHARE, method="higher"))
    is_older = years < first
    is_tested = (years >= first) & ~np.isin(data.groups, data.groups[is_older])
    is_tested &= data.checks.is_tested
    known, older_y = without_absent_classes(data.y[is_older])
    if min(is_older.sum(), is_tested.sum()) < FEWEST_TESTED or len(known) < 2:
        return NewestTest(
            False, ["There are too few years or documents for a test on the newest ones."]
        )

    older = before_the_future(data.examples, is_older, years >= first)
    newest = data.examples.where(is_tested).with_links(id=None, cited_by=frozenset())
    weights = data.importance
    y = data.y[is_tested]
    agreements = []
    confidence = []
    for examples in (older.with_links(year=None), older):
        past = TrainingSet.of(examples, older_y, data.featuriser.terms, weights[is_older])
        ensemble = train(past, recipe, seed, class_weights=class_weights[known]).ensemble
        answers = ensemble.judge(newest).answers
        agreements.append(Agreement.of(y, renumbered(answers.predicted, known, len(class_weights))))
        confidence.append(answers.confidence)

    weights = weights[is_tested]
    groups = data.groups[is_tested]
    halves = deal(y, 2, seed, groups)
    shares, sizes = np.stack(agreements, axis=1)
    chosen = chosen_by_other_half(shares * weights, halves), np.arange(len(weights))
    interval = micro_f1_interval(Agreement(shares[chosen], sizes[chosen]), weights, groups)
    mean_confidence = np.average(np.array(confidence)[chosen], weights=weights)
    outcome = accuracy_phrase(interval, "right") + f" at a mean confidence of {mean_confidence:.1%}"
    if is_multi_label(y):
        outcome = accuracy_phrase(interval, "micro-F1")
    uses_year = bool(shares[1] @ weights > shares[0] @ weights)
    choice = (
        "uses the year, which did better" if uses_year else "ignores the year, which did not help"
    )
    tested = counted(len(weights), "document")
    return NewestTest(
        uses_year,
        [
            f"Trained on the years before {first} and tested on the {tested} "
            f"since, it got {outcome}. "
            "For documents of later years, go by this figure and not those above.",
            f"It {choice} in that test.",
        ],
    )


def before_the_future(examples: Examples, is_older: NDArray, is_future: NDArray) -> Examples:
    """The older documents, without the links that later ones have since made to them."""
    future = {link.id for link in examples.where(is_future).all_links()}
    older = examples.where(is_older)
    links = [
        link._replace(cited_by=link.cited_by - future, coauthors=link.coauthors - future)
        for link in older.all_links()
    ]
    return replace(older, links=links)


def chosen_by_other_half(credit: NDArray, halves: NDArray) -> NDArray:
    """For each document, the model that earned more `credit`, shape (models, documents), elsewhere.

    The better of two scores on the same documents would be too high.
    """
    winners = np.array([credit[:, halves != half].sum(axis=1).argmax() for half in (0, 1)])
    return winners[halves]
