"""Documents as a reader finds them: one at a time, or many as columns."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
CHUNK_ROWS = 500

# None is "not labelled yet". An empty tuple says that no label applies.
Labels = tuple[str, ...] | None


class Record(NamedTuple):
    place: str  # where a person can find it
    id: str | None  # None where the file has no ids, and blank where only this one is missing
    labels: Labels  # as typed
    text: str  # for formats that hold counts: terms and counts in turn, separated by spaces
    authors: Sequence[str] = ()
    references: Sequence[str] = ()
    year: int | None = None
    group: str | None = None
    venue: str | None = None  # blank if its cell is; None with no such column
    vector: Any = None  # an array of the user's own, empty if its cell is; None with no such column
    cells: dict[str, Any] | None = None  # all of a table's row, if that was asked for


class Records(NamedTuple):
    """A column for each field of `Record`. Short texts are read much faster so."""

    place: Sequence[str]
    id: Sequence[str | None]
    labels: Sequence[Labels]
    text: Sequence[str]
    authors: Sequence[Sequence[str]]
    references: Sequence[Sequence[str]]
    year: Sequence[int | None]
    group: Sequence[str | None]
    venue: Sequence[str | None]
    vector: Sequence[Any]
    cells: Sequence[dict[str, Any] | None]


def chunks(rows: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(rows)
    while chunk := list(islice(remaining, CHUNK_ROWS)):
        yield chunk


def as_columns(records: Iterable[Record]) -> Iterator[Records]:
    for chunk in chunks(records):
        yield Records(*zip(*chunk, strict=True))


def tidy(name: str) -> str:
    """A label or header without stray or invisible spaces."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\u200b", "").split())


def folded(name: str) -> str:
    """What spellings of one name have in common."""
    return tidy(unicodedata.normalize("NFKC", name).casefold())
