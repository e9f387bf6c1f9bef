import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from pipelinelib import TextClassifier
from pipelinelib.classifier import features
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.phrases import runs_of
from pipelinelib.classifier.terms import Terms
from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.pairs import ALONE, START
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.study_splits import split_collection
from pipelinelib.corpus.tokenise import phrase
from pipelinelib.files import parquet
from scripts import classify
from tests.samples import messages, write_table


def pairs_of(texts):
    counted = Terms().counted(Examples(texts=texts))
    names = dict(enumerate(counted.vocabulary)) | {START: "^", ALONE: ""}
    phrases = [phrase(names[a], names[b], " ").strip() for a, b in counted.pairs.words.tolist()]
    rows = counted.pairs.counts.toarray()
    return [{name: n for name, n in zip(phrases, row, strict=True) if n} for row in rows]


def test_pairs_stay_inside_their_text_and_include_its_start_and_marks():
    assert pairs_of(["", "Why？ not, why? ", "", "!x", "天气很好 ok", ""]) == [
        {},
        {"^ why": 1, "why ?": 2, "?": 2, "? not": 1, "not why": 1},
        {},
        {"^ !": 1, "!": 1, "! x": 1},
        {"^ 天气": 1, "天气很": 1, "气很好": 1, "很好 ok": 1},
        {},
    ]


@given(st.lists(st.text("abcж𠀀", min_size=1, max_size=7), min_size=1, max_size=6))
def test_runs_of_letters_are_scikit_learns(words):
    theirs = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5)).fit_transform(words)
    owners, keys = runs_of(words)
    ours = np.zeros((len(words), len(set(keys))), int)
    np.add.at(ours, (owners, np.unique(keys, return_inverse=True)[1]), 1)
    assert sorted(ours.T.tolist()) == sorted(theirs.toarray().T.tolist())


def test_the_keys_that_saved_models_hold_stay_the_same():
    assert Terms().counted(Examples(texts=["né !"])).pairs.keys.tolist() == [
        4208615585876524932,
        4435405860216886924,
        8401751316327626039,
    ]
    assert runs_of(["é"])[1].tolist() == [
        5417616875323623579,
        6443441139414272932,
        8899101855973619569,
    ]


def opinions(filler):
    rng = random.Random(0)
    labels = ["yes", "no"] * 100
    said = {"yes": "good, not bad", "no": "bad, not good"}
    noise = (" ".join(f"w{rng.randrange(500)}" for _ in range(filler)) for _ in labels)
    return [f"{words} {said[label]}" for words, label in zip(noise, labels, strict=True)], labels


@pytest.mark.parametrize(("filler", "has_letters"), [(8, True), (150, False)])
def test_word_order_counts_and_only_short_texts_pay_for_letters(filler, has_letters):
    model = TextClassifier().fit(*opinions(filler))
    assert list(model.predict(["Good, not bad.", "Bad, not good."])) == ["yes", "no"]
    assert set(list(model.explain("good, not bad"))[:2]) == {"good not", "not bad"}
    assert bool(model.model_.ensemble.featuriser.letters) == has_letters


def test_nor_does_a_very_large_collection(monkeypatch):
    monkeypatch.setattr(features, "MOST_WORDS_SPELT", 1000)
    assert not TextClassifier().fit(*opinions(8)).model_.ensemble.featuriser.letters


def test_a_misspelt_word_is_evidence_and_a_mark_or_a_stray_run_is_not():
    texts, labels = messages(0, 300, ["refund", "refund", "delivery"], hint=0.3)
    model = TextClassifier().fit([f"{text}?" for text in texts], labels)
    assert list(model.predict(["deliverry", "refnd refunds"])) == ["delivery", "refund"]
    assert list(model.explain("deliverry")) == ["deliverry"]
    np.testing.assert_allclose(model.predict_proba(["天气?", "dexry"]), [[1 / 3, 2 / 3]] * 2)


def test_in_a_study_credence_and_its_fair_rival_see_word_order_and_svm_does_not(tmp_path):
    rows = [{"text": text, "label": label} for text, label in zip(*opinions(8), strict=True)]
    documents, vocabulary, reading, splits, out = (tmp_path / name for name in "abcde")
    collected = read_collection(write_table(tmp_path / "a.csv", rows), Reading())
    collected.save(documents, vocabulary, reading)
    parquet.write(splits, split_collection(documents, 0, 3, "once", None).table)
    for method, sees_order in (("credence", True), ("svm_ngrams", True), ("svm", False)):
        classify.main("a", method, documents, reading, [], splits, False, False, 0, 1, out)
        found = pd.read_parquet(out)
        assert (np.mean(found.predicted == found.label) > 0.9) == sees_order
