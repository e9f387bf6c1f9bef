"""From rows that are objects, as in JSON and Parquet, to the cells that are wanted."""

from collections.abc import Iterable, Iterator
from typing import Any

from pipelinelib.errors import InputError
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.fields import MISSING, field, field_names

ROWS_LISTED = 100


def object_cells(rows: Iterable[tuple[str, Any]], place: str, columns: Columns) -> Iterator[Cells]:
    """A row may lack a field, but some row must have it."""
    found: set[str] = set()
    names: dict[str, None] = {}
    for number, (row_place, row) in enumerate(rows):
        try:
            cells = {
                name: cell for name in columns.wanted if (cell := field(row, name)) is not MISSING
            }
        except RecursionError:
            raise InputError(f"{row_place} is nested too deeply.") from None
        found.update(cells)
        if number < ROWS_LISTED:
            names.update(dict.fromkeys(field_names(row)))
        yield row_place, cells
    if names or found:
        columns.require(found, list(names), place)
