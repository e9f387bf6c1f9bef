"""Labels in several columns: a 0 or 1 for each label, or a first label, a second and so on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress

from pipelinelib.files.cells import CellError, as_flag
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.record import Labels, folded, tidy

FLAG_SHARE = 0.9  # of the cells that are filled in; the others are then reported as mistakes


class FlagCensus:
    """How many of each column's cells are filled in, and how many of those say yes or no."""

    def __init__(self, table: Iterable[Cells], names: Sequence[str]) -> None:
        self._filled = Counter[str]()
        self._flags = Counter[str]()
        for cells in table:
            for name in cells.columns.keys() & set(names):
                column = cells.columns[name]
                typed = Counter(str(c) if isinstance(c, list | dict) else c for c in column)
                for cell, times in typed.items():
                    try:
                        is_filled = as_flag(cell) is not None
                        self._flags[name] += times * is_filled
                    except CellError:
                        is_filled = True
                    self._filled[name] += times * is_filled

    def are_flags(self, names: Sequence[str]) -> bool:
        filled = sum(self._filled[name] for name in names)
        return sum(self._flags[name] for name in names) > FLAG_SHARE * filled


def spare_columns(header: Sequence[str], columns: Columns) -> list[str]:
    """Those that have a name of their own and serve no other purpose."""
    taken = set(columns.positions(header, "").values())
    times = Counter(header)
    return [
        name
        for position, name in enumerate(header)
        if folded(name) and times[name] == 1 and position not in taken
    ]


def flagged_labels(names: Sequence[str], flags: Sequence[list[bool | None]]) -> list[Labels]:
    """From a column of flags for each name. A row that is blank throughout is not labelled yet."""
    parents, _, fields = zip(*(name.rpartition(".") for name in names), strict=True)
    are_nested = len(set(parents)) == 1 and all(fields)  # as `tags.urgent` and `tags.billing` are
    labels = list(map(tidy, fields if are_nested else names))
    return [
        None if row.count(None) == len(row) else tuple(compress(labels, row))
        for row in zip(*flags, strict=True)
    ]


def joined_labels(columns: Sequence[list[Labels]]) -> list[Labels]:
    """From columns that each name some of a row's labels."""
    if len(columns) == 1:
        return columns[0]
    return [
        None if row.count(None) == len(row) else tuple(chain.from_iterable(filter(None, row)))
        for row in zip(*columns, strict=True)
    ]
