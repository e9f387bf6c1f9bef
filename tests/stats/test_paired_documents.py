"""Tests over a fixed test set's documents, Holm's adjustment, and ranks."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from pipelinelib.stats.comparisons import compare
from pipelinelib.stats.jackknife import pseudo_values
from pipelinelib.stats.label_sets import both_f1s
from pipelinelib.stats.ranks import ranking
from pipelinelib.stats.samples import Samples
from pipelinelib.stats.scores import fold_scores
from pipelinelib.stats.significance import holm, paired_test


@given(st.integers(0, 10**6))
def test_pseudo_values_are_those_of_leaving_each_document_out(seed):
    rng = np.random.default_rng(seed)
    sides = rng.random((2, 12, 5)) < [0.6, 0.3, 0.1, 0.05, 0.02]
    sides[0, :2, 0] = True
    truth, predicted = map(sparse.csr_array, sides)
    others = [np.delete(np.arange(12), row) for row in range(12)]
    without = np.array([both_f1s(truth[rows], predicted[rows]) for rows in others])
    expected = both_f1s(truth, predicted) + 11 * (without.mean(axis=0) - without)
    np.testing.assert_allclose(np.transpose(pseudo_values(truth, predicted)), expected, atol=1e-9)


def test_equally_good_methods_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    found = []
    for _ in range(200):
        truth = rng.choice(6, 300, p=[0.5, 0.2, 0.15, 0.1, 0.04, 0.01])
        guesses = np.where(rng.random((2, 300)) < 0.7, truth, rng.integers(6, size=(2, 300)))
        matrices = [sparse.csr_array(np.eye(6, dtype=bool)[y]) for y in (truth, *guesses)]
        one, other = (pseudo_values(matrices[0], guess)[1] for guess in matrices[1:])
        found.append(paired_test(one - other, 0.9).verdict != "tie")
    assert 0.02 < np.mean(found) < 0.15


def test_a_fixed_test_set_gets_mcnemars_test(tmp_path):
    truth = np.array(list("ab") * 30)
    wrong = {"nb": slice(0, 20), "nb_tuned": slice(17, 22)}
    frames = []
    for method, rows in wrong.items():
        predicted = truth.copy()
        predicted[rows] = "c"  # a class that the test set lacks
        columns = {"method": method, "fold": 0, "label": truth, "predicted": predicted}
        frames.append(pd.DataFrame({"collection": "x", **columns}))
    file = tmp_path / "predictions.parquet"
    pd.concat(frames).to_parquet(file)
    scores = fold_scores([file])
    found = compare(Samples(scores, [file]), 0.99, {}, {}).query("method == 'nb_tuned'")
    micro, macro = found.itertuples()
    assert micro.p_value == pytest.approx(stats.binomtest(2, 19).pvalue)
    assert (micro.test, micro.verdict, macro.test) == ("McNemar", "better", "jackknife")
    assert [micro.mean, macro.mean] == pytest.approx(scores.iloc[1, -2:].tolist())
    assert found.p_nadeau_bengio.isna().all() and micro.ci_low < 15 / 60 < micro.ci_high


def test_holm_on_a_worked_example():
    adjusted = holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9]))
    assert adjusted == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_a_chosen_pair_joins_its_collections_family():
    rng = np.random.default_rng(0)
    rows = [
        (collection, method, fold, *(0.5 + number / 20 + rng.random(2) / 20))
        for collection in "xy"
        for number, method in enumerate(["nb", "nb_tuned", "a", "b"])
        for fold in range(5)
    ]
    scores = pd.DataFrame(rows, columns=["collection", "method", "fold", "micro_f1", "macro_f1"])
    found = compare(Samples(scores), 0.99, {}, {"x": [["a", "b"], ["a", "absent"]]})
    assert set(found.query("reference == 'b'").collection) == {"x"}
    for (collection, _), family in found.groupby(["collection", "measure"]):
        pairs = 6 if collection == "x" else 5  # nb against nb_tuned is in two rows
        assert family.p_holm.min() == pytest.approx(pairs * family.p_value.min())


def test_ranks_on_a_worked_example():
    scores = np.array([[3, 2, 1], [3, 2, 1], [3, 1, 2], [2, 3, 1], [3, 2, 1]]) / 10
    found = ranking(scores, 0.95)
    assert found.mean_ranks == pytest.approx([1.2, 2, 2.8])
    assert (found.statistic, found.p_value) == pytest.approx((6.4, np.exp(-3.2)))
    assert found.critical_difference == pytest.approx(2.343 * 0.4**0.5, abs=0.001)
    assert ranking(np.ones((5, 3)), 0.95).p_value == 1
