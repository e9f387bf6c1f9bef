"""From a table's cell, of whatever type, to text, labels, a list, a year or a vector."""

import ast
import json
import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.errors import InputError
from pipelinelib.files.record import Labels, tidy

MAX_LIST_DEPTH = 10
MAX_DIMENSIONS = 8192
# A list as Python, NumPy, JSON or R prints it.
ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?[0-9]++(?:\.[0-9]++)?"""
ITEMS = rf"\s*+(?:(?:{ITEM})(?:\s*+,\s*+|\s++|(?=[\])}}])))*+"
PRINTED_LIST = re.compile(rf"\[{ITEMS}\]|c?\((?=['\"]){ITEMS}\)|\{{(?=['\"]){ITEMS}\}}")
OTHER_EMPTY_LISTS = ("()", "{}", "set()", "c()", "character(0)")
FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "y", "x", "✓"), True),
    **dict.fromkeys(("0", "false", "no", "n"), False),
}
NO_VALUE = ("", "na", "n/a", "nan", "nat", "<na>", "null", "none", "-", "n.d.")
MONTH, DAY = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
COMPACT_DATES = (
    re.compile(rf"((?:19|20)[0-9]{{2}}){MONTH}(?:{DAY}(?:[0-9]{{4}}(?:[0-9]{{2}})?)?)?(?![0-9])"),
    re.compile(r"[0-3]?[0-9][0-3][0-9]((?:19|20)[0-9]{2})$"),
)
YEAR = re.compile(r"(?<![0-9])([12])[,.' \u00a0\u202f]?([0-9]{3})(?![0-9])")
DECIMAL_COMMAS = re.compile(r"[0-9],[0-9]+[; ]+-?[0-9]")
UNIX_TIME = re.compile(r"([1-9][0-9]{8}|1[0-9]{9})(?:[0-9]{3}){0,3}(?:\.[0-9]*)?")


class CellError(InputError):
    """What is wrong with a cell. Whoever knows its place and column puts those first."""


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        # Half of a surrogate pair, as in a tweet that was cut short, cannot be stored.
        return cell if cell.isascii() else cell.encode(errors="replace").decode()
    if isinstance(cell, list):
        return " ".join(map(as_text, flattened(cell)))
    if isinstance(cell, dict):
        fields = ", ".join(map(repr, list(cell)[:10]))
        raise CellError(f"holds an object. Add a dot and one of its fields to the name: {fields}.")
    if isinstance(cell, bytes):
        try:
            return cell.decode()
        except UnicodeDecodeError:
            raise CellError("holds bytes that are not UTF-8 text.") from None
    if cell is None or cell != cell:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def flattened(items: list[Any], depth: int = 1) -> list[Any]:
    if depth > MAX_LIST_DEPTH:
        raise CellError(f"holds lists that are nested more than {MAX_LIST_DEPTH} deep.")
    flat = []
    for item in items:
        flat += flattened(item, depth + 1) if isinstance(item, list) else [item]
    return flat


def listed_items(cell: Any) -> list[str] | None:
    """The items of a list, be it a real one or a printed one; None for any other cell."""
    if isinstance(cell, list):
        return [as_text(item) for item in flattened(cell)]
    if isinstance(cell, str) and PRINTED_LIST.fullmatch(cell.strip()):
        return [as_text(unquoted(item)) for item in re.findall(ITEM, cell)]
    return None


def unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return item
    if "\\" not in item:
        return item[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):  # about escapes that Python lacks
            return json.loads(item) if item[0] == '"' else ast.literal_eval(item)
    except (ValueError, SyntaxError):
        return item[1:-1]


def as_labels(cell: Any) -> Labels:
    """The labels as typed. `a; b` stays whole: only other rows can tell whether it is a list."""
    if isinstance(cell, str) and cell.startswith('{"choices":'):  # from Label Studio
        cell = cell.removeprefix('{"choices":').removesuffix("}")
    elif isinstance(cell, dict) and "choices" in cell:
        cell = cell["choices"]
    items = listed_items(cell)
    if items == [] or (isinstance(cell, str) and cell.strip() in OTHER_EMPTY_LISTS):
        return ()
    return tuple(filter(None, map(tidy, [as_text(cell)] if items is None else items))) or None


def as_flag(cell: Any) -> bool | None:
    """Whether a label applies, going by a cell of its own column. None if that is blank."""
    text = as_text(cell).strip()
    if text.casefold() in NO_VALUE:
        return None
    if text.casefold() in FLAGS:
        return FLAGS[text.casefold()]
    with suppress(ValueError):
        if (number := float(text.replace(",", "."))) in (0, 1):
            return bool(number)
    raise CellError(f"holds {text[:40]!r}, and a column for one label must hold 0 or 1.")


def as_list(cell: Any) -> list[str]:
    items = listed_items(cell)
    if items is None:
        items = as_text(cell).split(";")
    return [item.strip() for item in items if item.strip()]


def as_year(cell: Any) -> int | None:
    """From a year, a date with or without separators, or a Unix time in any unit."""
    text = as_text(cell).strip()
    if text.casefold() in NO_VALUE:
        return None
    for pattern in COMPACT_DATES:
        if found := pattern.match(text):
            return int(found[1])
    if found := UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC).year
    if found := YEAR.search(text):
        return int(found[1] + found[2])
    raise CellError(f"holds {text[:40]!r}, which has no four-digit year.")


def as_vector(cell: Any) -> NDArray:
    """From a list of numbers, or one printed with commas or spaces. It is empty if the cell is."""
    if isinstance(cell, str) and DECIMAL_COMMAS.search(cell):
        raise CellError("holds a vector that seems to have decimal commas. Use full stops.")
    if cell is None or isinstance(cell, str | float):
        cell = re.findall(r"[^][\s,;(){}]+", as_text(cell))
    if isinstance(cell, list) and "..." in cell:
        raise CellError("holds a vector that was shortened with `...`. Save it as Parquet.")
    try:
        with np.errstate(over="ignore"):
            vector = np.asarray(cell, float).astype(np.float32)
    except (TypeError, ValueError, OverflowError):
        raise CellError("holds something other than a list of numbers.") from None
    if vector.size == 1 or vector.size not in (0, *vector.shape[-1:]):
        raise CellError("holds a single number, or several lists, and not one vector.")
    if not np.isfinite(vector).all():
        raise CellError("holds a vector with a missing or infinite number.")
    if vector.size > MAX_DIMENSIONS:
        raise CellError(f"holds a vector that is over the limit of {MAX_DIMENSIONS:,} numbers.")
    return vector.ravel()
