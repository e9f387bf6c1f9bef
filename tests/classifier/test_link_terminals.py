from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.classifier.link_terminals import fold_terminals
from pipelinelib.corpus.stored import Half
from pipelinelib.credibility.names import LINK_TERMINALS, read_formula
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.errors import InputError
from pipelinelib.evolve.links import LinkEvaluator, evolve_links, likeliest_weights
from pipelinelib.evolve.settings import Evolution, NamedSearch
from tests.samples import counts, papers

ROWS = papers(0, 90)
NUMBERS = np.arange(90)
HALF = Half(
    NUMBERS,
    None,
    sparse.csr_array(counts(0, 90)[0]),
    NUMBERS % 3,
    list("abc"),
    NUMBERS // 3 % 5,
    NUMBERS,
)
COLUMNS = {name: [row[name] for row in ROWS] for name in ("id", "authors", "references")}
COLUMNS["venue"] = [["x", "y", ""][number % 3] for number in NUMBERS]
SETTINGS = NamedSearch.usual("links", Evolution(generations=15))


def terminals(half, fold):
    table = metric_table(*half.training(fold), "textbook", ["AM"])
    bayes = Evaluator(table, {}, *half.test(fold), 10, "ignore")
    return fold_terminals(half, fold, COLUMNS, bayes, ("AM",))


def test_every_terminal_is_learnt_from_the_other_folds_alone():
    before = terminals(HALF, 2)
    shuffled = replace(HALF, y=np.where(HALF.fold == 2, (HALF.y + 1) % 3, HALF.y))
    assert set(before) == set(LINK_TERMINALS)
    for name, values in terminals(shuffled, 2).items():
        assert (values == before[name]).all() and (values >= 0).all()
        assert name == "Prior" or np.ptp(values, axis=1).any(), name
    assert (terminals(shuffled, 1)["Amsler"] != terminals(HALF, 1)["Amsler"]).any()


def test_a_venue_counts_the_classs_documents_there_and_a_blank_says_nothing():
    venue = terminals(HALF, 0)["Venue"][:3]
    np.testing.assert_allclose(venue, [[1 + 20 * 24, 1, 1], [1, 1 + 20 * 24, 1], [1, 1, 1]], 1e-5)


def made_up(rule):
    rng = np.random.default_rng(0)
    values = {name: np.ones((3000, 4), np.float32) for name in LINK_TERMINALS}
    for name in ("Content", "Prior", "Amsler"):
        values[name] = np.exp(rng.normal(size=(3000, 4)), dtype=np.float32)
    shares = softmax(rule(values), axis=1)
    return LinkEvaluator(values, (shares.cumsum(axis=1) < rng.random((3000, 1))).sum(axis=1))


def test_the_control_has_the_weights_that_made_the_data():
    links = made_up(lambda v: np.log(v["Content"] * v["Amsler"] ** 2 / v["Prior"] ** 0.5))
    logs = np.log([links.terminals[name] for name in ("Content", "Prior", "Amsler")], dtype=float)
    assert likeliest_weights(logs, links.truth) == pytest.approx([1, -0.5, 2], abs=0.12)
    control = evolve_links(links, SETTINGS, 0)["control"]["formula"]
    assert control.startswith("((Content ** 0.") and "/ (Prior ** 0." in control


def test_evolution_finds_what_no_weights_can_express():
    links = made_up(lambda v: 8 * np.log(v["Content"] + v["Amsler"]))
    found = evolve_links(links, SETTINGS, 0)
    assert found["fitness"] > found["control"]["fitness"] + 0.05
    assert set(found["terminal_usage"]) == {"Content", "Prior", "Amsler"}
    tree = read_formula(found["formula"], LINK_TERMINALS)
    assert links.scores([tree], "micro_f1") == found["fitness"] and len(tree) < 25


def test_factors_that_earn_nothing_are_pruned():
    links = made_up(lambda v: 50 * np.log(v["Amsler"]) + 2 * np.log(v["Content"]))
    hasty = SETTINGS.model_copy(update={"generations": 1, "population": 2, "parsimony": 0.02})
    found = evolve_links(links, hasty, 0)
    assert "Content" in found["runs"][0]["formula"] and found["formula"] == "Amsler"


def test_a_search_among_absent_factors_is_refused():
    with pytest.raises(InputError, match="no data for any of Venue"):
        evolve_links(
            made_up(lambda v: v["Content"]), SETTINGS.model_copy(update={"only": ["Venue"]}), 0
        )


def test_a_large_collection_is_sampled_evenly():
    truth = np.arange(30_000) // 300
    links = LinkEvaluator.of_sample({"Content": np.eye(100, dtype=np.float32)[truth]}, truth)
    assert links.shape == (10_000, 100) and set(np.bincount(links.truth)) == {100}
    assert links.scores([("Content",)], "micro_f1") == 1
