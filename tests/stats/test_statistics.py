import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logit, softmax
from sklearn import metrics

from pipelinelib.stats.comparisons import compare, overlap_notes
from pipelinelib.stats.measures import log_odds, macro_f1, micro_f1, within_break_even
from pipelinelib.stats.samples import Samples
from pipelinelib.stats.scores import class_measures, confusions
from pipelinelib.stats.significance import paired_test


def test_f1_on_a_worked_case():
    truth, predicted = np.array([0, 0, 1, 1, 2]), np.array([[0, 1, 1, 1, 1]])
    assert (micro_f1(truth, predicted)[0], macro_f1(truth, predicted)[0]) == pytest.approx(
        (0.6, 4 / 9)
    )


def test_t_on_a_worked_case():
    test = paired_test(np.array([1.0, 2, 3]), 0.99)
    assert (test.t, test.t_nadeau_bengio) == pytest.approx((3.464, 2.191), abs=1e-3)
    assert test.p_nadeau_bengio == pytest.approx(2 * stats.t.sf(2.19089, 2), abs=1e-5)


@pytest.mark.parametrize(
    ("difference", "p", "verdict"),
    [(0, 1, "tie"), (1e-17, 1, "tie"), (0.01, 0, "better"), (-0.01, 0, "worse")],
)
def test_equal_differences(difference, p, verdict):
    test = paired_test(np.full(10, difference), 0.99)
    assert (test.p_value, test.p_nadeau_bengio, test.verdict) == (p, p, verdict)
    assert test.ci_low == test.ci_high == pytest.approx(difference)


@given(st.integers(0, 1000), st.integers(2, 12), st.floats(-2, 2))
def test_t_test_is_scipys(seed, folds, shift):
    ours, theirs = np.random.default_rng(seed).normal([[shift], [0]], size=(2, folds))
    test, expected = paired_test(ours - theirs, 0.99), stats.ttest_rel(ours, theirs)
    assert (test.p_value, test.ci_low, test.ci_high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval(0.99))
    )
    assert (test.verdict == "tie") == (expected.pvalue >= 0.01)


@given(st.integers(0, 1000), st.sampled_from([0.5, 1, 2]))
def test_class_measures_are_scikit_learns(seed, beta):
    truth, guess = np.random.default_rng(seed).integers([[4], [3]], size=(2, 80))
    rows = pd.DataFrame(
        {
            "truth": truth,
            "guess": guess,
            "label": truth,
            "predicted": guess,
            "within_break_even": 1.0,
        }
    )
    found = class_measures(rows, beta).set_index("average")
    for average in (None, "macro", "micro"):
        expected = metrics.precision_recall_fscore_support(
            truth, guess, beta=beta, average=average, zero_division=0
        )
        np.testing.assert_allclose(
            found.loc[average or "class", ["precision", "recall", "f_beta"]].T.astype(float),
            expected[:3],
        )
    for label, row in enumerate(found.loc["class"].itertuples()):
        assert row.specificity == pytest.approx(
            metrics.recall_score(truth != label, guess != label)
        )
        assert row.accuracy == pytest.approx(metrics.accuracy_score(truth == label, guess == label))
    matrix = metrics.confusion_matrix(truth, guess)
    assert list(confusions(rows)["documents"]) == list(matrix[matrix > 0])


def test_break_even_is_where_precision_meets_recall():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=200)
    strength = rng.normal(np.eye(3)[truth])
    ranked = within_break_even(truth, np.arange(3), strength)
    for label in range(3):
        precision, recall, _ = metrics.precision_recall_curve(truth == label, strength[:, label])
        assert ranked[truth == label].mean() == pytest.approx(
            precision[(precision == recall) & (recall > 0)][0]
        )


def test_break_even_shares_a_tie():
    assert (
        within_break_even(np.array([0, 0, 1, 1]), np.arange(2), np.zeros((4, 2))).tolist()
        == [0.5] * 4
    )


def test_log_odds_do_not_saturate():
    joint = np.array([[0.0, 1, 2], [-1, -900, -2000]])
    assert log_odds(joint)[0] == pytest.approx(logit(softmax(joint[0])))
    assert log_odds(joint)[1] == pytest.approx([899, -899, -1999])


def test_references_and_a_cell_that_is_not_independent():
    methods = ["nb", "nb_tuned", "AM", "IG", "CHI", "gp:a", "gp:b", "svm", "credence"]
    rows = [
        ("a", method, fold, 0.5 + i / 100, 0.5)
        for i, method in enumerate(methods)
        for fold in range(3)
    ]
    scores = pd.DataFrame(rows, columns=["collection", "method", "fold", "micro_f1", "macro_f1"])
    own, other = np.arange(1, 101)[None], np.arange(201, 301)[None]
    keys = {
        "a": {"validation": own, "evolution": other},
        "b": {"validation": other + 99, "evolution": own + 98},  # 2% of a's, and 1% the other way
    }
    notes = overlap_notes(keys)
    assert set(notes) == {("a", "gp:b"), ("a", "gp_others")}
    found = (
        compare(Samples(scores), 0.99, notes, {}).query("measure == 'micro_f1'").set_index("method")
    )
    assert list(found.loc["gp:a", "reference"]) == ["nb", "nb_tuned", "AM", "IG", "CHI"]
    assert list(found.loc["credence", "reference"]) == ["nb", "nb_tuned", "svm"]
    assert found.loc["gp:a", "gain"].iloc[0] == pytest.approx(10)
    assert set(found.loc["gp:a", "verdict"]) == {"better"}
    assert found.loc["gp:b", "verdict"].isna().all() and "2.0%" in found.loc["gp:b", "note"].iloc[0]
