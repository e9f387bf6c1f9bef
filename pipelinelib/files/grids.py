"""Rows of delimited text and of workbooks, from the header down."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from pipelinelib.errors import InputError
from pipelinelib.files.archives import check_zip
from pipelinelib.files.decode import lines
from pipelinelib.files.limits import MAX_DOCUMENT_BYTES
from pipelinelib.files.member import Member
from pipelinelib.files.request import Request

Row = tuple[str, Sequence[Any]]  # its place, and its cells
Fit = Callable[[Sequence[Any]], int]  # how many wanted columns a row names

HEADER_SEARCH = 50
SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"

csv.field_size_limit(MAX_DOCUMENT_BYTES)


def best_header(rows: Iterable[Sequence[Any]], fit: Fit) -> tuple[tuple[int, int], int]:
    """How well the likeliest header among the first rows fits, and its position."""
    merits = [
        (named, 0 if named else sum(cell != "" for cell in row))
        for row in islice(rows, HEADER_SEARCH)
        for named in [fit(row)]
    ]
    return (max(merits), merits.index(max(merits))) if merits else ((0, 0), 0)


def delimited_rows(member: Member, request: Request, fit: Fit) -> Iterator[Row]:
    """The separator is the one under which a line names the wanted columns."""
    top = list(islice(lines(member, request), HEADER_SEARCH))
    tried = {separator: best_header(_each_alone(top, separator), fit) for separator in SEPARATORS}
    separator = max(tried, key=lambda separator: tried[separator][0])
    skipped = tried[separator][1]
    if top and separator not in top[skipped]:
        separator = NO_SEPARATOR

    def rows(quoting: Any) -> Iterator[Row]:
        body = islice(lines(member, request), skipped, None)
        reader = csv.reader(
            body, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
        )
        start = skipped + 1
        try:
            for cells in reader:
                yield f"{member.place}, line {start}", cells
                start = skipped + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{member.place}, line {start}: a quoted cell is not closed properly ({error}). "
                'A quotation mark inside a quoted cell is written "".'
            ) from None

    if separator in ("\t", NO_SEPARATOR):
        # Spreadsheets quote such files, and most programs do not.
        try:
            for _ in rows(csv.QUOTE_MINIMAL):
                pass
        except InputError:
            return rows(csv.QUOTE_NONE)
    return rows(csv.QUOTE_MINIMAL)


def _each_alone(top: list[str], separator: str) -> Iterator[list[str]]:
    for line in top:
        yield next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def sheet_cells(book: CalamineWorkbook, name: str, merges: bool) -> list[list[Any]]:
    """A label that is merged down a column belongs to each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def workbook_rows(member: Member, request: Request, fit: Fit) -> Iterator[Row]:
    data = io.BytesIO(member.read())
    if zipfile.is_zipfile(data):
        check_zip(zipfile.ZipFile(data), member.place)
    data.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(data)
        if request.options.sheet not in (None, *book.sheet_names):
            raise InputError(
                f"{member.place} has the sheets {book.sheet_names}, not {request.options.sheet!r}."
            )
        sheets = {
            name: sheet_cells(book, name, merges=member.suffix != ".ods")
            for name in ([request.options.sheet] if request.options.sheet else book.sheet_names)
        }
    except CalamineError as error:
        raise InputError(f"{member.place} cannot be read as a workbook: {error}") from None
    tried = {name: best_header(rows, fit) for name, rows in sheets.items()}
    name = max(tried, key=lambda name: tried[name][0])
    merit, skipped = tried[name]
    rivals = [other for other in tried if tried[other][0] == merit]
    if merit[0] and len(rivals) > 1:
        raise InputError(f"{member.place}: the sheets {rivals} all fit. Choose one with `sheet`.")
    for number, cells in islice(enumerate(sheets[name], 1), skipped, None):
        yield f"{member.place}, sheet {name}, row {number}", cells
