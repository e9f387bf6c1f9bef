"""A table, before it is given a format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipelinelib.formula.tree import Tree

MARKS = {"better": "▲", "tie": "●", "worse": "▼", "": "†"}


@dataclass(frozen=True)
class Score:
    """In percent. The reference itself has no gain; a test that is not independent, no verdict."""

    mean: float
    std: float
    gain: float | None = None
    verdict: str = ""

    @property
    def spread(self) -> str:
        return f"{self.mean:.2f} ± {self.std:.2f}"

    @property
    def change(self) -> str:
        if self.gain is None:
            return ""
        gain = "" if self.gain != self.gain else f"{self.gain:+.2f}% "
        return f"({gain}{MARKS[self.verdict]})"


@dataclass(frozen=True)
class Formula:
    tree: Tree


Cell = str | int | float | Score | Formula | None


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    keys: int = 1  # the leading columns, which say what a row is

    def holds(self, column: int, *kinds: type) -> bool:
        return any(isinstance(row[column], kinds) for row in self.rows)

    def is_numeric(self, column: int) -> bool:
        return self.holds(column, int, float, Score)

    def with_note(self, note: str) -> "Table":
        return replace(self, notes=[*self.notes, note])


def plain(cell: Cell) -> str:
    if isinstance(cell, Score):
        return f"{cell.spread} {cell.change}".strip()
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return "" if cell is None else str(cell)


def setting_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
