import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelinelib import EvolvedCredibilityNB
from pipelinelib.credibility.names import PAPER_TERMINALS
from pipelinelib.evolve.champion import CONTROL_CONSTANTS, Search
from pipelinelib.evolve.search import evolve
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.operators import OPERATORS
from pipelinelib.formula.tree import depth, terminals_of
from tests.samples import counts


def trees_met(settings, seed=0):
    met = []

    def fitness(trees):
        met.extend(trees)
        return np.array([len(tree) + tree.count("IG") for tree in trees], float)  # rewards bloat

    return met, evolve(fitness, settings, seed)


@given(st.integers(0, 1000), st.integers(1, 6), st.sampled_from([["+", "**"], ["log", "max"]]))
def test_best_never_falls_and_no_tree_is_too_deep(seed, max_depth, operators):
    settings = Evolution(population=20, generations=12, max_depth=max_depth, operators=operators)
    met, run = trees_met(settings, seed)
    assert run.best == sorted(run.best) and len(run.best) == 12
    assert max(map(depth, met)) <= max_depth
    assert len(met) == len(set(met)) == run.distinct_trees


def test_leaves_follow_the_settings():
    def numbers(trees):
        return [token for tree in trees for token in tree if isinstance(token, float)]

    plain, _ = trees_met(Evolution(generations=1, constants=False))
    assert not numbers(plain) and set(terminals_of(plain)) == set(PAPER_TERMINALS)
    assert {depth(tree) for tree in plain} == {2, 3, 4}
    richer, _ = trees_met(Evolution(population=1000, generations=1, terminals=["Relief"]))
    assert "Relief" in terminals_of(richer)
    assert all(0.01 <= n <= 100 and n == float(f"{n:.2g}") for n in numbers(richer))
    assert len(numbers(richer)) / sum((len(t) + 1) / 2 for t in richer) == pytest.approx(
        0.2, abs=0.02
    )


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"only": ["IG", "Relief", "sum*"]}, {"IG", "Relief", "sumTF", "sumDF"}),
        ({"exclude": "Max*"}, {name for name in PAPER_TERMINALS if "Max" not in name}),
        ({"only": ["G*"], "exclude": ["GSS"]}, {"GINI"}),
    ],
)
def test_an_ablation_keeps_terminals_out_of_every_tree(settings, expected):
    met, _ = trees_met(Evolution(generations=5, mutation=0.2, **settings))
    assert set(terminals_of(met)) == expected


def test_the_further_operators_are_off_by_default():
    def used(settings):
        return set().union(*trees_met(settings)[0]) & OPERATORS.keys()

    assert used(Evolution(generations=2)) == {"+", "*", "/", "**"}
    assert used(Evolution(generations=2, operators=list(OPERATORS))) == OPERATORS.keys()


def test_parsimony_keeps_trees_small():
    def by_size(trees):
        return np.array([len(tree) / 1000 for tree in trees])

    runs = [evolve(by_size, Evolution(generations=10, parsimony=p), 0) for p in (0, 0.002)]
    assert len(runs[0].winner) > 15 and len(runs[1].winner) == 1


def test_refinement_tunes_a_known_formula():
    def nearness(trees):
        return np.array(
            [
                -abs(tree[2] - 3) if tree[:2] == ("**", "IG") and isinstance(tree[2], float) else -9
                for tree in trees
            ]
        )

    settings = Evolution(population=20, generations=30, crossover=0, mutation=0, refinement=1)
    winner = evolve(nearness, settings, 0, starts=[("**", "IG", 0.5)]).winner
    assert winner == ("**", "IG", pytest.approx(3, abs=0.5))


def test_the_estimator_refuses_a_setting_without_effect():
    with pytest.raises(ValueError, match="terminals: AM is in the search already"):
        EvolvedCredibilityNB(terminals=["IG", "AM"]).fit(*counts(0, 90))


def test_a_tie_goes_to_the_smaller_tree():
    assert len(evolve(lambda trees: np.zeros(len(trees)), Evolution(generations=20), 0).winner) == 1


def test_global_random_state_and_threads_do_not_matter():
    X, y = counts(0, 90)
    found = set()
    for threads in (1, 2):
        random.seed(threads)
        np.random.seed(threads)
        model = EvolvedCredibilityNB(
            population=20, generations=4, folds=3, threads=threads, random_state=0
        )
        found.add(model.fit(X, y).formula_)
    assert len(found) == 1


class Scripted:
    """A fold that rewards one terminal, on top of how easy it is."""

    def __init__(self, ease, liked):
        self.ease, self.liked = ease, liked

    def scores(self, trees, measure):
        return np.array([[self.ease + 0.1 * (tree == (self.liked,)) for tree in trees]])


@pytest.mark.parametrize(
    ("rule", "formula", "fitness"), [("own_fold", "IG", 0.9), ("all_folds", "AM", 0.6 + 0.2 / 3)]
)
def test_champion_and_control(rule, formula, fitness):
    folds = [Scripted(0.8, "IG"), Scripted(0.5, "AM"), Scripted(0.5, "AM")]
    settings = Evolution(population=300, generations=1, max_depth=1, champion=rule)
    found = Search([lambda fold, names: folds[fold]], [1, 2, 3], settings).run()
    assert (found["formula"], found["fitness"]) == (formula, pytest.approx(fitness))
    assert found["control"]["formula"] == "0.1"  # all 17 tie
    assert sorted(CONTROL_CONSTANTS) == pytest.approx(np.logspace(-2, 2, 17))
