"""An answer as an Excel workbook, in which text stays text."""

from collections.abc import Sequence
from datetime import date, datetime
from math import isfinite
from pathlib import Path
from typing import Any

import xlsxwriter

from pipelinelib.errors import InputError, counted
from pipelinelib.files.sheets import NUMBER, Batches, Column, cell_text, typed

MOST_ROWS = 1_048_575  # below the header
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
MOST_EXACT = 10**15  # Excel keeps 15 digits
WIDE_COLUMNS = ("text", "excerpt", "terms")
CHOICES_SHEET = "classes"


def write_workbook(path: Path, columns: Sequence[Column], batches: Batches) -> list[str]:
    if len(columns) > MOST_COLUMNS:
        raise InputError(f"A workbook holds {MOST_COLUMNS:,} columns. Write .csv or .parquet.")
    options = {"constant_memory": True, "remove_timezone": True}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = Sheet(book, columns)
        for batch in batches:
            for row in zip(*map(typed, columns, batch), strict=True):
                sheet.append(row)
        sheet.finish()
    cut = counted(sheet.cells_cut, "cell")
    note = f"Cut {cut} to Excel's limit of {MOST_CHARACTERS:,} characters. CSV has no such limit."
    return [note] * bool(sheet.cells_cut)


class Sheet:
    """It is written a row at a time, and keeps none in memory."""

    def __init__(self, book: Any, columns: Sequence[Column]) -> None:
        self.book = book
        self.columns = columns
        self.sheet = book.add_worksheet("documents")
        self.rows = 0
        self.cells_cut = 0
        self.day = book.add_format({"num_format": "yyyy-mm-dd"})
        self.moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        # Or Excel would make a date of a class 1-2 that the user types.
        stays_text = book.add_format({"num_format": "@"})
        bold = book.add_format({"bold": True})
        for position, column in enumerate(columns):
            width = 60 if column.name in WIDE_COLUMNS else 13 if column.kind == NUMBER else 22
            self.sheet.set_column(position, position, width, stays_text if column.choices else None)
            self.sheet.write_string(0, position, column.name, bold)
        self.sheet.freeze_panes(1, 0)

    def append(self, cells: Sequence[Any]) -> None:
        self.rows += 1
        if self.rows > MOST_ROWS:
            raise InputError(f"A workbook holds {MOST_ROWS:,} rows. Write .csv or .parquet.")
        for position, cell in enumerate(cells):
            if cell is None or cell == "":
                continue
            if isinstance(cell, bool):
                self.sheet.write_boolean(self.rows, position, cell)
            elif is_exact_number(cell):
                self.sheet.write_number(self.rows, position, cell)
            elif isinstance(cell, date) and cell.year > 1900:
                form = self.moment if isinstance(cell, datetime) else self.day
                self.sheet.write_datetime(self.rows, position, cell, form)
            else:
                text = cell_text(cell)
                self.cells_cut += len(text) > MOST_CHARACTERS
                self.sheet.write_string(self.rows, position, text[:MOST_CHARACTERS])

    def finish(self) -> None:
        """Add the filter, and the list of choices, which is too long to lie in the rule itself."""
        self.sheet.autofilter(0, 0, self.rows, len(self.columns) - 1)
        for position, column in enumerate(self.columns):
            if column.choices and self.rows:
                listed = self.book.add_worksheet(CHOICES_SHEET)
                listed.hide()
                for row, choice in enumerate(column.choices):
                    listed.write_string(row, 0, choice)
                source = f"={CHOICES_SHEET}!$A$1:$A${len(column.choices)}"
                # It only offers them: a new class, or several labels, may be typed.
                rule = {"validate": "list", "source": source, "show_error": False}
                self.sheet.data_validation(1, position, self.rows, position, rule)


def is_exact_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return isfinite(cell)
    return isinstance(cell, int) and abs(cell) < MOST_EXACT
