import numpy as np
import pytest
from scipy import sparse

from pipelinelib.credibility.counts import count
from pipelinelib.credibility.own_metrics import own_terminals
from pipelinelib.errors import InputError
from tests.samples import counts

X, Y = counts(0, 60)
COUNTS = count(sparse.csr_array(X.astype(float)), Y)


def every_count(c):
    return c.F + c.Ft / 7 + c.Fc / 11 + c.T / 13 + 3 * c.D + c.Dt / 3 + c.Nc / c.N + c.CF / c.M


def negative(c):
    return c.D - 2


def infinite(c):
    return c.D / (c.Dt - c.D)


def one_number(c):
    return 1


def misspelt(c):
    return c.df


def by_term(function, scaling):
    """Shape (terms, classes)."""
    metric = {"function": f"{__name__}.{function}", "scaling": scaling}
    values = own_terminals({"Mine": metric}, COUNTS)["Mine"]
    cells = sparse.csr_array((values, COUNTS.cell_class, COUNTS.starts)).toarray()
    return cells[COUNTS.profile_of_term[X.any(axis=0)]]


def test_a_metric_gets_the_counts_that_are_described_and_the_stated_scaling():
    F, D = (
        np.array([v[c == Y].sum(axis=0) for c in np.unique(Y)]).T[X.any(axis=0)] for v in (X, X > 0)
    )
    Ft, Dt, CF = (v.sum(axis=1, keepdims=True) for v in (F, D, F > 0))
    raw = F + Ft / 7 + F.sum(axis=0) / 11 + F.sum() / 13 + 3 * D + Dt / 3
    raw = (raw + np.bincount(Y) / len(Y) + CF / F.shape[1]) * (F > 0)
    for scaling, top in (("none", 1), ("largest", raw.max()), ("term", raw.max(axis=1)[:, None])):
        np.testing.assert_allclose(by_term("every_count", scaling), raw / top, rtol=1e-6)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        ("negative", "gives -1 where F=.* D=1,"),
        ("infinite", "gives inf where"),
        ("one_number", "must return an array"),
        ("misspelt", "AttributeError.*'df'"),
        ("absent", "no attribute 'absent'"),
    ],
)
def test_a_faulty_metric_is_named_with_its_cause(function, cause):
    with pytest.raises(InputError, match=f"terminals.Mine: .*{function} .*{cause}"):
        by_term(function, "largest")
