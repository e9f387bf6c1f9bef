"""The rows of Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from pipelinelib.errors import InputError
from pipelinelib.files.archives import check_zip
from pipelinelib.files.cells import as_text
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.grids import grid_cells
from pipelinelib.files.header import HEADER_SEARCH, named_header
from pipelinelib.files.member import Member
from pipelinelib.files.request import Request

ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, as row and column


def workbook_cells(member: Member, request: Request, columns: Columns) -> Iterator[Cells]:
    data = io.BytesIO(member.read())
    if zipfile.is_zipfile(data):
        check_zip(zipfile.ZipFile(data), member.place)
    data.seek(0)
    is_ods = member.suffix == ".ods"
    try:
        book = CalamineWorkbook.from_filelike(data)
        sheet = choose_sheet(book, member, request, columns)
        rows = sheet.to_python(skip_empty_area=False)
        merges = ods_merges(data, sheet.name) if is_ods else sheet.merged_cell_ranges
        fill_merged(rows, merges)
    except (CalamineError, ElementTree.ParseError) as error:
        raise InputError(f"{member.place} cannot be read as a workbook: {error}") from None
    place = f"{member.place}, sheet {sheet.name}"
    numbered = ((f"{place}, row {number}", cells) for number, cells in enumerate(rows, 1))
    return grid_cells(numbered, place, request, columns)


def choose_sheet(book: CalamineWorkbook, member: Member, request: Request, columns: Columns) -> Any:
    """The sheet that is asked for, or else the visible one that best names the columns."""
    asked = request.options.sheet
    if asked not in (None, *book.sheet_names):
        raise InputError(f"{member.place} has the sheets {book.sheet_names}, not {asked!r}.")
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = {}
    unreadable = {}
    for name in [asked] if asked else visible or book.sheet_names:
        try:
            sheets[name] = book.get_sheet_by_name(name, load_merged_cells=member.suffix != ".ods")
        except CalamineError as error:  # one stray cell can make a sheet too large to hold
            unreadable[f"{member.place}, sheet {name}"] = error
    fits = {name: sheet_fit(sheet, columns) for name, sheet in sheets.items()}
    best = max(fits.values(), default=0)
    for place, cause in unreadable.items():
        if not best:
            raise InputError(
                f"{place} cannot be read ({cause}). Look for a stray cell far from the table."
            )
        request.remarks.add("Skipped, as it cannot be read", place)
    rivals = [name for name, fit in fits.items() if fit == best]
    if not rivals:
        raise InputError(f"{member.place} has no sheets.")
    if best and len(rivals) > 1:
        raise InputError(f"{member.place}: the sheets {rivals} all fit. Choose one with `sheet`.")
    return sheets[rivals[0] if best else max(sheets, key=lambda name: sheets[name].height)]


def sheet_fit(sheet: Any, columns: Columns) -> int:
    top = [list(map(as_text, row)) for row in sheet.to_python(nrows=HEADER_SEARCH)]
    return int(bool(top)) if columns.are_numbered else named_header(top, columns)[0]


def fill_merged(rows: list[list[Any]], merges: list[Merge]) -> None:
    """A label that is merged down a column belongs to each of its rows."""
    for (top, left), (bottom, right) in merges:
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            row[left : left + 1] = rows[top][left : left + 1]


def ods_merges(data: io.BytesIO, sheet: str) -> list[Merge]:
    """calamine reports merged cells for Excel's formats only."""
    content = zipfile.ZipFile(data).read("content.xml")
    if b"number-rows-spanned" not in content:
        return []

    def number(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{ODS}number-{what}", 1))

    tables = ElementTree.fromstring(content).iter(f"{ODS}table")
    table = next(table for table in tables if table.get(f"{ODS}name") == sheet)
    merges = []
    top = 0
    for row in table.iter(f"{ODS}table-row"):
        left = 0
        for cell in row:
            bottom = top + number(cell, "rows-spanned") - 1
            if bottom > top:
                merges.append(((top, left), (bottom, left + number(cell, "columns-spanned") - 1)))
            left += number(cell, "columns-repeated")
        top += number(row, "rows-repeated")
    return merges
