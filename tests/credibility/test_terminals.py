import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse

from pipelinelib.credibility import terminals
from pipelinelib.credibility.names import PAPER_TERMINALS
from pipelinelib.credibility.terminals import metric_table
from tests.reference import Reference
from tests.samples import counts


def assert_matches_reference(X, y, definitions):
    table = metric_table(sparse.csr_array(X), y, definitions)
    table = table.with_term_values({"per_term": np.zeros(X.shape[1])})
    reference = Reference(X, y, definitions)
    assert len(table.F) == np.count_nonzero(reference.F)
    for name, expected in reference.terminals.items():
        found = (
            table.of_cells[name]
            if name in table.of_cells
            else table.of_profiles[name][table.cell_profile]
        )
        np.testing.assert_allclose(
            found, expected[reference.F > 0], rtol=1e-5, atol=1e-7, err_msg=name
        )
    assert set(reference.terminals) == set(PAPER_TERMINALS)


@pytest.mark.parametrize("definitions", ["textbook", "authors"])
@given(
    st.integers(0, 10**6), st.integers(2, 7), st.integers(8, 40), st.sampled_from([0.03, 0.2, 2])
)
def test_all_28_match_the_dense_definitions(definitions, seed, classes, documents, rate):
    X, y = counts(seed, documents, 25, classes, rate)
    assume(np.count_nonzero(X.sum(axis=0)) > 2)
    assert_matches_reference(X, y, definitions)


@pytest.mark.parametrize("definitions", ["textbook", "authors"])
def test_cells_in_several_blocks(definitions, monkeypatch):
    monkeypatch.setattr(terminals, "BLOCK_CELLS", 20)
    monkeypatch.setattr(terminals, "BLOCK_PRESENT", 7)
    assert_matches_reference(*counts(3, 50, 60, 6, 0.05), definitions)


def test_two_classes_make_textbook_ig_and_chi_one():
    X, y = counts(0, 61, 30, 2, 1)
    table = metric_table(sparse.csr_array(X), y, "textbook", ["IG", "CHI"])
    assert {*table.of_cells["IG"], *table.of_cells["CHI"]} == {1}
