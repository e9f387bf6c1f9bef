import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from pipelinelib.classifier import solver
from pipelinelib.classifier.solver import Objective, fit_margins
from tests.samples import counts

CLASSES = 19  # a full tile and a part of one
X, Y = counts(0, 500, 200, CLASSES, 0.06)
ROWS = sparse.csr_array(normalize(X))
IMPORTANCE = np.random.default_rng(0).uniform(0.5, 2, len(Y))
MASS = sparse.csr_array((IMPORTANCE, (np.arange(len(Y)), Y)))
SCALE = np.random.default_rng(1).uniform(0.2, 3, (200, CLASSES))


def class_scale(classes, squared):
    squared[:] = SCALE[:, classes] ** 2


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize(("limits", "excess"), [((1e-4, 1000), 1e-5), ((), 0.03)], ids=str)
def test_it_minimises_liblinears_objective(scaled, balanced, limits, excess):
    objective = Objective(0.5, balanced, *limits)
    weights, intercepts = fit_margins(
        ROWS, MASS, IMPORTANCE, objective, class_scale if scaled else None
    )
    for label in range(CLASSES):
        scale = np.ones(200)
        if scaled:
            scale = SCALE[:, label] / np.sqrt(np.mean(ROWS.power(2) @ SCALE[:, label] ** 2))
        rows = ROWS.toarray() * scale
        sign = np.where(label == Y, 1, -1)
        balance = IMPORTANCE.sum() / CLASSES / IMPORTANCE[label == Y].sum() if balanced else 1
        emphasis = IMPORTANCE * np.where(label == Y, balance, 1)
        theirs = LinearSVC(C=0.5, dual=False, tol=1e-10).fit(rows, sign, emphasis)
        ours, best = (
            (w @ w + b**2) / 2 + 0.5 * emphasis @ np.maximum(1 - sign * (rows @ w + b), 0) ** 2
            for w, b in (
                (weights[:, label] / scale, intercepts[label]),
                (theirs.coef_[0], theirs.intercept_[0]),
            )
        )
        assert ours == pytest.approx(best, rel=excess)


def test_with_unit_rows_and_a_centre_it_minimises_the_stated_objective():
    centre = np.random.default_rng(2).normal(0, 0.3, SCALE.shape).astype(np.float32)
    objective = Objective(0.5, False, 1e-4, 1000, unit_rows=True)
    weights, intercepts = fit_margins(ROWS, MASS, IMPORTANCE, objective, class_scale, 1, centre)
    for label in (0, 18):
        scale = SCALE[:, label] / np.sqrt(np.mean(ROWS.power(2) @ SCALE[:, label] ** 2))
        rows = np.c_[ROWS.toarray() * scale, np.ones(len(Y))]
        rows /= np.linalg.norm(rows[:, :-1], axis=1, keepdims=True)
        found = np.r_[weights[:, label] / scale, intercepts[label]]
        sign = np.where(label == Y, 1, -1)
        loss = np.maximum(1 - sign * (rows @ found), 0)
        slope = found - np.r_[centre[:, label] / scale, 0] - (IMPORTANCE * loss * sign) @ rows
        assert np.abs(slope).max() < 0.01


def test_a_class_without_documents_loses_everywhere():
    weights, intercepts = fit_margins(ROWS[Y != 3], MASS[Y != 3], IMPORTANCE[Y != 3], Objective(1))
    assert not weights[:, 3].any()
    assert intercepts[3] == -1


def test_sparse_weights_are_the_large_dense_ones(monkeypatch):
    whole, _ = fit_margins(ROWS, MASS, IMPORTANCE, Objective(1))
    monkeypatch.setattr(solver, "MOST_DENSE_WEIGHTS", 0)
    large, _ = fit_margins(ROWS, MASS, IMPORTANCE, Objective(1), threads=2)
    assert 0 < large.nnz < np.count_nonzero(whole)
    assert (large.toarray() == whole * (abs(whole) > solver.SMALLEST_WEIGHT)).all()
