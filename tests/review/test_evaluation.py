import json

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from pipelinelib import TextClassifier, evaluate
from tests.cli.running import credence
from tests.samples import AWKWARD, messages, read_table, tagged, write_table

CLASSES = sorted(AWKWARD[:4])


def documents(seed, number):
    texts, numbers = messages(seed, number, ("a", "b", "c", "d"), hint=0.2)
    return texts, [CLASSES["abcd".index(letter)] for letter in numbers]


TEXTS, LABELS = documents(1, 600)


@pytest.fixture(scope="module")
def model():
    return TextClassifier().fit(*documents(0, 600))


def test_the_figures_are_scikit_learns(model):
    found = evaluate(model, TEXTS, LABELS)
    predicted = model.predict(TEXTS)
    is_right = predicted == LABELS
    assert found["accuracy"] == pytest.approx(is_right.mean()) == found["micro_f1"]
    assert found["macro_f1"] == pytest.approx(f1_score(LABELS, predicted, average="macro"))
    interval = binomtest(is_right.sum(), 600).proportion_ci(method="wilson")
    assert found["accuracy_interval"] == pytest.approx(interval, abs=1e-4)
    by_label = sorted(found["classes"], key=lambda row: row["label"])
    ours = [[row[key] for row in by_label] for key in ("precision", "recall", "f1", "support")]
    np.testing.assert_allclose(ours, precision_recall_fscore_support(LABELS, predicted))
    cells = confusion_matrix(LABELS, predicted) * ~np.eye(4, dtype=bool)
    pair = found["confused_pairs"][0]
    one, other = CLASSES.index(pair["label"]), CLASSES.index(pair["taken_for"])
    assert (pair["documents"], pair["the_other_way"]) == (cells[one, other], cells[other, one])
    assert pair["documents"] + pair["the_other_way"] == (cells + cells.T).max()
    confidence = model.predict_proba(TEXTS).max(axis=1)
    for row in found["coverage"]:
        assert row["accuracy"] == is_right[confidence >= row["confidence"]].mean()
    assert found["calibration"][-1]["accuracy"] == is_right[confidence >= 0.9].mean()
    assert {row["text"] for row in found["mistakes"]} == set(np.array(TEXTS)[~is_right])


def test_two_models_get_mcnemars_test_and_copies_count_once(model):
    weaker = TextClassifier().fit(*documents(2, 40))
    ours, theirs = (fitted.predict(TEXTS) == LABELS for fitted in (model, weaker))
    expected = binomtest(np.sum(ours > theirs), np.sum(ours != theirs)).pvalue
    once, thrice = (evaluate(model, TEXTS * n, LABELS * n, against=weaker) for n in (1, 3))
    assert once["against"]["p_value"] == pytest.approx(expected) == thrice["against"]["p_value"]
    assert once["accuracy_interval"] == pytest.approx(thrice["accuracy_interval"])
    assert once["against"]["verdict"] == "better"
    assert evaluate(weaker, TEXTS, LABELS, against=model)["against"]["verdict"] == "worse"
    assert evaluate(model, TEXTS, LABELS, against=model)["against"]["verdict"] == "tie"
    flattered = evaluate(model, *documents(0, 600), against=weaker)
    assert flattered["accuracy"] > flattered["against"]["accuracy"] + 0.1
    assert flattered["against"]["verdict"] == "tie"


def test_the_command_counts_what_is_no_fair_test(model, tmp_path, capsys):
    model.save(tmp_path / "m")
    seen_texts, seen_labels = documents(0, 600)
    texts = [*TEXTS[:95], *(text.upper() for text in seen_texts[:5]), "<script>x", "w1", "w2", ""]
    labels = [*map(str.lower, LABELS[:95]), *seen_labels[:5], "new", "", ["a|b", "new"], "a|b"]
    rows = [{"text": text, "label": label} for text, label in zip(texts, labels, strict=True)]
    path = write_table(tmp_path / "t.csv", rows)
    for ending in ("json", "html", "csv"):
        credence("evaluate", tmp_path / "m", path, "-o", tmp_path / f"e.{ending}")
    found = json.loads((tmp_path / "e.json").read_text())
    assert (found["documents"], found["trained_on"], found["unseen_labels"]) == (101, 5, {"new": 1})
    assert found["left_out"] == {"not labelled": 1, "with several labels": 1, "without text": 1}
    hits = np.sum(model.predict(TEXTS[:95]) == LABELS[:95])
    assert found["accuracy_if_not_trained_on"] == pytest.approx(hits / 96)
    assert "trained on 5 of these" in capsys.readouterr().out
    page = (tmp_path / "e.html").read_text()
    assert "&lt;script&gt;x" in page and "<script>" not in page and "<b>x" not in page
    assert len(read_table(tmp_path / "e.csv")) == len(found["mistakes"])


def test_several_labels(tmp_path):
    model = TextClassifier().fit(*tagged(0, 300, bare=True))
    texts, lists = tagged(1, 300, bare=True)
    model.save(tmp_path / "m")
    rows = [{"text": text, "label": own} for text, own in zip(texts, lists, strict=True)]
    credence(
        "evaluate", tmp_path / "m", write_table(tmp_path / "t.csv", rows), "-o", tmp_path / "e.json"
    )
    found = json.loads((tmp_path / "e.json").read_text())
    assert found["micro_f1"] == pytest.approx(model.score(texts, lists))
    exact = np.mean([own == given for own, given in zip(lists, model.predict(texts), strict=True)])
    assert found["accuracy"] == pytest.approx(exact)


def test_texts_without_terms_are_not_copies_of_each_other(model):
    texts = ["." * length for length in range(1, 101)]
    wrong = next(label for label in CLASSES if label != model.predict(["."])[0])
    found = evaluate(model, [*texts, *TEXTS[:100]], [wrong] * 100 + LABELS[:100])
    interval = binomtest(round(200 * found["accuracy"]), 200).proportion_ci(method="wilson")
    assert found["accuracy_interval"] == pytest.approx(interval, abs=1e-4)


def test_copies_of_one_text_are_a_single_test(model):
    low, high = evaluate(model, [TEXTS[0]] * 200, CLASSES * 50)["accuracy_interval"]
    assert high - low > 0.5
