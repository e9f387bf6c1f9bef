import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.metrics import recall_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pipelinelib import TextClassifier, load_model
from pipelinelib.errors import InputError
from tests.cli.running import credence
from tests.samples import messages, papers, read_table, write_table

TEXTS, LABELS = messages(0, 300, "abcd", hint=0.3)


@pytest.fixture(scope="module")
def model():
    return TextClassifier().fit(TEXTS, LABELS)


def test_python_and_the_command_make_and_use_the_same_model(tmp_path):
    rows = [row | {"text": f"Running {row['text'].upper()} 猫が"} for row in papers(0, 120)]
    path = write_table(tmp_path / "a.csv", rows)
    frame = pd.read_csv(path)
    options = ["--authors", "authors", "--references", "references", "--year", "year"]
    credence(
        "train", path, "-o", tmp_path / "theirs", "--language", "english", "--seed", 3, *options
    )
    ours = TextClassifier("english", random_state=3).fit(frame, frame.label)
    assert (load_model(tmp_path / "theirs").predict_proba(frame) == ours.predict_proba(frame)).all()
    ours.save(tmp_path / "ours")
    credence("predict", tmp_path / "ours", path, "-o", tmp_path / "out.csv")
    predicted = pd.DataFrame(read_table(tmp_path / "out.csv"))
    assert list(predicted.label) == list(ours.predict(frame))
    np.testing.assert_allclose(
        predicted.confidence.astype(float), ours.predict_proba(frame).max(axis=1), atol=1e-4
    )
    shown = [term.replace("_", " ") for term in predicted.terms[5].split()]
    assert shown == list(ours.explain(frame.iloc[5]))[:5]


def test_links_travel_through_scikit_learns_splitters():
    rows = pd.DataFrame(papers(0, 240)).drop(columns="year")
    plain, linked = (
        cross_val_score(TextClassifier(), X, rows.label, cv=2) for X in (rows.text, rows)
    )
    assert linked.mean() > plain.mean() + 0.1
    with pytest.raises(InputError, match="need authors and references too"):
        TextClassifier().fit(rows, rows.label).predict(rows.text)


def test_pipeline_grid_search_and_pickle():
    pipeline = make_pipeline(FunctionTransformer(list), TextClassifier())
    grid = {"textclassifier__voters": [["bayes"], None]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss", error_score="raise")
    search.fit(TEXTS, LABELS, textclassifier__sample_weight=np.ones(300))
    copy = pickle.loads(pickle.dumps(search))
    assert (copy.predict_proba(TEXTS) == search.predict_proba(TEXTS)).all()
    assert np.mean(copy.predict(TEXTS) == LABELS) > 0.9


@pytest.mark.parametrize(
    "labels", [[3, 10], [False, True], [1.0, 2.0], np.array([["NA"], ["na"]])], ids=str
)
def test_labels_come_back_as_they_were_given(tmp_path, labels):
    TextClassifier().fit(["x a", "y b", "x c", "y d"], np.r_[labels, labels]).save(tmp_path / "m")
    predicted = load_model(tmp_path / "m").predict(["x", "y"]).tolist()
    assert repr(predicted) == repr(np.ravel(labels).tolist())


def test_a_text_gets_the_same_answer_alone_and_in_any_container(model):
    alone = model.predict_proba([TEXTS[7]])[0]
    for texts in (TEXTS, np.array(TEXTS), np.array(TEXTS)[:, None], pd.Series(TEXTS), iter(TEXTS)):
        assert (model.predict_proba(texts)[7] == alone).all()
    assert model.predict([]).shape == (0,)


def test_a_text_without_evidence_gets_the_priors():
    model = TextClassifier().fit(TEXTS + TEXTS[:1], [*LABELS[:100], *["a"] * 201])
    priors = pd.Series([*LABELS[:100], *["a"] * 201]).value_counts(normalize=True).sort_index()
    np.testing.assert_allclose(model.predict_proba(["", "天气很好", None, np.nan]), [priors] * 4)


def test_explain(model):
    explanation = model.explain("b1 b2 b3 unheard")
    assert set(explanation) == {"b1", "b2", "b3"}
    assert list(explanation.values()) == sorted(explanation.values(), reverse=True)
    assert model.explain("") == {}


def test_weights_of_zero_leave_texts_out_and_small_ones_give_way(model):
    contrary = [{"a": "b", "b": "a"}.get(label, label) for label in LABELS]
    texts, labels = TEXTS * 3, LABELS + contrary * 2
    without = TextClassifier().fit(texts, labels, np.repeat([5, 0, 0], 300))
    assert (without.predict_proba(TEXTS) == model.predict_proba(TEXTS)).all()
    assert (
        TextClassifier().fit(texts, labels, np.repeat([20, 1, 1], 300)).score(TEXTS, LABELS) > 0.95
    )
    assert TextClassifier().fit(texts, labels).score(TEXTS, LABELS) < 0.7


@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 10}])
def test_class_weights_raise_a_rare_classs_recall(class_weight):
    texts, labels = messages(0, 2000, ["common"] * 9 + ["rare"], hint=0.07)
    usual, weighted = (
        recall_score(
            labels[1000:],
            TextClassifier(class_weight=choice)
            .fit(texts[:1000], labels[:1000])
            .predict(texts[1000:]),
            pos_label="rare",
        )
        for choice in (None, class_weight)
    )
    assert weighted > usual + 0.1


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ("one text", ["a"], "not one text"),
        (np.eye(2), ["a", "b"], "use CredenceClassifier"),
        (pd.DataFrame({"Text": ["x", "y"]}), ["a", "b"], "no column 'text'. Did you mean 'Text'"),
        (["x", "y"], ["a", None], "missing labels .* row 2"),
        (["x", "y"], ["a"], "2 texts and 1 labels"),
        (["x", "y"], ["a", 1], "mix text and numbers"),
        (["x", "y"], ["a", "a"], "two classes"),
        (["x", "y"], [["a"], ["a", None]], "missing labels .* row 2"),
        (["", "..."], ["a", "b"], "any term"),
        ({"text": ["x", "y"], "group": [1, 1]}, ["a", "b"], "share one `group`"),
        ({"text": ["x", "y"], "year": [2000, "soon"]}, ["a", "b"], "row 2: the column 'year'"),
    ],
    ids=range(11),
)
def test_bad_input_gets_a_message(texts, labels, message):
    with pytest.raises(InputError, match=message):
        TextClassifier().fit(texts, labels)


def test_before_fitting():
    with pytest.raises(NotFittedError):
        TextClassifier().predict(["x"])
