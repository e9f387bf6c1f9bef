import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from pipelinelib import CredenceClassifier, CredibilityNB, EvolvedCredibilityNB, score_formulas
from pipelinelib.errors import InputError
from tests.reference import Reference
from tests.samples import counts, papers

EVOLVED = EvolvedCredibilityNB(population=10, generations=2, folds=2, random_state=0)
every_estimator = pytest.mark.parametrize(
    "estimator",
    [CredibilityNB(), EVOLVED, CredenceClassifier(random_state=0)],
    ids=lambda e: type(e).__name__,
)


@every_estimator
def test_check_estimator(estimator):
    outcomes = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(outcomes) > 40
    assert [(o["check_name"], o["exception"]) for o in outcomes if o["status"] == "failed"] == []


@every_estimator
def test_pipeline_and_grid_search(estimator):
    rows = pd.DataFrame(papers(0))
    step = type(estimator).__name__.lower()
    grid = (
        {f"{step}__scale": [1, 10]}
        if hasattr(estimator, "scale")
        else {"countvectorizer__binary": [True, False]}
    )
    search = GridSearchCV(
        make_pipeline(CountVectorizer(), estimator), grid, cv=2, error_score="raise"
    )
    assert search.fit(rows.text, rows.label).best_score_ > 0.45


@pytest.mark.parametrize(
    ("formula", "scale", "alpha"), [("0.1", 10, 1), ("1", 10, 0.1), ("0.25", 4, 1)]
)
def test_constants_are_multinomial_nb(formula, scale, alpha):
    X, y = counts(0, 200, 300, 4, 0.05)
    known, weights = X[:100].any(axis=0), np.linspace(0.5, 2, 100)
    ours = CredibilityNB(formula, scale=scale).fit(X[:100], y[:100], weights)
    theirs = MultinomialNB(alpha=alpha).fit(X[:100, known], y[:100], weights)
    np.testing.assert_allclose(
        ours.predict_proba(X[100:]), theirs.predict_proba(X[100:, known]), rtol=1e-6
    )


@pytest.mark.parametrize("options", [("textbook", "ignore"), ("authors", "count")])
def test_scores_match_plain_float64(options):
    X, y = counts(1, 80, 200, 4, 0.05)
    formula = "(2 * P) + (MaxIG ** sumTF) / TFICF"
    model = CredibilityNB(formula, options[0], unseen_terms=options[1]).fit(X[:40], y[:40])
    expected = Reference(X[:40], y[:40], options[0]).joint(formula, X[40:], options[1])
    np.testing.assert_allclose(model.class_scores(X[40:]), expected, rtol=1e-5)


@every_estimator
def test_columns_that_training_never_saw_change_nothing(estimator):
    X, y = counts(2)
    wider = [np.c_[np.full((30, 5), filler), part] for filler, part in ((0, X[:30]), (3, X[30:]))]
    expected = clone(estimator).fit(X[:30], y[:30]).predict_proba(X[30:])
    np.testing.assert_allclose(
        clone(estimator).fit(wider[0], y[:30]).predict_proba(wider[1]), expected, atol=1e-9
    )


def test_a_document_with_no_known_term_gets_the_priors():
    model = CredibilityNB().fit([[1, 0, 0], [0, 2, 0], [1, 1, 0], [3, 0, 0]], list("abbb"))
    np.testing.assert_allclose(model.predict_proba([[0, 0, 7], [0, 0, 0]]), [[0.25, 0.75]] * 2)


@pytest.mark.parametrize(
    ("count", "cause"), [(-1, "Negative"), (np.inf, "infinite"), (np.nan, "missing")]
)
@every_estimator
def test_bad_counts_are_refused(estimator, count, cause):
    X, y = counts(0)
    fitted, bad = clone(estimator).fit(X, y), X.copy()
    bad[3, 3] = count
    for attempt in (
        lambda: fitted.predict(bad),
        lambda: fitted.fit(bad, y),
        lambda: score_formulas(["1"], X, y, bad, y),
    ):
        with pytest.raises(InputError, match=cause):
            attempt()


@every_estimator
def test_a_lone_document_and_an_empty_class(estimator):
    X, y = counts(3)
    y[0], y[1:4], X[1:4] = 7, 8, 0
    probabilities = clone(estimator).fit(X, y).predict_proba(X)
    assert probabilities.shape == (60, 5)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_weights_repeat_documents():
    X, y = counts(4)
    weights = np.arange(60) % 3 * (y != 2)
    weighted = CredibilityNB("IG * MaxOR + DF").fit(X, y, weights)
    repeated = clone(weighted).fit(X.repeat(weights, axis=0), y.repeat(weights))
    np.testing.assert_allclose(
        weighted.predict_proba(X), np.c_[repeated.predict_proba(X), np.zeros(60)]
    )


def test_stored_zeros_and_repeats_are_only_counts_and_are_left_alone():
    untidy = sparse.csr_array(([1.0, 0, 1, 2, 0], [0, 1, 0, 1, 2], [0, 3, 5]))
    ours, tidy = (CredibilityNB("DF * sumDF").fit(X, [0, 1]) for X in (untidy, untidy.toarray()))
    assert (ours.predict_proba(np.eye(3)) == tidy.predict_proba(np.eye(3))).all()
    assert untidy.nnz == 5


def test_nothing_is_dense_in_terms_by_classes():
    X = sparse.random_array((3000, 200_000), density=1e-4, rng=0, format="csr").sign()
    model, y = CredibilityNB("MaxOR * CE").fit(X[:9], np.arange(9)), np.arange(3000) % 500
    tracemalloc.start()
    model.fit(X, y).predict(X[:100])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 * 500 / 2


@every_estimator
def test_a_model_fitted_with_links_refuses_to_predict_without_them(estimator):
    rows = pd.DataFrame(papers(0)).drop(columns="year")
    X = CountVectorizer().fit_transform(rows.text)
    with pytest.raises(InputError, match="fitted with links"):
        cross_val_score(estimator, X, rows.label, params={"links": rows}, error_score="raise")
    with pytest.raises(InputError, match="need authors too"):
        clone(estimator).fit(X, rows.label, links=rows).predict(X, rows.drop(columns="authors"))


@every_estimator
def test_a_missing_label(estimator):
    with pytest.raises(InputError, match=r"missing labels .* row 2"):
        clone(estimator).fit(np.eye(3), ["a", None, "b"])


@pytest.mark.parametrize("task", ["trec", "sst2", "emotion", "banking10"])
def test_the_default_does_no_harm(data, task):
    rows = pd.read_csv(data / f"collections/tasks/{task}-train.csv.gz", keep_default_na=False)
    X = CountVectorizer().fit_transform(rows["text"])
    ours, plain = (
        cross_val_score(estimator, X, rows["label"].to_numpy(), cv=3).mean()
        for estimator in (CredibilityNB(), MultinomialNB())
    )
    assert ours > plain - 0.01
