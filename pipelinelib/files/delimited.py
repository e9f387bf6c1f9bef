"""The rows of text with commas, tabs, semicolons or bars between its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from pipelinelib.errors import InputError
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.decode import lines
from pipelinelib.files.grids import Row, grid_cells
from pipelinelib.files.header import HEADER_SEARCH, named_header
from pipelinelib.files.limits import MAX_DOCUMENT_BYTES
from pipelinelib.files.member import Member
from pipelinelib.files.request import Request

TAB = "\t"
SEPARATORS = (TAB, ",", ";", "|")
NO_SEPARATOR = "\x1f"
QUOTING: dict[str, dict[str, Any]] = {
    "standard": {},
    "backslash": {"escapechar": "\\"},
    "none": {"quoting": csv.QUOTE_NONE},
}
REGULAR_SHARE = 0.9
JOINED = "Took quoted lines for one cell; `quoting: none` makes each a row"

csv.field_size_limit(MAX_DOCUMENT_BYTES)


class QuotingError(InputError):
    pass


def delimited_cells(member: Member, request: Request, columns: Columns) -> Iterator[Cells]:
    top = top_lines(member, request)
    separator, above = choose_separator(top, columns)
    quoting = request.options.quoting
    if quoting is None and separator in (TAB, NO_SEPARATOR):
        # Spreadsheets quote such files, and most programs do not.
        try:
            for _ in parsed(member, request.trial(), separator, above, None):
                pass
        except QuotingError:
            quoting = "none"
            request.remarks.add(
                "Took quotation marks for text, as they do not pair up", member.place
            )
    rows = parsed(member, request, separator, above, quoting)
    return grid_cells(rows, member.place, request, columns)


def top_lines(member: Member, request: Request) -> list[str]:
    return list(islice(lines(member, request), HEADER_SEARCH))


def split_alone(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def choose_separator(top: Sequence[str], columns: Columns) -> tuple[str, int]:
    """The one under which a line names the columns, and the number of lines above that one."""
    fits = {
        separator: named_header([split_alone(line, separator) for line in top], columns)
        for separator in SEPARATORS
    }
    separator = max(fits, key=lambda separator: fits[separator][0])
    named, above = fits[separator]
    if named:
        return separator if separator in top[above] else NO_SEPARATOR, above
    # With no header to go by, it is the one that cuts the rows into equally many cells.
    separator = max(SEPARATORS, key=lambda separator: regularity(top, separator))
    needs_several = columns.required != ["1"]
    least = 0.5 if needs_several else REGULAR_SHARE
    return separator if regularity(top, separator) >= least else NO_SEPARATOR, 0


def regularity(top: Iterable[str], separator: str) -> float:
    """The share of rows that have the commonest number of cells, if that is more than one."""
    quoting = QUOTING["none" if separator == TAB else "standard"]
    widths = Counter(len(row) for row in csv.reader(top, delimiter=separator, **quoting) if row)
    commonest = max((rows for width, rows in widths.items() if width > 1), default=0)
    return commonest / (widths.total() or 1)


def parsed(
    member: Member, request: Request, separator: str, above: int, quoting: str | None
) -> Iterator[Row]:
    """With no `quoting` stated, the standard one, unless it seems to swallow rows."""
    source = lines(member, request)
    for number, title in enumerate(islice(source, above), 1):  # a title follows no rules
        yield f"{member.place}, line {number}", split_alone(title, separator)
    dialect = QUOTING[quoting or "standard"]
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True, **dialect)
    is_plain = cache(lambda: has_even_lines(member, request, separator, above))
    start = above + 1
    width = 0
    try:
        for cells in reader:
            place = f"{member.place}, line {start}"
            end = above + reader.line_num
            width = width or len(cells)
            if end > start and quoting is None and swallows_rows(cells, separator, width):
                if width > 1 and is_plain():
                    raise QuotingError(
                        f"{place}: a quotation mark joins this line to line {end}, though each "
                        "line looks like a row. Set `quoting: none` if they are rows, or "
                        "`quoting: standard` if they are one cell."
                    )
                if separator in (TAB, NO_SEPARATOR):
                    request.remarks.add(JOINED, place)
            yield place, cells
            start = end + 1
    except csv.Error as error:
        faulty = "".join(islice(lines(member, request), start - 1, above + reader.line_num))
        raise parse_error(f"{member.place}, line {start}", faulty, error) from None


def has_even_lines(member: Member, request: Request, separator: str, above: int) -> bool:
    """Whether every line below the header has as many separators, as if nothing were quoted."""
    body = islice(lines(member, request), above + 1, None)
    return len({line.count(separator) for line in body if not line.isspace()}) == 1


def swallows_rows(cells: Sequence[str], separator: str, width: int) -> bool:
    """Whether each line of a record has a row's separators. Those of prose precede a space."""
    between_cells = re.escape(separator) + ("" if separator == TAB else r"(?!\s|$)")
    joined = [line for line in re.split("[\r\n]+", separator.join(cells)) if line]
    return len(joined) > 1 and all(
        len(re.findall(between_cells, line)) >= width - 1 for line in joined
    )


def parse_error(place: str, faulty: str, error: csv.Error) -> InputError:
    if "field limit" in str(error):
        return InputError(
            f"{place}: a cell is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB, or its "
            "quotation mark is never closed. If the marks are just text, set `quoting: none`."
        )
    if '\\"' in faulty:
        return QuotingError(
            f'{place}: a quotation mark is written with a backslash, as \\", and not as "". '
            "Set `quoting: backslash`."
        )
    return QuotingError(
        f"{place}: a quoted cell is not closed properly ({error}). Inside one, a quotation mark "
        'is written "". If the marks are just text, set `quoting: none`.'
    )
