"""Tables as Markdown, LaTeX and CSV files."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from pipelinelib.files.spreadsheet import write_csv
from pipelinelib.formula.text import to_text
from pipelinelib.report.latex import latex
from pipelinelib.report.table import Cell, Formula, Score, Table, plain

# An underscore inside a word is not emphasis, so `nb_tuned` stays as it is.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def markdown_text(cell: Cell) -> str:
    if isinstance(cell, Formula):
        return f"`{to_text(cell.tree)}`"
    return MARKUP.sub(r"\\\g<0>", " ".join(plain(cell).split()))


def markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---:" if table.is_numeric(column) else "---" for column in range(len(table.header))]
    grid = [line(map(markdown_text, row)) for row in [table.header, *table.rows]]
    body = "\n".join([grid[0], line(rule), *grid[1:]])
    return (
        "\n\n".join([f"**{markdown_text(table.caption)}**", body, *map(markdown_text, table.notes)])
        + "\n"
    )


def save_csv(path: Path, table: Table) -> None:
    """A score takes four columns, so that each holds one number or word."""
    parts = [field.name for field in fields(Score)]
    scored = [table.holds(column, Score) for column in range(len(table.header))]

    def flat(row: Sequence[Cell]) -> Iterable[Any]:
        for cell, is_scored in zip(row, scored, strict=True):
            if is_scored:
                yield from astuple(cell) if isinstance(cell, Score) else [None] * len(parts)
            else:
                yield to_text(cell.tree) if isinstance(cell, Formula) else cell

    header = [
        title
        for name, is_scored in zip(table.header, scored, strict=True)
        for title in ([f"{name} {part}" for part in parts] if is_scored else [name])
    ]
    write_csv(path, header, map(flat, table.rows))


def save_tables(tables: Iterable[Table], paths: Iterable[Path]) -> None:
    """Each path's name says which table it takes, and its ending in which format."""
    by_name = {table.name: table for table in tables}
    for path in paths:
        if path.suffix == ".csv":
            save_csv(path, by_name[path.stem])
        else:
            render = markdown if path.suffix == ".md" else latex
            path.write_text(render(by_name[path.stem]), encoding="utf-8")
