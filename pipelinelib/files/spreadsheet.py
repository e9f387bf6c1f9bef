"""CSV files in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

FORMULA = re.compile(r"'*[=+@\t\r-]")  # with the apostrophes, so that reading can undo `inert`
LINE_WITH_FORMULA = re.compile("\n" + FORMULA.pattern)
SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")


def inert(value: Any) -> Any:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str):
        runs = FORMULA.match(value) and not SIGNED_NUMBER.fullmatch(value)
        return f"'{value}" if runs else value
    if isinstance(value, float):
        return "" if value != value else f"{value:.12g}"
    return value


def as_given(cell: str) -> str:
    """The inverse of `inert`."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def inert_column(cells: Sequence[Any]) -> Sequence[Any]:
    """As `inert` for each cell, but one search clears a whole column of harmless text."""
    try:
        is_harmless = not LINE_WITH_FORMULA.search("\n" + "\n".join(cells))
    except TypeError:  # not all of them are text
        is_harmless = False
    return cells if is_harmless else list(map(inert, cells))


def write_batches(
    path: Path,
    header: Sequence[str],
    batches: Iterable[Iterable[Sequence[Any]]],
    separator: str = ",",
) -> None:
    """Each batch of rows comes as its columns."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\r\n")
        writer.writerow(map(inert, header))
        for columns in batches:
            writer.writerows(zip(*map(inert_column, columns), strict=True))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    write_batches(path, header, [zip(*rows, strict=True)])


def frame_cells(frame: Any) -> list[list[Any]]:
    """A DataFrame as one batch."""
    return [cells.tolist() for _, cells in frame.items()]


def write_frame(path: Path, frame: Any) -> None:
    write_batches(path, list(frame.columns), [frame_cells(frame)])


def read_csv(path: Path) -> Iterator[dict[str, str]]:
    """The rows of a file from `write_csv`, as they were given."""
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield {name: as_given(cell) for name, cell in row.items()}
