"""What training promises, against what fresh documents get."""

import random
import re

import numpy as np
import pandas as pd
import pytest

from benchmarks import promises
from pipelinelib import TextClassifier
from pipelinelib.classifier.newest import chosen_by_other_half
from pipelinelib.stats.proportions import share_with_interval
from tests.classifier.spy import Spy
from tests.samples import messages

every_case = pytest.mark.parametrize("case", promises.CASES, ids=lambda case: case.__name__)


def task(documents, **options):
    return pd.DataFrame(
        dict(zip(("text", "label"), messages(0, documents, **options), strict=True))
    )


def said(model, pattern):
    return float(re.search(pattern, " ".join(model.expectation_))[1])


@every_case
def test_the_promise_and_the_confidence_hold(case):
    promised, low, high, got, confidence = promises.trial(task(6000, hint=0.07), case, 2000, 0)
    assert promised == pytest.approx(got, abs=3) and low < got < high
    assert confidence == pytest.approx(got, abs=3)


@every_case
def test_they_hold_on_film_reviews(data, case):
    reviews = pd.read_csv(data / "collections/tasks/sst2-train.csv.gz")
    promised, _, _, got, confidence = promises.trial(reviews, case, 2000, 0)
    assert promised == pytest.approx(got, abs=3) and confidence == pytest.approx(got, abs=3)


def test_a_threshold_gives_fresh_documents_the_promised_accuracy():
    rows = task(6000, hint=0.07)
    model = TextClassifier().fit(rows.text[:2000], rows.label[:2000])
    threshold, accuracy = re.findall(r"of ([\d.]+) or more .* ([\d.]+)%", model.expectation_[-3])[0]
    accepted = rows[2000:][model.predict_proba(rows.text[2000:]).max(axis=1) >= float(threshold)]
    assert 100 * model.score(accepted.text, accepted.label) == pytest.approx(float(accuracy), abs=3)


class Noise:
    kind = "noise"
    block = "terms"
    blocks = (block,)
    usual_weight = 0.0

    def __init__(self, seed):
        self.seed = seed

    def fit(self, lesson):
        return [self]

    def score(self, features):
        values = features.values
        return values @ np.random.default_rng(self.seed).normal(size=(values.shape[1], 2))


def test_a_blend_fitted_to_few_documents_does_not_flatter_itself():
    """Some mixture of 40 voters that know nothing always fits 100 labels."""
    rows = task(100, hint=0)
    model = TextClassifier(voters=list(map(Noise, range(40)))).fit(rows.text + " any", rows.label)
    promised, low, high = promises.promise(model)
    assert promised < 62 and low < 50 < high


def test_the_largest_class_stands_beside_the_figure():
    texts, _ = messages(0, 300)
    model = TextClassifier().fit(texts, ["spam"] * 3 + ["ham"] * 297)
    assert "largest class, 'ham', would get 99.0%" in model.expectation_[1]
    assert model.expectation_[2] == "The model is not clearly better than that."


def test_the_interval_is_wilsons_and_wider_for_groups():
    hits = np.arange(20) < 18
    alone = share_with_interval(hits, np.ones(20), np.arange(20))
    assert alone == pytest.approx((0.9, 0.699, 0.972), abs=0.001)
    fivefold = share_with_interval(hits.repeat(5), np.ones(100), np.arange(20).repeat(5))
    assert fivefold == pytest.approx(alone)


def dated(label_of_year):
    """Texts say nothing. Four fifths of each year's documents have that year's label."""
    rng = random.Random(0)
    years = np.repeat(np.arange(2000, 2000 + len(label_of_year)), 60)
    labels = [
        label_of_year[year - 2000] if rng.random() < 0.8 else rng.choice("ab") for year in years
    ]
    return pd.DataFrame({"text": messages(0, len(years), hint=0)[0], "year": years}), labels


@pytest.mark.parametrize(("labels", "uses_year"), [("aaaaaabbb", True), ("aaaaaabba", False)])
def test_the_year_is_used_only_where_it_helps_on_the_newest(labels, uses_year):
    model = TextClassifier().fit(*dated(labels))
    early, late = model.predict_proba({"text": ["w1 w2 w3"] * 2, "year": [2000, 2007]})
    assert (early != late).any() == uses_year
    assert ("It uses the year" in model.expectation_[-1]) == uses_year


def test_no_document_is_scored_by_a_model_that_it_helped_to_choose():
    """Each model is right on one half only, so either one's own score would be 50%."""
    halves = np.arange(10) % 2
    right = np.array([halves == 0, halves == 1])
    assert not right[chosen_by_other_half(right, halves), np.arange(10)].any()


def test_citations_that_had_not_happened_yet_do_not_help_on_the_newest():
    rows = task(600, hint=0).assign(id=range(600), year=2000 + np.arange(600) // 60)
    rows["cited_by"] = [[f"survey of {label}"] for label in rows.label]
    model = TextClassifier().fit(rows, rows.label)
    assert said(model, r"since, it got ([\d.]+)%") < 70
    assert said(model, r"Expect about ([\d.]+)%.* nothing cites yet") < 60
    assert said(model, r"already in the graph get about ([\d.]+)%") > 95


def test_older_documents_are_learnt_from_without_their_later_citers():
    """Only the last year's documents cite anything, so before then there are no citers to fit."""
    rows = task(100).assign(id=range(100), year=2000 + np.arange(100) // 10)
    rows["cited_by"] = [[90 + number % 10] for number in range(100)]
    with_test, without = Spy("cited_by"), Spy("cited_by")
    TextClassifier(voters=["bayes", with_test]).fit(rows, rows.label)
    TextClassifier(voters=["bayes", without]).fit(rows.drop(columns="year"), rows.label)
    assert with_test.sizes == without.sizes != []
