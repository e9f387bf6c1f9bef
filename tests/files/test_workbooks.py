import openpyxl
import pytest

from pipelinelib.errors import InputError
from tests.corpus.reading import read, texts
from tests.files.making import write_ods


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book


def test_a_label_merged_over_rows(tmp_path):
    rows = [[None] * 4] * 3 + [
        [None, None, *row] for row in (("label", "text"), "ax", (None, "y"), "bz")
    ]
    book = workbook(rows)
    book.active.merge_cells("C5:C6")
    book.save(tmp_path / "a.xlsx")
    write_ods(tmp_path / "a.ods", rows, spans={(4, 2): 2})
    for name in ("a.xlsx", "a.ods"):
        assert list(read(tmp_path / name).documents.labels) == ["a", "a", "b"]


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = workbook([["label", "text"], ["a", "old"]], [["label", "text"], ["a", "new"]])
    book.worksheets[0].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == ["new"]
    assert texts(tmp_path / "a.xlsx", sheet=book.sheetnames[0]) == ["old"]


def test_a_far_stray_cell(tmp_path):
    book = workbook([["notes"]], [["label", "text"], ["a", "x"]])
    book.worksheets[0]["XFD1048576"] = "oops"
    book.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == ["x"]
    book.worksheets[1]["XFD1048576"] = "oops"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="stray cell"):
        read(tmp_path / "a.xlsx")


def test_a_sheet_without_a_header(tmp_path):
    workbook([[2, "x"], [1, "y"]], []).save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx", text=2, label=1) == ["x", "y"]
