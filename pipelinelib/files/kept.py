"""The columns of a user's file that are copied into an answer."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.fields import MISSING, field
from pipelinelib.files.record import folded
from pipelinelib.files.request import FileOptions
from pipelinelib.files.sheets import AS_GIVEN, Column

Row = Mapping[str, Any]


def whole_rows(cells: Iterable[Row | None] | None, texts: Iterable[str]) -> list[Row]:
    """A file that is no table has one column, `text`."""
    if cells is None:
        return [{"text": text} for text in texts]
    return [{"text": text} if row is None else row for row, text in zip(cells, texts, strict=True)]


def kept_names(asked: Sequence[str], rows: Iterable[Row], place: str) -> list[str]:
    """The file's own names for the `asked` columns, or for all if none is named.

    In JSON, any row may bring a new one.
    """
    present: dict[str, None] = {}
    found: dict[str, str] = {}
    for row in rows:
        present.update(dict.fromkeys(row))
        for name in set(asked) - found.keys():
            if (own := own_name(name, row)) is not None:
                found[name] = own
        if asked and len(found) == len(set(asked)):
            break
    for name in asked:
        if present and name not in found:
            listed = ", ".join(map(repr, list(present)[:30]))
            raise InputError(
                f"{place}: there is no column {name!r} to keep.{suggestion(name, present)} "
                f"The columns are {listed}."
            )
    return list(dict.fromkeys(found.get(name, name) for name in asked) or present)


def own_name(name: str, row: Row) -> str | None:
    if name in row:
        return name
    for own in row:
        if folded(own) == folded(name):
            return own
    if name.isdecimal() and 1 <= int(name) <= len(row):
        return list(row)[int(name) - 1]
    return None if field(row, name) is MISSING else name


class Kept:
    """`columns` follow an answer's own. One whose name is taken gains `input_` before it."""

    def __init__(self, names: Sequence[str], own: Sequence[Column], options: FileOptions) -> None:
        """`options` tell whether the answer's `id` and `text` are the file's own columns."""
        sources = {"id": ["id" if options.id is None else options.id], "text": options.text}
        repeated = [c.name for c in own if list(map(folded, sources.get(c.name, []))) == [c.name]]
        self._names = [name for name in names if folded(name) not in repeated]
        reserved = {folded(column.name) for column in own}
        taken = reserved | set(map(folded, self._names))
        self.columns = []
        for name in self._names:
            if folded(name) in reserved:
                while folded(name) in taken:
                    name = f"input_{name}"
                taken.add(folded(name))
            self.columns.append(Column(name, AS_GIVEN))

    def cells(self, rows: Any) -> list[list[Any]]:
        """A list for each of `columns`. `rows` has the columns of a batch of documents."""
        whole = whole_rows(rows.get("cells"), rows["text"]) if self._names else []
        return [[cell_of(row, name) for row in whole] for name in self._names]


def cell_of(row: Row, name: str) -> Any:
    cell = row[name] if name in row else field(row, name)
    return None if cell is MISSING else cell
