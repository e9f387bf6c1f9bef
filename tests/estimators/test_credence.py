import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from pipelinelib import CredenceClassifier
from pipelinelib.errors import InputError
from pipelinelib.estimators.svm import TunedSVM
from tests.samples import counts, flipped, papers


def test_svm_is_scikit_learns_at_the_tuned_cost():
    X, y = counts(0, 400, 60, rate=0.2)
    ours = TunedSVM(0).fit(X[:200], y[:200])
    known = X[:200].any(axis=0)
    theirs = make_pipeline(
        TfidfTransformer(sublinear_tf=True), LinearSVC(C=ours.cost_, class_weight="balanced")
    )
    expected = theirs.fit(X[:200, known], y[:200]).decision_function(X[200:, known])
    np.testing.assert_allclose(ours.class_scores(X[200:]), expected, atol=0.05)


def test_confidence_is_calibrated_on_noisy_labels():
    X, y = counts(1, 3000, 300, 4, 0.03)
    y, _ = flipped(y, 0.2)
    probabilities = CredenceClassifier(0).fit(X[:1500], y[:1500]).predict_proba(X[1500:])
    assert probabilities.max(axis=1).mean() == pytest.approx(
        np.mean(probabilities.argmax(axis=1) == y[1500:]), abs=0.04
    )


def test_copies_do_not_vouch_for_each_other():
    X, _ = counts(2, 100, 300, rate=0.1)
    y = np.tile(np.random.default_rng(0).integers(2, size=100), 4)
    held_out = CredenceClassifier(0).fit(np.tile(X, (4, 1)), y).held_out_predictions_
    assert np.mean(held_out == y) < 0.7


def test_links_help_and_a_decision_ignores_its_batch():
    rows = pd.DataFrame(papers(0, 240)).drop(columns="year")
    X, y, old, new = (
        CountVectorizer().fit_transform(rows.text),
        rows.label,
        slice(160),
        slice(160, None),
    )
    plain, linked = (
        CredenceClassifier(0).fit(X[old], y[old], links) for links in (None, rows[old])
    )
    assert linked.score(X[new], y[new], links=rows[new]) > plain.score(X[new], y[new]) + 0.1
    alone = linked.predict_proba(X[200], rows[200:201])
    assert (alone == linked.predict_proba(X[new], rows[new])[40]).all()


def test_an_id_that_training_also_had_means_nothing_without_citations():
    rows = pd.DataFrame(papers(0, 60))[["id", "authors", "text", "label"]]
    X = CountVectorizer().fit_transform(rows.text)
    model = CredenceClassifier(0).fit(X, rows.label, rows)
    assert (model.predict_proba(X, rows) == model.predict_proba(X, rows.assign(id="new"))).all()


def test_a_later_year_counts_as_the_newest():
    X, years = np.ones((60, 1)) + np.arange(60)[:, None], np.repeat([2000, 2001, 2002, 2003], 15)
    model = CredenceClassifier(0).fit(X, years > 2001, {"year": years})
    assert list(model.predict(X[:2], {"year": [1990, 2030]})) == [False, True]


def test_too_many_scores_are_refused_at_once():
    with pytest.raises(InputError, match="Check that `label` is the right column"):
        CredenceClassifier().fit(sparse.eye_array(90_000, format="csr"), np.arange(90_000) // 3)
