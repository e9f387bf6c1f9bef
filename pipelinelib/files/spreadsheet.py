"""CSV files in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

FORMULA = re.compile(r"'*[=+@\t\r-]")  # with the apostrophes, so that reading can undo `inert`
SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")


def inert(value: Any) -> Any:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str):
        runs = FORMULA.match(value) and not SIGNED_NUMBER.fullmatch(value)
        return f"'{value}" if runs else value
    if isinstance(value, float):
        return "" if value != value else f"{value:.12g}"
    return value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\r\n")
        writer.writerow(map(inert, header))
        writer.writerows(map(inert, row) for row in rows)


def write_frame(path: Path, frame: Any) -> None:
    write_csv(path, list(frame.columns), frame.itertuples(index=False))


def read_csv(path: Path) -> Iterator[dict[str, str]]:
    """The rows of a file from `write_csv`, as they were given."""
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield {k: v.removeprefix("'") if FORMULA.match(v) else v for k, v in row.items()}
