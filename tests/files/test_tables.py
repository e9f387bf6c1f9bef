import gzip
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from pipelinelib.errors import InputError
from tests.corpus.reading import contents, read
from tests.files.making import text_file
from tests.samples import write_table

ROWS = [
    {"id": "007", "label": "NA", "text": 'café, "crème"; 5 €'},
    {"id": "7", "label": "None", "text": "two\nlines"},
    {"id": "8", "label": "null", "text": "C R"},
    {"id": "9", "label": "", "text": "what is this"},
]
EXPECTED = [
    ("007", "NA", {"café": 1, "crème": 1, "5": 1}),
    ("7", "None", {"two": 1, "lines": 1}),
    ("8", "null", {"c": 1, "r": 1}),
    ("9", None, {"what": 1, "is": 1, "this": 1}),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_separators_and_encodings(tmp_path, delimiter, encoding):
    assert (
        contents(write_table(tmp_path / "a.csv", ROWS, delimiter=delimiter, encoding=encoding))
        == EXPECTED
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "My text export, 2024\n\n" + text,
        lambda text: "sep=,\n" + text,
        lambda text: text.replace("id,label,text", " ID , Label,TEXT "),
        lambda text: text.replace("\r\n", "\r\n,,\r\n\r\n"),
        lambda text: text.replace("\r\n", ",,\r"),
        lambda text: text.replace("\r\n8,", "\r\nid,label,text\r\n8,"),
        lambda text: text.rstrip(),
    ],
)
def test_as_people_save_it(tmp_path, change):
    clean = write_table(tmp_path / "clean.csv", ROWS).read_bytes().decode()
    assert contents(text_file(tmp_path, change(clean))) == EXPECTED


def test_the_first_accent_may_come_late(tmp_path):
    rows = [{"label": "a", "text": "plain " * 400}] * 1000 + [{"label": "été", "text": "café"}]
    assert contents(write_table(tmp_path / "a.csv", rows, encoding="cp1252"))[-1] == (
        "1001",
        "été",
        {"café": 1},
    )


def test_a_stray_byte_names_its_line(tmp_path):
    (tmp_path / "a.csv").write_bytes("\ufefflabel,text\na,é\n".encode() + "b,é\n".encode("cp1252"))
    with pytest.raises(InputError, match="line 3, is not in utf-8"):
        read(tmp_path / "a.csv", encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_a_file_longer_than_the_sample(tmp_path, encoding):
    rows = [{"label": "é", "text": "crème brûlée " * 2001}] * 60
    found = contents(write_table(tmp_path / "a.csv", rows, encoding=encoding))
    assert found[-1] == ("60", "é", {"crème": 2001, "brûlée": 2001})


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1251", "привет как ваши дела сегодня"), ("cp932", "今日は天気がいいですね")],
)
def test_other_legacy_encodings(tmp_path, encoding, text):
    path = write_table(tmp_path / "a.csv", [{"label": text, "text": text}], encoding=encoding)
    assert contents(path)[0][1] == text


def test_other_kinds_of_table(tmp_path):
    pd.DataFrame(ROWS).to_parquet(tmp_path / "a.parquet")
    text_file(tmp_path, "\n\n".join(map(json.dumps, ROWS)), "a.jsonl")
    text_file(tmp_path, json.dumps(ROWS, indent=1), "a.json")
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Data")
    for row in (["A title"], [], list(ROWS[0]), *(list(r.values()) for r in ROWS)):
        sheet.append([7 if cell == "7" else cell for cell in row])
    book.save(tmp_path / "a.xlsx")
    data = write_table(tmp_path / "a.tsv", ROWS, delimiter="\t").read_bytes()
    (tmp_path / "a.tsv.gz").write_bytes(gzip.compress(data))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a/README.txt", "about")
        archive.writestr("a/a.tsv", data)
    for name in ("a.parquet", "a.jsonl", "a.json", "a.xlsx", "a.tsv", "a.tsv.gz", "a.zip"):
        assert contents(tmp_path / name) == EXPECTED, name
    book.copy_worksheet(sheet)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="Choose one with `sheet`"):
        read(tmp_path / "a.xlsx")
    assert contents(tmp_path / "a.xlsx", sheet="Data") == EXPECTED


def test_tab_separated_text_may_start_with_a_quotation_mark(tmp_path):
    path = text_file(tmp_path, 'label\ttext\na\t"Go" he said\nb\tno\n', "a.tsv")
    assert [terms for *_, terms in contents(path)] == [{"go": 1, "he": 1, "said": 1}, {"no": 1}]


@pytest.mark.parametrize(
    "inside", ["\r\n", "\x85", "\u2028", "\f", "\0", " x" * 1_000_000], ids=range(6)
)
def test_one_cell_is_one_document(tmp_path, inside):
    rows = [
        {"label": "a", "text": f"first{inside} last"},
        {"label": "b", "text": "other words " * 50},
    ]
    text_file(tmp_path, "\n".join(json.dumps(row, ensure_ascii=False) for row in rows), "a.jsonl")
    for path in (write_table(tmp_path / "a.csv", rows), tmp_path / "a.jsonl"):
        found = contents(path)
        assert len(found) == 2 and found[0][2].keys() >= {"first", "last"}


def test_a_blank_id_takes_no_other_documents_id(tmp_path):
    found = contents(text_file(tmp_path, "id,label,text\n,a,x\n1,b,y\n"))
    assert [name for name, *_ in found] == ["#1", "1"]


def test_links_and_years_from_columns(tmp_path):
    text = "id,label,text,by,cites,when\nx,a,t,Ann ; BO,y;outside,2015-03-01\ny,b,t,Bo,,1999.0\n"
    rows = read(
        text_file(tmp_path, text), authors="by", references="cites", year="when"
    ).documents.rows
    assert list(rows.authors) == [["ann", "bo"], ["bo"]]
    assert (list(rows.references), list(rows.cited_by)) == ([["y", "outside"], []], [[], ["x"]])
    assert list(rows.year) == [2015, 1999]


def test_a_prolific_author_is_reported(tmp_path):
    found = read(
        text_file(
            tmp_path, "label,text,by\n" + "a,t,Anonymous;Ann\n" * 2 + "a,t,Anonymous\n" * 999
        ),
        authors="by",
    )
    assert found.documents.rows.authors[0] == ["ann"]
    assert "Ignored the author 'anonymous', who has over 1,000 documents." in found.notes


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.csv",
            'id,label,text\n1,a,"x\ny"\n2,a,x\n1,b,y\n',
            "id '1' .* a.csv, line 2 and a.csv, line 5",
        ),
        (
            "a.csv",
            "labels;text\na;x\n",
            "a.csv, line 1: there is no column 'label'. Did you mean 'labels'",
        ),
        ("a.csv", "label,text,Text,text\na,x,y,z\n", "2 columns are named 'text'"),
        ("a.csv", "label,text\na,x\nb,one, two\n", "line 3: the row has 3 cells and the header 2"),
        ("a.csv", "label,text\na,one\ntwo\n", "line 3: the row has 1 cells"),
        ("a.csv", 'label,text\na,"open\nb,x\n', "line 2: a quoted cell is not closed"),
        ("a.csv", "label,text\n", "holds no documents"),
        ("a.csv", "", "no column 'text'"),
        ("a.csv", "label,text\n,x\n", "no document with exactly one label"),
        ("a.csv", "label,text\na,...\n", "no document has any term"),
        ("a.jsonl", '{"label": "a", "text": "x"}\n{"label": \n', "a.jsonl, line 2: not JSON"),
        ("a.jsonl", '{"label": "a", "body": "x"}\n', "no column 'text'"),
        ("a.xlsx", "not a workbook", "cannot be read as a workbook"),
        ("a.parquet", "not parquet", "cannot be read as Parquet"),
        ("a.zip", "not a zip", "damaged"),
        ("a.what", "x", "Set `format`"),
    ],
)
def test_refusal_names_the_place_and_the_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text_file(tmp_path, text, name))
