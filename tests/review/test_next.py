import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pipelinelib import TextClassifier, next_to_label
from pipelinelib.review.next_labels import varied
from tests.samples import messages

TEXTS, LABELS = messages(0, 1500, ("a", "b", "c"), hint=0.25)


def test_it_picks_doubtful_rows_with_no_copies_nor_any_that_it_has_seen():
    model = TextClassifier().fit(TEXTS[:300], LABELS[:300])
    picked = next_to_label(model, TEXTS, 40)
    assert picked.index.min() >= 300
    assert np.mean(picked["suggested"] != np.array(LABELS)[picked.index]) > 0.35
    assert model.score(TEXTS[300:], LABELS[300:]) > 0.8
    first = picked["text"].iloc[0]
    again = next_to_label(
        model, [*TEXTS, first, *(f"{first} link{n}" for n in range(30)), ""], 1400
    )
    assert again["text"].str.startswith(first).sum() == 1
    assert len(next_to_label(model, [*TEXTS[:300], "", "w1 w2", "W2 w1"], 5)) == 1


@pytest.mark.parametrize("alike_in", ["words", "classes"])
def test_it_passes_over_rows_like_those_that_it_has_taken(alike_in):
    words = np.eye(3, 5)
    contested = [[0, 1], [2, 3], [4, 5]]
    if alike_in == "words":
        words[:2, 3:] = 1
    else:
        contested[1] = [1, 0]
    pool = pd.DataFrame({"doubt": [1, 0.99, 0.9], "contested": contested})
    assert varied(pool, sparse.csr_array(words), np.ones(3, bool), 3) == [0, 2, 1]
