"""The columns that a request asks for, and finding them among a table's own."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.record import folded
from pipelinelib.files.request import Request


class Cells(NamedTuple):
    """Some rows of a table."""

    places: list[str]
    columns: dict[str, list[Any]]  # under the names that were asked for
    whole: list[Any] | None = None  # a dict of each row's cells, if that was asked for


class MissingColumnError(InputError):
    def __init__(self, message: str, header: Sequence[str]) -> None:
        super().__init__(message)
        self.header = header


class Columns:
    """A column is found by its name, whatever the letter case and spacing, or by its number."""

    def __init__(self, request: Request) -> None:
        options = request.options
        self.keeps_cells = request.keeps_cells
        self.text = options.text
        self.id = "id" if options.id is None else options.id
        required = [
            *options.text,
            options.authors,
            options.references,
            options.year,
            options.vectors,
        ]
        if request.labelled:
            required += [*options.label, options.id, options.group, options.venue]
        if options.references:  # they are matched against ids, so numbers would make false links
            required += [self.id or "id"]
        self.required = [name for name in dict.fromkeys(required) if name]
        self.wanted = [name for name in dict.fromkeys([*self.required, self.id]) if name]
        self.are_numbered = all(name.isdecimal() for name in self.required)

    def positions(self, header: Sequence[str], place: str) -> dict[str, int]:
        """For each wanted column that the header has."""
        found = {}
        for name in self.wanted:
            exact = [i for i, cell in enumerate(header) if cell == name]
            matches = exact or [i for i, cell in enumerate(header) if folded(cell) == folded(name)]
            if len(matches) > 1:
                numbers = " and ".join(str(position + 1) for position in matches[:5])
                raise InputError(
                    f"{place}: {len(matches)} columns are named {name!r}. "
                    f"Give the number of the right one instead: they are {numbers}."
                )
            if matches:
                found[name] = matches[0]
            elif name.isdecimal() and 1 <= int(name) <= len(header):
                found[name] = int(name) - 1
        return found

    def require(
        self, found: Collection[str], header: Sequence[str], place: str, advice: str = ""
    ) -> None:
        for name in self.required:
            if name not in found:
                listed = ", ".join(repr(cell[:40]) for cell in header[:30] if cell) or "none"
                advice = advice or f"{suggestion(name, header)} The columns are {listed}."
                raise MissingColumnError(f"{place}: there is no column {name!r}.{advice}", header)
