"""From rows that are objects, as in JSON and Parquet, to the cells that are wanted."""

from collections.abc import Iterable, Iterator
from typing import Any

from pipelinelib.errors import InputError
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.fields import MISSING, field, field_names
from pipelinelib.files.record import chunks, folded


def object_cells(rows: Iterable[tuple[str, Any]], place: str, columns: Columns) -> Iterator[Cells]:
    """A row may lack a field, but some row must have it."""
    found: set[str] = set()
    names: list[str] = []
    for number, chunk in enumerate(chunks(rows)):
        if number == 0:
            names = list(dict.fromkeys(name for _, row in chunk for name in field_names(row)))
        wanted = {}
        for name in columns.wanted:
            cells = column_of(chunk, name)
            if name in found or any(cell is not MISSING for cell in cells):
                found.add(name)
                wanted[name] = [None if cell is MISSING else cell for cell in cells]
        whole = [row for _, row in chunk] if columns.keeps_cells else None
        yield Cells([row_place for row_place, _ in chunk], wanted, whole)
    if names or found:
        columns.require(found, names, place)


def column_of(rows: list[tuple[str, dict[str, Any]]], name: str) -> list[Any]:
    # Looking for a name in another letter case is slow, so first see whether any key comes close.
    keys = set().union(*(row for _, row in rows))
    if not any(f"{folded(name)}.".startswith(f"{folded(key)}.") for key in keys):
        return [MISSING] * len(rows)
    cells = []
    for place, row in rows:
        try:
            cells.append(row[name] if name in row else field(row, name))
        except RecursionError:
            raise InputError(f"{place} is nested too deeply.") from None
    return cells
