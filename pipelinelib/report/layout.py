"""Cutting a table into parts that fit a page, and telling which will not fit a phone."""

from itertools import groupby
from typing import NamedTuple

from pipelinelib.report.table import Cell, Formula, Score, Table, plain

MOST_SCORE_COLUMNS = 4
MOST_COLUMNS = 8  # beside the keys
PHONE_CHARACTERS = 46
SCORE_CHARACTERS = 13
PROSE_CHARACTERS = 30  # a longer cell gets a line of its own on a phone


class Column(NamedTuple):
    title: str
    kind: str  # "key", "number", "prose" or "text"


class Part(NamedTuple):
    heading: str  # the first key, if there are several
    columns: list[Column]
    rows: list[list[Cell]]
    is_wide: bool  # on a phone, each row then wraps, and each cell names its column


def parts(table: Table) -> list[Part]:
    first = 1 if table.keys > 1 else 0
    keys = list(range(first, table.keys))
    others = list(range(table.keys, len(table.header)))
    has_scores = all(table.holds(column, Score) for column in others)
    step = MOST_SCORE_COLUMNS if has_scores else MOST_COLUMNS
    all_columns = [Column(title, kind_of(table, n)) for n, title in enumerate(table.header)]
    widths = [least_width(table, n, column.kind) for n, column in enumerate(all_columns)]
    found = []
    for heading, group in groupby(table.rows, lambda row: plain(row[0]) if first else ""):
        rows = list(group)
        filled = [column for column in others if any(plain(row[column]) for row in rows)]
        for start in range(0, len(filled), step):
            chosen = keys + filled[start : start + step]
            columns = [all_columns[number] for number in chosen]
            cells = [[row[number] for number in chosen] for row in rows]
            cells = [row for row in cells if any(map(plain, row[len(keys) :]))]
            width = sum(widths[number] + 1 for number in chosen)
            found.append(Part(heading, columns, cells, width > PHONE_CHARACTERS))
    return found


def kind_of(table: Table, column: int) -> str:
    if table.is_numeric(column):
        return "number"
    if column < table.keys:
        return "key"
    is_long = max(len(plain(row[column])) for row in table.rows) > PROSE_CHARACTERS
    return "prose" if is_long or table.holds(column, Formula) else "text"


def least_width(table: Table, column: int, kind: str) -> int:
    """In characters, if lines break at spaces."""
    if table.holds(column, Score):
        return SCORE_CHARACTERS
    if kind == "prose":
        return PROSE_CHARACTERS
    texts = [table.header[column], *(plain(row[column]) for row in table.rows)]
    return min(max((len(word) for text in texts for word in text.split()), default=0), 16)
