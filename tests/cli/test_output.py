import csv
import datetime
import io
import json

import openpyxl
import pandas as pd
import pytest

from pipelinelib import TextClassifier
from pipelinelib.files import xlsx
from tests.cli.running import credence
from tests.samples import AWKWARD, messages, read_table, write_table

OWN = [
    "id",
    "label",
    "confidence",
    "runner_up",
    "runner_up_confidence",
    "terms",
    "familiarity",
    "decision",
]
NOTES = [*AWKWARD, "007", "1e5", "http://a.b", "<r><t>x</t></r>", "{=A1}", "نص عربي", "a\nb"]
TEXTS, LABELS = messages(0, 60, ("=yes", "007"), hint=0.5)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TextClassifier().fit(TEXTS, LABELS).save("m")
    rows = [
        {"Note": note, "text": text, "label": "old"}
        for note, text in zip(NOTES, TEXTS, strict=False)
    ]
    write_table(tmp_path / "a.csv", rows)
    return tmp_path


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "jsonl"])
def test_each_format_has_text_as_text_and_numbers_as_numbers(folder, ending):
    credence("predict", "m", "a.csv", "--keep", "-o", f"o.{ending}")
    if ending == "xlsx":
        sheet = openpyxl.load_workbook("o.xlsx").active
        assert {cell.data_type for row in sheet for cell in row} <= {"s", "n"}
        assert not any(cell.hyperlink for row in sheet for cell in row)
        header, *rows = sheet.values
        table = pd.DataFrame(rows, columns=header)
    elif ending == "parquet":
        table = pd.read_parquet("o.parquet")
    else:
        table = pd.DataFrame(map(json.loads, (folder / "o.jsonl").open(encoding="utf-8")))
    assert list(table) == [*OWN, "Note", "text", "input_label"]
    assert table["Note"].tolist() == NOTES
    assert table["label"].tolist() == LABELS[: len(NOTES)]
    assert table["confidence"].between(0.5, 1).all()


def test_standard_output_has_the_table_alone(folder, capsys):
    credence("predict", "m", "a.csv", "-o", "-", "--keep", "note", "2")
    said = capsys.readouterr()
    rows = list(csv.DictReader(io.StringIO(said.out)))
    assert list(rows[0]) == [*OWN, "Note", "text"]
    assert [row["text"].lstrip("'") for row in rows] == TEXTS[: len(NOTES)]
    assert rows[3]["Note"] == "'=1+1"
    assert "Read 13 documents" in said.err
    assert not (folder / "-").exists()


def test_kept_cells_keep_their_types_even_if_late_rows_differ(folder):
    rows = [{"text": "x", "n": 2**60, "mixed": 1, "tags": ["a"], "day": None} for _ in range(6000)]
    rows[-1] |= {"mixed": "one", "late": {"k": 1.5}}
    (folder / "b.jsonl").write_text("\n".join(map(json.dumps, rows)))
    credence("predict", "m", "b.jsonl", "--keep", "-o", "o.parquet")
    last = pd.read_parquet("o.parquet").iloc[-1]
    assert (last["n"], last["mixed"], list(last["tags"]), last["late"]) == (
        2**60,
        "one",
        ["a"],
        {"k": 1.5},
    )
    credence("predict", "m", "b.jsonl", "--keep", "n", "late.k", "tags", "-o", "o.csv")
    assert list(read_table(folder / "o.csv")[-1].values())[-3:] == [str(2**60), "1.5", '["a"]']

    day = datetime.datetime(2020, 2, 3, 4, 5)
    pd.DataFrame({"text": ["x", "y"], "day": [day, None], "price": [1.25, None]}).to_excel("c.xlsx")
    credence("predict", "m", "c.xlsx", "--keep", "-o", "o.xlsx")
    assert list(openpyxl.load_workbook("o.xlsx").active.values)[1][-2:] == (day, 1.25)
    credence("predict", "m", "c.xlsx", "--keep", "-o", "o.parquet")
    assert pd.read_parquet("o.parquet")["price"].dtype == float


def test_a_workbook_of_suspects_offers_the_classes(folder):
    rows = [
        {"text": t, "label": y, "n": f"n{n}"}
        for n, (t, y) in enumerate(zip(TEXTS, LABELS, strict=True), 1)
    ]
    credence("suspects", write_table(folder / "b.csv", rows), "--keep", "n", "-o", "s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    header, *rows = book.active.values
    assert all(row[-1] == f"n{row[0]}" for row in rows)
    (rule,) = book.active.data_validations.dataValidation
    letter = openpyxl.utils.get_column_letter(header.index("corrected") + 1)
    assert (str(rule.sqref), rule.formula1) == (f"{letter}2:{letter}61", "classes!$A$1:$A$2")
    assert list(book["classes"].values) == [("007",), ("=yes",)]


def test_what_cannot_be_written_is_said(folder, monkeypatch, capsys):
    with pytest.raises(SystemExit, match=r"no column 'nota' to keep. Did you mean 'Note'"):
        credence("predict", "m", "a.csv", "--keep", "nota", "-o", "o.csv")
    with pytest.raises(SystemExit, match=r"cannot be written as .xls"):
        credence("predict", "m", "a.csv", "-o", "o.xls")
    write_table(folder / "long.csv", [{"text": "w1 " * 20_000}])
    credence("predict", "m", "long.csv", "--keep", "-o", "o.xlsx")
    assert "Cut 1 cell to Excel's limit" in capsys.readouterr().out
    monkeypatch.setattr(xlsx, "MOST_ROWS", 5)
    with pytest.raises(SystemExit, match="holds 5 rows"):
        credence("predict", "m", "a.csv", "-o", "big.xlsx")
    assert not list(folder.glob("*big.xlsx*"))
