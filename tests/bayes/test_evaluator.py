import warnings
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import f1_score

from pipelinelib import score_formulas
from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.bayes.program import Cells, assemble
from pipelinelib.credibility.names import read_formula
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.errors import InputError
from pipelinelib.evolve.operators import Breeder
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.arithmetic import CEILING, FLOOR
from pipelinelib.formula.text import to_text
from tests.reference import Reference, bounded, divide
from tests.samples import counts


def random_trees(seed, number):
    return Breeder(Evolution(population=number), Random(seed)).ramped_half_and_half()


def evaluator(X, y, definitions="textbook", unseen="ignore"):
    half = len(y) // 2
    table = metric_table(sparse.csr_array(X[:half]), y[:half], definitions)
    return Evaluator(table, {}, sparse.csr_array(X[half:]), y[half:], 10, unseen)


def values(formula, left=(1.0,), right=(1.0,)):
    return Cells({"P": left, "AM": right}, len(left)).values(read_formula(formula))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 / 0", 0),
        ("0 / 0", 0),
        ("0 ** 0", 1),
        ("0 ** 1e-18", 0),
        ("1 ** 1e9", 1),
        ("1 / 0.0001", 10_000),
        ("1e9 * 1e9 / 1e9", 1),
        ("1e999", CEILING),
        ("1e-18", FLOOR),
        ("1e-10 * 1e-10", 0),
        ("1e-19 * 1e9", 0),
        ("log(0) + sqrt(0)", 0),
    ],
)
def test_edge_values(formula, expected):
    assert values(formula)[0] == np.float32(expected)


@pytest.mark.parametrize(
    ("formula", "operation"),
    [
        ("P + AM", np.add),
        ("P * AM", np.multiply),
        ("P / AM", divide),
        ("P ** AM", np.power),
        ("min(P, AM)", np.minimum),
        ("max(P, AM)", np.maximum),
        ("log(P)", lambda left, _: np.log1p(left)),
        ("sqrt(AM)", lambda _, right: np.sqrt(right)),
    ],
)
def test_each_operator_over_its_whole_range(formula, operation):
    rng = np.random.default_rng(0)
    left, right = np.float32(
        10 ** np.c_[rng.uniform(-17, 9, (2, 5000)), rng.uniform(-1, 1, (2, 5000))]
    )
    with np.errstate(over="ignore"):
        expected = bounded(operation(left.astype(float), right.astype(float)))
    np.testing.assert_allclose(values(formula, left, right), expected, rtol=1e-5)


@given(
    st.integers(0, 10**6),
    st.sampled_from(["textbook", "authors"]),
    st.sampled_from(["ignore", "count"]),
    st.sampled_from([20, 300]),
    st.integers(2, 5),
)
def test_scores_match_plain_float64(seed, definitions, unseen, terms, classes):
    X, y = counts(seed, 60, terms, classes)
    reference, trees = Reference(X[:30], y[:30], definitions), random_trees(seed, 36)
    found = evaluator(X, y, definitions, unseen).log_joint(trees)
    close = [
        np.allclose(joint, reference.joint(to_text(tree), X[30:], unseen), rtol=1e-4)
        for tree, joint in zip(trees, found, strict=True)
    ]
    # A value within float32's rounding of 1, raised to a huge power, may differ.
    assert sum(close) >= len(trees) - 1


def test_f1_is_scikit_learns():
    X, y = counts(5, 200, classes=5, rate=0.05)
    formulas = ["0.1", "IG", "MaxCHI * TF"]
    scores, reference = (
        score_formulas(formulas, X[:100], y[:100], X[100:], y[100:]),
        Reference(X[:100], y[:100], "textbook"),
    )
    assert list(scores.formula) == formulas
    for row in scores.itertuples():
        predicted = reference.joint(row.formula, X[100:]).argmax(axis=1)
        expected = [f1_score(y[100:], predicted, average=kind) for kind in ("micro", "macro")]
        assert [row.micro_f1, row.macro_f1] == pytest.approx(expected)


def test_a_formula_scores_the_same_alone_and_anywhere_in_a_batch():
    scoring, trees = evaluator(*counts(1, 120, 400, 4)), random_trees(1, 300)
    together, backwards = scoring.log_joint(trees), scoring.log_joint(trees[::-1])[::-1]
    scores = scoring.scores(trees, "micro_f1", "macro_f1")
    for place, tree in enumerate(trees):
        assert (together[place] == backwards[place]).all()
        assert (together[place] == scoring.log_joint([tree])[0]).all()
        assert (scores[:, [place]] == scoring.scores([tree], "micro_f1", "macro_f1")).all()


def test_a_tower_of_powers_is_finite_and_silent():
    with warnings.catch_warnings(action="error"):
        joint = evaluator(*counts(0)).log_joint([read_formula("sumTF ** sumTF ** sumTF ** sumTF")])
    assert np.isfinite(joint).all()


def test_x_over_x_is_not_one():
    table = metric_table(sparse.csr_array([[1.0, 1], [1, 0]]), np.arange(2), "textbook")
    in_every_class = table.cell_profile == table.profile_of_term[0]
    assert (Cells.of_table(table).values(read_formula("TFICF / TFICF")) == ~in_every_class).all()


def test_shared_subtrees_are_computed_once():
    trees = [read_formula(text) for text in ("IG * AM", "(IG * AM) + (IG * AM)")]
    assert len(assemble(trees, ["IG", "AM"]).instructions) == 2 + 2 + 2


def test_a_tie_goes_to_the_first_class_and_an_unseen_class_is_a_miss():
    scores = score_formulas(["0"], np.eye(2), ["b", "a"], np.ones((2, 2)), ["a", "new"])
    assert (scores.micro_f1[0], scores.macro_f1[0]) == pytest.approx((0.5, 1 / 3))


def test_mismatched_shapes_are_refused():
    with pytest.raises(InputError, match="X_train has 2 columns, X_test 3"):
        score_formulas(["1"], np.eye(2), [0, 1], np.eye(3), [0, 1, 1])
    with pytest.raises(InputError, match="y_test has shape"):
        score_formulas(["1"], np.eye(2), [0, 1], np.eye(2), [0])
