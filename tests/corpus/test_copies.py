import random

import numpy as np
import pytest

from pipelinelib.corpus.copies import likely_pairs, merged_groups, near_copy_groups
from pipelinelib.corpus.splits import halves_and_folds
from pipelinelib.corpus.study_splits import split_collection
from pipelinelib.corpus.tokenise import Tokeniser
from pipelinelib.errors import InputError
from tests.corpus.reading import read
from tests.samples import messages, write_table

ALTERATIONS = {
    "the same": lambda text, other: text,
    "signed": lambda text, other: f"{text} Sent from my phone",
    "a word changed": lambda text, other: f"{other.split()[0]} {text.split(maxsplit=1)[1]}",
    "retweeted": lambda text, other: f"RT {text} https://t.example/{other.replace(' ', '')}",
    "quoted": lambda text, other: f"{other}\n> {text}",
}


def groups_of(texts):
    return near_copy_groups(Tokeniser().tokens(texts).counts())


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_near_copies_are_found_and_nothing_else(alteration):
    texts, _ = messages(0, 700)
    copies = list(map(ALTERATIONS[alteration], texts[:200], texts[500:]))
    groups = groups_of(texts[:500] + copies)
    assert np.mean(groups[:200] == groups[500:]) >= 0.98
    assert len(set(groups[:500])) == 500


def test_a_shared_footer_makes_no_copies():
    footer = " ".join(f"legal{number}" for number in range(60))
    texts = [text + f" {footer}" * (number % 2) for number, text in enumerate(messages(0, 400)[0])]
    assert len(set(groups_of(texts))) == 400


def test_empty_documents_are_copies_of_nothing():
    assert len(set(groups_of(["", "", "a", "a"]))) == 3


def test_a_text_copied_hundreds_of_times_is_one_group_and_costs_no_more_pairs():
    texts, _ = messages(0, 3000)
    texts += [f"{texts[0]} link{number}" for number in range(500)]
    assert len(set(groups_of(texts)[3000:])) == 1
    assert len(likely_pairs(Tokeniser().tokens(texts).counts().sign())[0]) < 10 * len(texts)


def test_named_groups_join_through_copies():
    found = merged_groups(np.array([0, 1, 1, 2, 3, 4]), ["ann", "ann", "bo", "bo", None, None])
    assert list(found) == [0, 0, 0, 0, 1, 2]


def test_folds_stay_even_around_large_groups():
    rng = random.Random(0)
    groups = np.repeat(np.arange(300), [rng.choice([1, 1, 1, 2, 12]) for _ in range(300)])
    half, fold = halves_and_folds(groups % 3, 5, 0, groups)
    pile = half * 5 + fold
    assert len(set(zip(groups, pile, strict=True))) == 300
    assert all(np.ptp(np.bincount(pile[groups % 3 == label])) <= 1 for label in range(3))
    with pytest.raises(InputError, match="only 3 separate groups"):
        halves_and_folds(groups % 3, 5, 0, groups % 3)


@pytest.mark.parametrize("duplicates", ["once", "keep"])
def test_a_study_parts_no_group_and_no_near_copies_unless_it_keeps_duplicates(tmp_path, duplicates):
    texts, labels = messages(0, 120)
    texts += [f"{text} thanks" for text in texts[:30]]
    rows = [
        {"text": text, "label": label, "customer": f"C{n // 2}" if 60 <= n < 120 else ""}
        for n, (text, label) in enumerate(zip(texts, labels + labels[:30], strict=True))
    ]
    documents = read(write_table(tmp_path / "a.csv", rows), group="customer").documents
    documents.save(tmp_path / "documents", tmp_path / "vocabulary")
    table, _, notes = split_collection(tmp_path / "documents", 0, 3, duplicates, None)
    piles = list(zip(table["half"].to_pylist(), table["fold"].to_pylist(), strict=True))
    assert piles[60:120:2] == piles[61:120:2]
    assert (piles[:30] == piles[120:]) == (duplicates == "once")
    assert ("Found 30 near-copies" in str(notes)) == (duplicates == "once")
