"""From the rows of delimited text or of a sheet to the cells that are wanted."""

from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import Any

from pipelinelib.errors import InputError, counted
from pipelinelib.files import header as headers
from pipelinelib.files.cells import as_text
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.record import chunks, folded
from pipelinelib.files.request import Request

Row = tuple[str, Sequence[Any]]  # its place, and its cells; an empty line has none

UNNAMED = "Left out text in a column with no name, whose number you could add to `text`"
SHORT = "Has fewer cells than the header, as a line break outside quotation marks would cause"


def grid_cells(
    rows: Iterator[Row], place: str, request: Request, columns: Columns
) -> Iterator[Cells]:
    """`rows` starts at the top of the file or sheet at `place`."""
    rows = dropwhile(lambda row: is_empty(row[1]), rows)
    first_rows = list(islice(rows, headers.HEADER_SEARCH))
    _, above = headers.named_header(as_top(first_rows), columns)
    for title, cells in first_rows[:above]:
        if not is_empty(cells):
            request.remarks.add("Skipped, as it lies above the header", title)
    first_rows = first_rows[above:]
    if not first_rows:
        raise InputError(f"{place} is empty, so there is no column {columns.text[0]!r}.")
    top = [cells for cells in as_top(first_rows) if cells]
    positions, has_header = locate(top, first_rows[0][0], request, columns)
    first_text = min(positions[name] for name in columns.text)
    skipped = request.options.skip_rows or headers.orange_rows(top, first_text) * has_header
    if skipped and not request.options.skip_rows:
        request.remarks.add("Skipped Orange's rows of types and roles, below", first_rows[0][0])
    body = islice(chain(first_rows, rows), has_header + skipped, None)
    if has_header:
        refuse_row_names(top, first_rows[0][0])
    header = top[0] if has_header else [str(number + 1) for number in range(len(top[0]))]
    names = distinct_names(header) if columns.keeps_cells else []
    for chunk in chunks(document_rows(body, header, positions, first_text, request)):
        wanted = {name: [cells[i] for _, cells in chunk] for name, i in positions.items()}
        whole = None
        if columns.keeps_cells:
            whole = [dict(zip(names, cells, strict=False)) for _, cells in chunk]
        yield Cells([place for place, _ in chunk], wanted, whole)


def distinct_names(header: Sequence[str]) -> list[str]:
    """A blank or repeated name gains its column's number."""
    return [
        name if name.strip() and name not in header[:position] else f"{name} {position + 1}".strip()
        for position, name in enumerate(header)
    ]


def as_top(rows: list[Row]) -> list[list[str]]:
    return [list(map(as_text, cells)) for _, cells in rows]


def is_empty(cells: Sequence[Any]) -> bool:
    return not any(as_text(cell).strip() for cell in cells)


def locate(
    top: headers.Top, place: str, request: Request, columns: Columns
) -> tuple[dict[str, int], bool]:
    """The positions of the wanted columns, and whether the first row is a header."""
    first = top[0]
    if not columns.are_numbered or headers.numbers_are_names(top, columns):
        positions = columns.positions(first, place)
        advice = "" if positions else headers.missing_header_advice(top, request.labelled)
        columns.require(positions, first, place, advice)
        return positions, True
    has_header = headers.has_usual_names(top)
    positions = columns.positions(first if has_header else [""] * len(first), place)
    advice = f" It has {counted(len(first), 'column')}, numbered from 1."
    columns.require(positions, first, place, advice)
    chosen = [folded(first[positions[name]]) for name in columns.text]
    if has_header and "text" in map(folded, first) and "text" not in chosen:
        raise InputError(
            f"{place}: column {columns.text[0]} is headed {chosen[0]!r}, and another 'text'. "
            "Name the one that you mean, as in `text: text`."
        )
    return positions, has_header


def refuse_row_names(top: headers.Top, place: str) -> None:
    header, *below = top
    if len(below) > 1 and all(
        len(row) == len(header) + 1 and row[-1].strip() for row in below[:-1]
    ):
        raise InputError(
            f"{place}: every row has one more cell than the header, as when R writes row names. "
            "Save it with row.names=FALSE, or add a name for the first column."
        )


def document_rows(
    rows: Iterator[Row],
    header: Sequence[str],
    positions: dict[str, int],
    first_text: int,
    request: Request,
) -> Iterator[Row]:
    """The rows that hold documents, each at least as wide as the header."""
    width = len(header)
    unnamed = [
        position
        for position in range(first_text, width)
        if not header[position].strip() and position not in positions.values()
    ]
    # In a single column, an empty line is how a blank cell is saved; after the last row it is not.
    empty_lines: list[str] = []
    for place, cells in rows:
        is_uneven = len(cells) != width
        if is_uneven and len(cells) < 2 and is_empty(cells):
            empty_lines += [place] * (width == 1)
            continue
        if empty_lines:
            yield from ((line, [""]) for line in empty_lines)
            empty_lines = []
        if width > 1 and cells == header:
            request.remarks.add("Skipped, as it repeats the header", place)
            continue
        if is_uneven:
            check_width(place, cells, width, first_text, request)
            cells = [*cells, *[""] * width]
        if unnamed and not is_empty([cells[position] for position in unnamed]):
            request.remarks.add(UNNAMED, place)
        yield place, cells


def check_width(
    place: str, cells: Sequence[Any], width: int, first_text: int, request: Request
) -> None:
    lacks_its_text = len(cells) <= first_text and not is_empty(cells)
    if lacks_its_text or not is_empty(cells[width:]):
        raise InputError(
            f"{place}: the row has {len(cells)} cells and the header {width}. "
            "Text with a separator or a line break in it must be in quotation marks."
        )
    if len(cells) < width:
        request.remarks.add(SHORT, place)
