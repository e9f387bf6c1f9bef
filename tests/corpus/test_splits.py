import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelinelib.corpus.splits import CONFLICT, COPY, NO_TERMS, SMALL, halves_and_folds, set_aside
from pipelinelib.errors import InputError


@given(st.lists(st.integers(1, 60), min_size=2, max_size=6), st.integers(2, 10), st.integers(0, 99))
def test_halves_and_folds_are_stratified_at_every_size(sizes, folds, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    half, fold = halves_and_folds(y, folds, seed)
    for members in (y >= 0, *(y == label for label in range(len(sizes)))):
        assert np.ptp(np.bincount(half[members], minlength=2)) <= 1
        assert np.ptp(np.bincount((half * folds + fold)[members], minlength=2 * folds)) <= 1


def test_what_is_set_aside_and_why():
    labels, keys = np.array(list("aaaaabbbbcdd")), np.array([1, 1, 2, 3, 4, 4, 5, 0, 0, 6, 0, 0])
    reasons, notes = set_aside(labels, keys, "once", 2, 2)
    assert list(reasons) == [
        "",
        COPY,
        "",
        "",
        CONFLICT,
        CONFLICT,
        "",
        "",
        "",
        SMALL,
        NO_TERMS,
        NO_TERMS,
    ]
    assert f"Set aside 2 documents: {CONFLICT}." in notes
    assert "Set aside the class 'c': it has 1 document, fewer than 2." in notes
    assert "Set aside the class 'd': it has 2 documents, but no terms." in notes
    assert not any(set_aside(labels, keys, "keep", 2, 2)[0][:9])


def test_too_few_large_classes():
    with pytest.raises(InputError, match=r"Fewer than two classes .* Lower split\.min_class_size"):
        set_aside(np.array(list("aaab")), np.arange(1, 5), "once", 2, 2)
    with pytest.raises(InputError, match=r"Lower split\.folds"):
        set_aside(np.array(list("aabb")), np.arange(1, 5), "once", 2, 3)
