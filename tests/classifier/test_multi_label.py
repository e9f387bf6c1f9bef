import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MultiLabelBinarizer

from pipelinelib import TextClassifier, find_suspects, load_model
from pipelinelib.errors import InputError
from tests.cli.running import credence
from tests.samples import TAGS, TOPICS, read_table, tagged, write_table

TEXTS, LISTS = tagged(0, 600)
NEW_TEXTS, NEW_LISTS = tagged(1, 3000)


def as_columns(lists, classes=TAGS):
    return MultiLabelBinarizer(classes=classes).fit_transform(lists)


@pytest.fixture(scope="module")
def model():
    return TextClassifier().fit(TEXTS, LISTS)


def test_the_promise_holds_and_the_probabilities_are_calibrated(model):
    truth = as_columns(NEW_LISTS)
    predicted = as_columns(model.predict(NEW_TEXTS))
    promised = re.search(r"about (.*?)% micro-F1.*Macro-F1 is (.*?)%", " ".join(model.expectation_))
    for average, promise in zip(("micro", "macro"), promised.groups(), strict=True):
        score = f1_score(truth, predicted, average=average)
        assert score > 0.95
        assert score == pytest.approx(float(promise) / 100, abs=0.02)
    assert model.score(NEW_TEXTS, NEW_LISTS) == pytest.approx(
        f1_score(truth, predicted, average="micro")
    )
    probabilities = model.predict_proba(NEW_TEXTS)
    np.testing.assert_allclose(np.exp(model.predict_log_proba(NEW_TEXTS)), probabilities)
    for band in (probabilities < 0.2, probabilities > 0.8):
        assert probabilities[band].mean() == pytest.approx(truth[band].mean(), abs=0.02)


def test_random_labels_are_promised_no_more_than_they_get():
    _, lists = tagged(2, 150)
    model = TextClassifier().fit(TEXTS[:150], lists)
    assert model.model_.held_out_accuracy < model.score(NEW_TEXTS, tagged(3, 3000)[1]) + 0.05


def test_no_label_only_if_training_had_such_documents(model):
    texts, lists = tagged(4, 500, bare=True)
    bare = [text for text, own in zip(texts, lists, strict=True) if not own]
    assert all(model.predict([*bare, "", "unheard"]))
    lenient = TextClassifier().fit(*tagged(5, 600, bare=True))
    assert np.mean([not own for own in lenient.predict(bare)]) > 0.9


def test_a_rare_label_needs_less_confidence_than_a_common_one():
    rng = np.random.default_rng(0)
    lists = [own + ["rare"] * (rng.random() < 0.03) for own in LISTS]
    decision = TextClassifier().fit(TEXTS, lists).model_.ensemble.panels["unlinked"].decision
    assert decision.thresholds[:4].min() > 0.4
    assert decision.thresholds[4] < 0.2


def test_more_labels_than_are_listed_and_any_number_of_threads():
    tags = [f"t{number}x" for number in range(60)]
    texts, lists = tagged(0, 1500, tags, rate=0.04)
    one, two = (TextClassifier(n_jobs=n).fit(texts, lists) for n in (1, 2))
    new_texts, new_lists = tagged(1, 1000, tags, rate=0.04)
    probabilities = one.predict_proba(new_texts)
    assert (probabilities == two.predict_proba(new_texts)).all()
    assert (probabilities[:1] == one.predict_proba(new_texts[:1])).all()
    assert probabilities.sum() == pytest.approx(sum(map(len, new_lists)), rel=0.05)
    assert one.score(new_texts, new_lists) == pytest.approx(one.model_.held_out_accuracy, abs=0.03)


def test_columns_in_columns_out(model):
    columns = pd.DataFrame(as_columns(LISTS), columns=TAGS).assign(unused=0).iloc[:, ::-1]
    fitted = TextClassifier().fit(TEXTS, columns)
    assert fitted.classes_.tolist() == list(columns)
    assert (fitted.predict(TEXTS) == as_columns(model.predict(TEXTS), list(columns))).all()
    assert (fitted.predict_proba(TEXTS)[:, :0:-1] == model.predict_proba(TEXTS)).all()
    scores = cross_val_score(TextClassifier(), TEXTS, as_columns(LISTS), cv=2, scoring="f1_macro")
    assert scores.min() > 0.9
    with pytest.raises(InputError, match="only 0 and 1"):
        TextClassifier().fit(TEXTS, 2 * as_columns(LISTS))


def test_class_weights_multiply_the_odds(model):
    eager = TextClassifier(class_weight={"art": 50}).fit(TEXTS, LISTS)
    logs = (fitted.predict_log_proba(TEXTS[:20]) for fitted in (model, eager))
    before, after = (1 / np.expm1(-log) for log in logs)
    np.testing.assert_allclose(after / before, np.tile([50, 1, 1, 1], (20, 1)), rtol=1e-3)


@pytest.mark.parametrize("documents", [2, 3, 5, 12])
def test_a_handful_of_documents(documents):
    lists = [["all", "odd"] if number % 2 else ["all"] for number in range(documents)]
    texts = [f"{'x' if number % 2 else 'y'} w{number}" for number in range(documents)]
    assert TextClassifier().fit(texts, lists).predict(["x", "y"])[0] == ["all", "odd"]
    assert len(find_suspects(texts, lists)) == documents


def test_the_command_gives_each_label_its_confidence_and_terms(model, tmp_path, capsys):
    rows = [{"text": text, "tags": "; ".join(own)} for text, own in zip(TEXTS, LISTS, strict=True)]
    path = write_table(tmp_path / "a.csv", rows)
    credence("train", "--label", "tags", path, "-o", tmp_path / "m")
    assert "To keep them, set `--multi-label`." in capsys.readouterr().out
    credence("train", path, "--label", "tags", "--multi-label", "-o", tmp_path / "m")
    assert (load_model(tmp_path / "m").predict_proba(TEXTS) == model.predict_proba(TEXTS)).all()

    text = "w1 chess1 w2 art2 chess3 chess4"
    everything = " ".join(f"{tag}{n}" for tag in TAGS for n in range(3))
    new = write_table(tmp_path / "b.csv", [{"text": t, "n": 1} for t in (text, "", everything)])
    credence("predict", tmp_path / "m", new, "-o", tmp_path / "o.csv")
    first, blank, full = read_table(tmp_path / "o.csv")
    assert first["label"] == "chess; art"
    confidences = list(map(float, first["confidence"].split("; ")))
    assert confidences == pytest.approx(model.predict_proba([text])[0, [2, 0]], abs=1e-4)
    assert [terms[:3] for terms in first["terms"].split("; ")] == ["che", "art"]
    assert first["runner_up"] in ("biology", "dance")
    assert {label: next(iter(terms))[:3] for label, terms in model.explain(text).items()} == {
        "chess": "che",
        "art": "art",
    }
    assert not any(list(blank.values())[1:-1])
    assert (full["label"].count(";"), full["runner_up"]) == (3, "")


def test_suspects_finds_wrong_and_missing_labels():
    lists = [list(own) for own in LISTS]
    clear = [n for n, text in enumerate(TEXTS) if text.count("art") == 3 and len(lists[n]) > 1]
    missing = clear[:8]
    wrong = [n for n, own in enumerate(lists) if "dance" not in own and n not in missing][:8]
    for row in missing:
        lists[row].remove("art")
    for row in wrong:
        lists[row].append("dance")
    table = find_suspects(TEXTS, lists)
    assert {*missing} <= {*table.index[:20]}
    assert {*wrong} <= {*table.index[:70]}  # beside those whose label left no word
    assert (table.loc[missing, ["wrong", "missing"]] == ["", "art"]).all(axis=None)
    assert (table.loc[wrong, "wrong"] == "dance").all()
    assert table.loc[missing, "suggested"].tolist() == ["; ".join(LISTS[row]) for row in missing]
    assert (table["suggested"] != "").all()


def test_links_and_years_are_used():
    texts, _ = tagged(6, 600, tags=["nothing"], rate=1)
    authors = ["; ".join(f"{tag} {number % 5}" for tag in own) for number, own in enumerate(LISTS)]
    papers = pd.DataFrame({"text": texts, "authors": authors, "year": 2000 + np.arange(600) // 60})
    model = TextClassifier().fit(papers[:500], LISTS[:500])
    assert model.score(papers[500:], LISTS[500:]) > 0.95
    assert re.search(r"Trained on the years before .* micro-F1", " ".join(model.expectation_))
    mixed = pd.concat([papers[500:510], papers[500:510].assign(authors="")])
    assert model.predict(mixed) == model.predict(mixed[:10]) + model.predict(mixed[10:])
    assert model.score(mixed[10:], LISTS[500:510]) < 0.8


def test_an_encoder_knows_words_that_training_lacks(encoder):
    def pairs(part):
        words = [(topic, w) for topic, own in TOPICS.items() for w in own.split()[part::2]]
        both = [(one, other) for one in words for other in words if one < other]
        return [f"{a} and {b}" for (_, a), (_, b) in both], [{s, t} for (s, _), (t, _) in both]

    plain, meaning = (TextClassifier(encoder=e).fit(*pairs(0)) for e in (None, True))
    assert meaning.score(*pairs(1)) > max(0.85, plain.score(*pairs(1)) + 0.1)


def test_reuters_modapte(data):
    training, test = (
        pd.read_csv(data / f"collections/tasks/modapte-{part}.csv.gz", keep_default_na=False)
        for part in ("train", "test")
    )
    model = TextClassifier().fit(training["text"], training["label"].str.split("; "))
    truth = as_columns(test["label"].str.split("; "), model.classes_)
    predicted = as_columns(model.predict(test["text"]), model.classes_)
    assert f1_score(truth, predicted, average="micro") > 0.893
    assert f1_score(truth, predicted, average="macro") > 0.58
