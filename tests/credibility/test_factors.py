import numpy as np
import pandas as pd
import pytest

from pipelinelib import CredibilityNB
from pipelinelib.credibility.factors import GraphFactors
from pipelinelib.credibility.links import as_links
from pipelinelib.errors import InputError


def credibility(log_factor):
    return np.expm1(log_factor) / 20


def test_amsler_on_a_worked_case():
    training = {"id": ["a", "b", "c"], "references": [["x", "y", "a"], ["a"], ["x"]]}
    new = as_links({"id": ["n"], "references": [["a", "b", "x", "n"]]}, 1)
    factors = GraphFactors(as_links(training, 3), np.array([0, 1, 1]), 2)
    # Neighbours: n {a b x}, a {x y b n}, b {a n}. c is not cited, so it does not count.
    assert credibility(factors.citations(new))[0] == pytest.approx([2 / 5, 1 / 4])


def test_authors_on_a_worked_case():
    training = as_links({"authors": ["Ann; Bo", "Ann", "Cy", "Bo; Di; Ed"]}, 4)
    new = as_links({"authors": [["Ann", "Bo"], None]}, 2)
    found = credibility(GraphFactors(training, np.array([0, 0, 1, 1]), 2).authors(new))
    assert found == pytest.approx(np.array([[(1 + 1 / 2) / 3, 1 / 4 / 3], [0, 0]]))


def test_an_author_of_over_a_thousand_documents_is_ignored():
    training = as_links({"authors": [["Anonymous"]] * 1000 + [["Anonymous", "Ann"]]}, 1001)
    factors = GraphFactors(training, np.r_[np.zeros(1000, int), 1], 2)
    assert credibility(factors.authors(as_links({"authors": ["Anonymous; Ann"]}, 1)))[
        0
    ] == pytest.approx([0, 1])


def test_links_decide_when_the_words_do_not():
    X, y = np.ones((4, 2)), ["a", "a", "b", "b"]
    model = CredibilityNB().fit(X, y, links=pd.DataFrame({"authors": ["P", "P", "Q", "Q"]}))
    assert list(model.predict(X[:2], links={"authors": ["Q", "P"]})) == ["b", "a"]
    with pytest.raises(InputError, match="has 1 rows, and X 2"):
        model.predict(X[:2], links={"authors": ["Q"]})
