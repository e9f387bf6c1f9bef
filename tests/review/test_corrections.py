import numpy as np
import pandas as pd
import pytest

from pipelinelib import TextClassifier, find_suspects, load_model, next_to_label
from pipelinelib.classifier.voters import VOTERS
from pipelinelib.errors import InputError
from pipelinelib.files.spreadsheet import read_csv
from tests.classifier.spy import Spy
from tests.cli.running import credence
from tests.samples import counts, flipped, messages, read_table, tagged, write_table

CLASSES = ("billing", "=login", "shipping")
TEXTS, TRUTH = messages(0, 300, CLASSES, hint=0.4)
GIVEN = [CLASSES[(CLASSES.index(label) + (row < 12)) % 3] for row, label in enumerate(TRUTH)]
ROWS = [{"text": text, "label": label} for text, label in zip(TEXTS, GIVEN, strict=True)]
READERS = {
    "csv": lambda path: pd.read_csv(path, dtype=object),
    "xlsx": lambda path: pd.read_excel(path, dtype=object, engine="openpyxl"),
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "a.csv", ROWS)
    return tmp_path


def fill_in(path, answers):
    """`answers` are under the documents' ids."""
    write_table(path, [row | {"corrected": answers.get(row["id"], "")} for row in read_table(path)])


def class_sizes(path="m"):
    model = load_model(path).model_
    return dict(zip(model.classes, model.class_sizes, strict=True))


@pytest.mark.parametrize("ending", READERS)
def test_a_sheet_comes_back_in_each_format_and_the_source_is_untouched(folder, ending, capsys):
    source = (folder / "a.csv").read_bytes()
    credence("suspects", "a.csv", "-o", f"s.{ending}")
    sheet = READERS[ending](f"s.{ending}")
    assert sheet["corrected"].fillna("").eq("").all()
    sheet["corrected"] = [TRUTH[int(n) - 1].upper() if int(n) <= 15 else None for n in sheet["id"]]
    if ending == "xlsx":  # openpyxl would write formulas
        sheet = sheet.replace("=LOGIN", " =LOGIN").drop(columns=["label", "suggested"])
    write = getattr(sheet, "to_" + {"xlsx": "excel", "jsonl": "json"}.get(ending, ending))
    write(f"s.{ending}", **{"orient": "records", "lines": True} if ending == "jsonl" else {})
    credence("train", "a.csv", "--corrections", f"s.{ending}", "-o", "m")
    assert "15 corrections: 12 changed, 3 confirmed" in capsys.readouterr().out
    assert class_sizes() == dict.fromkeys(CLASSES, 100)
    assert (folder / "a.csv").read_bytes() == source
    with pytest.raises(SystemExit, match="has corrections in it, which would be lost"):
        credence("suspects", "a.csv", "-o", f"s.{ending}")


def test_a_checked_row_is_never_flagged_again_and_the_later_round_counts(folder):
    credence("suspects", "a.csv", "-o", "1.csv")
    flagged = {
        row["id"]: row["label"] for row in read_table(folder / "1.csv") if row["review"] == "yes"
    }
    assert len(flagged) >= 6
    fill_in(folder / "1.csv", flagged)
    credence("suspects", "a.csv", "--corrections", "1.csv", "-o", "2.csv")
    again = read_table(folder / "2.csv")[-len(flagged) :]
    assert {(row["id"], row["credibility"], row["review"]) for row in again} == {
        (name, "1", "no") for name in flagged
    }
    fill_in(folder / "2.csv", {str(row + 1): TRUTH[row] for row in range(12)})
    credence("train", "--corrections", "1.csv", "2.csv", "a.csv", "-o", "m")
    assert class_sizes() == dict.fromkeys(CLASSES, 100)


def test_training_keeps_checked_rows_however_wrong_they_look():
    X, y = counts(4, 600, 300, 4, 0.1)
    texts = [" ".join(f"w{term}" for term in np.repeat(range(300), row.astype(int))) for row in X]
    labels, _ = flipped(y, 0.1)
    sheet = find_suspects(texts, labels)
    sheet["corrected"] = sheet["label"]
    sizes = []
    for corrections in (None, sheet):
        spy = Spy()
        TextClassifier(voters=[*VOTERS, spy], n_jobs=1).fit(texts, labels, corrections=corrections)
        sizes.append(spy.sizes[-1])
    assert sizes[0] < 590 and sizes[1] == 600


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[1:], "the document '3', from a.csv, line 4, has changed, moved or gone"),
        ([*ROWS[:2], ROWS[2] | {"text": "rewritten"}, *ROWS[3:]], "has changed, moved or gone"),
        (
            [*ROWS[:2], ROWS[2] | {"label": "other"}, *ROWS[3:]],
            "label of a.csv, line 4 has changed",
        ),
    ],
    ids=["shifted", "rewritten", "relabelled"],
)
def test_a_correction_to_a_changed_row_is_refused(folder, rows, message):
    credence("suspects", "a.csv", "-o", "s.csv")
    fill_in(folder / "s.csv", {"3": TRUTH[2]})
    write_table(folder / "a.csv", rows)
    with pytest.raises(SystemExit, match=rf"s.csv, line \d+: .*{message}"):
        credence("train", "a.csv", "--corrections", "s.csv", "-o", "m")
    assert not (folder / "m").exists()
    write_table(folder / "a.csv", [*ROWS[:2], ROWS[2] | {"label": TRUTH[2]}, *ROWS[3:], ROWS[20]])
    credence("train", "a.csv", "--corrections", "s.csv", "-o", "m")


@pytest.mark.parametrize(
    ("typed", "message"),
    [("biling", "Did you mean 'billing'"), ("OK", "To confirm"), ("billing, shipping", "2 labels")],
)
def test_a_slip_in_corrected_makes_no_class(typed, message):
    sheet = find_suspects(TEXTS[:60], TRUTH[:60])
    sheet.loc[0, "corrected"] = typed
    with pytest.raises(InputError, match=message):
        TextClassifier().fit(TEXTS[:60], TRUTH[:60], corrections=sheet)
    sheet.loc[0, "corrected"] = "refunds"
    assert "refunds" in TextClassifier().fit(TEXTS[:60], TRUTH[:60], corrections=sheet).classes_


def test_taking_every_suggestion_raises_no_promise():
    texts, labels = messages(1, 1000, (3, 7), hint=0.1)
    sheet = find_suspects(texts, labels)[:120]
    sheet["corrected"] = sheet["suggested"]
    before = TextClassifier().fit(texts, labels)
    after = TextClassifier().fit(texts, labels, corrections=sheet)
    assert after.classes_.tolist() == [3, 7]
    assert after.model_.held_out_accuracy == before.model_.held_out_accuracy
    assert "120 corrections took Credence's own suggestion" in " ".join(after.expectation_)
    assert after.score(np.array(texts)[sheet.index], sheet["suggested"]) > 0.9
    assert before.score(np.array(texts)[sheet.index], sheet["suggested"]) < 0.5


def test_a_real_check_of_the_suspects_lets_answers_be_accepted():
    texts, truth = messages(2, 1500, (0, 1), hint=0.25)
    labels, _ = flipped(np.array(truth), 0.1)
    sheet = find_suspects(texts, labels)[:350]
    sheet["corrected"] = np.array(truth)[sheet.index]
    new_texts, new_truth = messages(3, 2000, (0, 1), hint=0.25)
    before = TextClassifier().fit(texts, labels).decide(new_texts, 0.95)
    after = TextClassifier().fit(texts, labels, corrections=sheet).decide(new_texts, 0.95)
    accepted = after["decision"] == "accept"
    assert "accept" not in set(before["decision"]) and accepted.mean() > 0.5
    assert (after["label"] == new_truth)[accepted].mean() > 0.95


@pytest.mark.parametrize("pool", ["a.csv", "pool.csv"])
def test_rows_from_next_are_labelled_in_place_or_added(folder, pool, capsys):
    blanks = [{"text": text, "label": ""} for text in TEXTS[100:]]
    known = [
        {"text": text, "label": label} for text, label in zip(TEXTS, TRUTH[:100], strict=False)
    ]
    write_table(folder / "a.csv", known + blanks * (pool == "a.csv"))
    write_table(folder / "pool.csv", blanks)
    credence("train", "a.csv", "-o", "m")
    credence("next", "m", pool, "-n", 20, "-o", "n.csv")
    picked = {row["id"]: TEXTS.index(row["text"]) for row in read_csv(folder / "n.csv")}
    assert min(picked.values()) >= 100
    fill_in(folder / "n.csv", {name: TRUTH[row] for name, row in picked.items()})
    credence("next", "m", pool, "-o", "n2.csv", "--corrections", "n.csv")
    assert not picked.keys() & {row["id"] for row in read_table(folder / "n2.csv")}
    credence("train", "a.csv", "--corrections", "n.csv", "-o", "m")
    assert "100 held-out predictions" in capsys.readouterr().out.split("Applied")[1]
    expected = pd.Series(TRUTH)[[*range(100), *picked.values()]].value_counts().to_dict()
    assert class_sizes() == expected
    credence("suspects", "a.csv", "--corrections", "n.csv", "-o", "s.csv", "--keep")
    assert len(read_table(folder / "s.csv")) == 120
    if pool == "a.csv":
        write_table(folder / "a.csv", known + blanks[1:])
        with pytest.raises(SystemExit, match="has changed, moved or gone"):
            credence("train", "a.csv", "--corrections", "n.csv", "-o", "m")


def test_the_loop_with_several_labels_and_an_encoder(encoder):
    texts, lists = tagged(0, 260, bare=True)
    model = TextClassifier(encoder=True).fit(texts[:200], lists[:200])
    picked = next_to_label(model, texts, 10)
    assert picked.index.min() >= 200
    picked["corrected"] = [lists[row] for row in picked.index]
    sheet = find_suspects(texts[:200], lists[:200], encoder=True, corrections=picked)
    sheet.loc[[0, 1], "corrected"] = ["Art, dance", "[]"]
    model.fit(texts[:200], lists[:200], corrections=[picked, sheet])
    expected = [["art", "dance"], *lists[2:200], *picked["corrected"]]
    assert (
        model.model_.class_sizes == np.unique(np.hstack(expected), return_counts=True)[1].tolist()
    )


def test_a_new_class_may_hold_an_html_entity(folder):
    credence("suspects", "a.csv", "-o", "s.csv")
    fill_in(folder / "s.csv", {"1": "Research &amp; design"})
    credence("train", "a.csv", "-o", "m", "--corrections", "s.csv")
    assert class_sizes()["Research &amp; design"] == 1
