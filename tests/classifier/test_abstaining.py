import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from pipelinelib import TextClassifier, load_model
from pipelinelib.errors import InputError
from tests.cli.running import credence
from tests.samples import messages, read_table, tagged, write_table
from tests.studies import ROOT

CLASSES = ("a", "b", "c")
TEXTS, LABELS = messages(1, 4000, CLASSES)


@pytest.fixture(scope="module")
def model():
    return TextClassifier().fit(*messages(0, 2000, CLASSES))


@pytest.mark.parametrize("target", [0.9, 0.97])
def test_what_is_accepted_has_the_accuracy_that_was_asked_for(model, target):
    table = model.decide(TEXTS, min_accuracy=target)
    is_right = table["label"] == LABELS
    accepted = table["decision"] == "accept"
    assert is_right.mean() < 0.85
    assert is_right[accepted].mean() >= target - 0.005  # the test's own standard error
    assert accepted.mean() > 0.5
    assert (
        table["confidence"][accepted].min()
        >= table["confidence"][table["decision"] == "review"].max()
    )


def test_a_few_documents_support_no_high_accuracy(tmp_path, capsys):
    texts, labels = messages(0, 40, hint=0.9)
    model = TextClassifier().fit(texts, labels)
    assert model.model_.held_out_accuracy > 0.95
    model.save(tmp_path / "m")
    path = write_table(tmp_path / "a.csv", [{"text": text} for text in texts])
    credence("predict", tmp_path / "m", path, "--min-accuracy", 0.97, "-o", tmp_path / "o.csv")
    assert "support an accuracy of at most 0.8" in capsys.readouterr().out
    assert "accept" not in {row["decision"] for row in read_table(tmp_path / "o.csv")}
    with pytest.raises(InputError, match="between 0 and 1"):
        model.decide(texts, min_accuracy=97)


def test_familiarity_is_a_share_and_marks_what_fits_no_class(model):
    familiarity = model.familiarity(TEXTS)
    assert np.quantile(familiarity, [0.25, 0.5, 0.75]) == pytest.approx([0.25, 0.5, 0.75], abs=0.1)
    table = model.decide([*TEXTS[:500], "привет", ""])
    assert set(table["decision"][:500]) == {"accept", "unknown"}
    assert (table["decision"] == "unknown").tolist() == [*(familiarity[:500] < 0.05), True, True]


def test_several_labels_are_accepted_as_whole_sets():
    def with_a_doubtful_tag(seed):
        texts, lists = tagged(seed, 1500)
        texts[::3] = [f"{text} maybe" for text in texts[::3]]
        lists[::6] = [[*own, "extra"] for own in lists[::6]]
        return texts, lists

    model = TextClassifier().fit(*with_a_doubtful_tag(0))
    texts, lists = with_a_doubtful_tag(1)
    is_right = np.array(
        [own == given for own, given in zip(lists, model.predict(texts), strict=True)]
    )
    accepted = model.decide(texts, min_accuracy=0.88)["decision"] == "accept"
    assert is_right.mean() < 0.88 <= is_right[accepted].mean()
    assert accepted.mean() > 0.2


def test_a_model_of_the_first_release_says_what_it_cannot_do():
    old = load_model(ROOT / "tests/classifier/version1.model")
    rows = pd.DataFrame(
        {"id": ["x"], "text": ["c0w1"], "authors": "", "references": "", "year": 2001}
    )
    assert old.decide(rows)["familiarity"].isna().all()
    with pytest.raises(InputError, match="Train it again"):
        old.decide(rows, min_accuracy=0.9)


def test_queries_that_fit_no_intent(data):
    def task(name):
        return pd.read_csv(data / f"collections/tasks/{name}.csv.gz", keep_default_na=False)

    clinc, banking = (
        TextClassifier().fit(rows["text"], rows["label"])
        for rows in map(task, ("clinc-train", "banking-train"))
    )
    usual, strange = (clinc.familiarity(task(name)["text"]) for name in ("clinc-test", "clinc-oos"))
    assert roc_auc_score(np.r_[usual >= 0, strange < 0], np.r_[usual, strange]) > 0.95
    assert banking.decide(["can you auto-pilot the car"])["decision"][0] == "unknown"
