import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pipelinelib import find_suspects
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.terms import Terms
from pipelinelib.review.suspects import FOLDS, rank_suspects
from tests.classifier.spy import Spy
from tests.cli.running import credence
from tests.samples import counts, flipped, messages, write_table

X, Y = counts(4, 600, 100, 4, 0.3)
EXAMPLES = Examples.of_counts(sparse.csr_array(X))
NOISY, WRONG = flipped(Y, 0.1)


def test_suspects_find_flipped_labels_and_where_to_stop():
    found = rank_suspects(EXAMPLES, NOISY, Terms(), 0)
    first = np.argsort(found.credibility)[: WRONG.sum()]
    assert WRONG[first].mean() > 0.9
    assert (found.suggested == Y)[WRONG].mean() > 0.9
    assert found.likely_wrong == pytest.approx(WRONG.sum(), rel=0.2)
    assert rank_suspects(EXAMPLES, Y, Terms(), 0).likely_wrong <= 6


def test_the_second_pass_learns_without_the_suspects():
    spy = Spy()
    rank_suspects(EXAMPLES, NOISY, Terms(), 0, [spy])
    first, second = np.reshape(spy.sizes, (2, FOLDS)).sum(axis=1) / (FOLDS - 1)
    assert first == len(Y) and first - second == pytest.approx(WRONG.sum(), rel=0.2)


@pytest.mark.parametrize("kinship", ["near-copies", "group"])
def test_documents_of_one_kind_do_not_vouch_for_each_other(kinship):
    texts, labels = messages(0, 600, hint=0.4)
    rows = pd.DataFrame({"text": texts, "label": labels, "group": range(600)})
    kin = rows.index[rows.label == "no"][:12]
    rows.loc[kin, "label"] = "yes"
    if kinship == "group":
        rows.loc[kin, "text"] += " signed ann lee"
        rows.loc[kin, "group"] = -1
    else:
        rows.loc[kin, "text"] = [f"{rows.text[kin[0]]} link{n}" for n in kin]
    found = find_suspects(rows, rows.label)
    assert len(kin.intersection(found.index[:12])) >= 10


def test_python_gives_what_the_command_does(tmp_path):
    texts, labels = messages(0, 200, hint=0.4)
    labels[3] = {"no": "yes", "yes": "no"}[labels[3]]
    rows = [{"text": text, "label": label} for text, label in zip(texts, labels, strict=True)]
    credence("suspects", write_table(tmp_path / "a.csv", rows), "-o", tmp_path / "out.csv")
    found = find_suspects(texts, labels)
    assert (found.index[0], found.id.iloc[0]) == (3, 4)
    pd.testing.assert_frame_equal(
        found.reset_index(drop=True).drop(columns="place"),
        pd.read_csv(tmp_path / "out.csv", keep_default_na=False).drop(columns="place"),
        check_dtype=False,
    )


def test_a_misspelt_label_comes_first_with_the_class_that_it_resembles():
    texts, labels = messages(0, 120, ("sport", "money", "c10"), hint=0.4)
    labels[7], labels[9], labels[11] = "sprot", "mony", "c11"
    found = find_suspects(texts, labels)
    assert found["suggested"][:2].to_dict() == {7: "sport", 9: "money"}
    assert found.loc[[7, 9, 11], "review"].tolist() == ["yes", "yes", "no"]


def test_it_says_when_it_cannot_tell_how_many_are_wrong():
    texts, labels = messages(0, 1000)
    y = np.unique(labels, return_inverse=True)[1]
    few, many, all_of_them = (
        rank_suspects(Examples(texts=texts), flipped(y, share)[0], Terms(), 0)
        for share in (0.05, 0.3, 0.5)
    )
    assert few.likely_wrong < 150 and "may be wrong" in few.notes[-1]
    for found in (many, all_of_them):
        assert found.likely_wrong > 300 and "cannot tell" in found.notes[-1]
