import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from pipelinelib import CredibilityNB, score_formulas
from pipelinelib.credibility import features
from pipelinelib.credibility.features import FEATURE_METRICS, feature_metrics
from tests.samples import counts


def test_entropy_is_mutual_information():
    X, y = counts(0)
    expected = np.array([mutual_info_score(y, column > 0) for column in X.T])
    found = feature_metrics(sparse.csr_array(X), y, 0)["Entropy"]
    np.testing.assert_allclose(found, expected / expected.max(), atol=1e-6)


def test_gini_purity_is_a_stumps_impurity_decrease():
    X, y = counts(1)
    stumps = [DecisionTreeClassifier(max_depth=1).fit(column[:, None] > 0, y) for column in X.T]
    expected = np.array([s.tree_.compute_feature_importances(normalize=False)[0] for s in stumps])
    found = feature_metrics(sparse.csr_array(X), y, 0)["GiniPurity"]
    np.testing.assert_allclose(found, expected / expected.max(), atol=1e-6)


def test_relief_and_merit_on_a_worked_case(monkeypatch):
    monkeypatch.setattr(features, "NEIGHBOURS", 1)
    X = sparse.csr_array([[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0], [0, 1, 1, 0.0]])
    found = feature_metrics(X, np.array([0, 0, 1, 1]), 0)
    # Nearest misses: 0-2, 1-2, 2-0, 3-1, differing in {0}, {0, 1}, {0}, {0, 2}.
    # Nearest hits differ in {1} twice and {1, 2} twice.
    assert found["Relief"] == pytest.approx([1, 0, 0, 0])
    assert found["ContextualMerit"] == pytest.approx(np.array([3, 0.5, 0.5, 0]) / 3)


def test_the_sample_is_seeded_and_bounded(monkeypatch):
    monkeypatch.setattr(features, "SAMPLE_SIZE", 10)
    X, y = counts(2)
    X = sparse.csr_array(X)
    first, again, other = (feature_metrics(X, y, seed)["ContextualMerit"] for seed in (0, 0, 1))
    assert (first == again).all() and (first != other).any()
    assert (
        features.Training(X, y, np.ones(len(y)), 0).pairs[0].shape[0]
        == 10 * 2 * features.NEIGHBOURS
    )


@pytest.mark.parametrize("name", FEATURE_METRICS)
def test_any_formula_can_use_them(name):
    X, y = counts(4, 200, rate=0.1)
    formula = f"{name} * AM"
    scored = score_formulas(["IG", formula], X[:100], y[:100], X[100:], y[100:]).micro_f1[1]
    assert scored == CredibilityNB(formula).fit(X[:100], y[:100]).score(X[100:], y[100:]) > 0.5
