"""Which of a grid's first rows is its header, if any is."""

import re
from collections.abc import Sequence

from pipelinelib.files.columns import Columns
from pipelinelib.files.record import folded

HEADER_SEARCH = 50
USUAL_NAMES = ("text", "label", "labels", "id", "class", "category", "title", "sentence", "target")
NUMBER = re.compile(r"[-+]?[0-9.]*")
ORANGE_TEXT_TYPES = ("s", "string")
ORANGE_ROLES = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|[\w-]+=\S*)(?: +|$))*")

Top = Sequence[Sequence[str]]  # a grid's first rows, as text


def named_header(top: Top, columns: Columns) -> tuple[int, int]:
    """How many required columns the best row names, and its position; (0, 0) if none names any."""
    if columns.are_numbered:
        return 0, 0
    names = {folded(name) for name in columns.required if not name.isdecimal()}
    fits = [
        len(
            {
                folded(cell)
                for i, cell in enumerate(row)
                if folded(cell) in names and is_lone(top, row, i)
            }
        )
        for row in top
    ]
    best = max(fits, default=0)
    return (best, fits.index(best)) if best else (0, 0)


def is_lone(top: Top, row: Sequence[str], position: int) -> bool:
    """Below the first row, a cell that other rows repeat is a value, such as the type `text`."""
    if row is top[0]:
        return True
    return not any(
        other != row and other[position : position + 1] == [row[position]] for other in top
    )


def column(top: Top, position: int) -> list[str]:
    return [row[position] for row in top if position < len(row)]


def numbers_are_names(top: Top, columns: Columns) -> bool:
    """pandas heads unnamed columns 0, 1, ...; but a row may also start with the label 2."""
    first, *below = top
    if not set(columns.required) <= set(first):
        return False
    texts = column(below, first.index(columns.text[0]))
    return not all(NUMBER.fullmatch(cell) for cell in texts)


def has_usual_names(top: Top) -> bool:
    first, *below = top
    return any(
        folded(cell) in USUAL_NAMES and cell not in column(below, position)
        for position, cell in enumerate(first)
    )


def missing_header_advice(top: Top, labelled: bool) -> str:
    """Sentences for a grid whose first row looks like the others, else nothing."""
    if len(top) < 2 or has_usual_names(top):
        return ""
    first, *below = top
    positions = range(len(first))
    text = max(positions, key=lambda i: sum(map(len, column(top, i))))
    label = min(positions, key=lambda i: (i == text, len(set(column(top, i)))))
    is_prose = len(first[text].split()) > 3
    if not is_prose and not (first[label] and first[label] in column(below, label)):
        return ""
    options = f"`text: {text + 1}`" + f" `label: {label + 1}`" * (labelled and label != text)
    return f" There seems to be no header. Give the columns by number: {options}."


def orange_rows(top: Top, text_position: int) -> int:
    """2 where the header has Orange's rows of types and roles below it, and otherwise 0."""
    if len(top) < 3 or not set(column(top[1:2], text_position)).intersection(ORANGE_TEXT_TYPES):
        return 0
    return 2 if all(ORANGE_ROLES.fullmatch(cell.strip()) for cell in top[2]) else 0
