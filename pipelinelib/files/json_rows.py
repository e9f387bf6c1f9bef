"""The rows of JSON: one on each line, or all in one document of any usual shape."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from pipelinelib.errors import InputError
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.decode import lines
from pipelinelib.files.fields import MISSING, field
from pipelinelib.files.limits import MAX_FILE_BYTES
from pipelinelib.files.member import Member
from pipelinelib.files.objects import object_cells
from pipelinelib.files.request import Request

WRAPPER_DEPTH = 3


def json_cells(member: Member, request: Request, columns: Columns) -> Iterator[Cells]:
    rows = (
        (place, as_object(row, place, columns)) for place, row in values(member, request, columns)
    )
    return object_cells(rows, member.place, columns)


def values(member: Member, request: Request, columns: Columns) -> Iterator[tuple[str, Any]]:
    numbered = enumerate(lines(member, request, MAX_FILE_BYTES), 1)
    filled = ((number, line) for number, line in numbered if not line.isspace())
    first, second = next(filled, None), next(filled, None)
    if first is None:
        return
    if second and is_whole(first[1]):
        for number, line in chain([first, second], filled):
            yield f"{member.place}, line {number}", loaded(line.rstrip(), member, number)
        return
    document = loaded("".join(lines(member, request, MAX_FILE_BYTES)), member, 1)
    for number, row in enumerate(rows_of(document, member, columns), 1):
        yield f"{member.place}, item {number}", row


def is_whole(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def loaded(text: str, member: Member, first_line: int) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(f"{member.place}, line {first_line}, is nested too deeply.") from None
    except ValueError as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", error)
        raise InputError(f"{member.place}, line {line}: not JSON ({cause}).") from None


def as_object(row: Any, place: str, columns: Columns) -> dict[str, Any]:
    """A string is a text alone, and a list has numbered columns."""
    if isinstance(row, dict):
        return row
    if isinstance(row, str) or row is None:
        return {columns.text[0]: row}
    if isinstance(row, list) and columns.are_numbered:
        return {str(number): cell for number, cell in enumerate(row, 1)}
    raise InputError(
        f'{place}: expected an object such as {{"text": ...}}. '
        "For rows that are lists, give `text` and `label` as column numbers."
    )


def rows_of(document: Any, member: Member, columns: Columns) -> list[Any]:
    """An array's items, a table in any of pandas' shapes, or the array that an object wraps."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    import pandas as pd  # noqa: PLC0415  (slow to import, and seldom needed)

    text = columns.text[0]
    arrays = dict(arrays_of_objects(document))
    try:
        if (
            isinstance(document.get("columns"), list)
            and isinstance(document.get("data"), list)
            and "data" not in arrays
        ):
            names = list(map(str, document["columns"]))
            return pd.DataFrame(document["data"], columns=names, dtype=object).to_dict("records")
        if table := whole_columns(document, arrays, member, columns):
            return pd.DataFrame(table, dtype=object).to_dict("records")
    except (ValueError, TypeError) as error:
        raise InputError(f"{member.place}: its columns make no table ({error}).") from None
    for path, items in arrays.items():
        if text.startswith(f"{path}."):
            return [{path: item} for item in items]
    if field(document, text) is not MISSING:
        return [document]
    fitting = [path for path, items in arrays.items() if field(items, text) is not MISSING]
    if len(fitting) > 1:
        raise InputError(
            f"{member.place}: the arrays {fitting[:5]} all fit. Put one's name before each "
            f"column's, as in `text: {fitting[0]}.{text}`."
        )
    if fitting:
        return arrays[fitting[0]]
    keyed = list(document.values())
    if all(isinstance(row, dict) for row in keyed) and field(keyed, text) is not MISSING:
        return keyed
    return max(arrays.values(), key=len, default=[document])  # to name its columns in the refusal


def whole_columns(
    document: dict[str, Any], arrays: dict[str, Any], member: Member, columns: Columns
) -> dict[str, Any]:
    """The object's members that are each a column of the table, if its text is one."""
    texts = field(
        {key: value for key, value in document.items() if key not in arrays}, columns.text[0]
    )
    kinds = (dict, list) if member.suffix == ".json" else (dict,)  # a line's list holds tokens
    if not isinstance(texts, kinds):
        return {}
    required = [field(document, name) for name in columns.required]
    if not all(cell is MISSING or type(cell) is type(texts) for cell in required):
        return {}
    # Lists line up by position, so one of another length is no column; objects line up by key.
    table = {
        key: column
        for key, column in document.items()
        if type(column) is type(texts) and (isinstance(column, dict) or len(column) == len(texts))
    }
    asked = zip(columns.required, required, strict=True)
    table |= {name: column for name, column in asked if column is not MISSING}
    return dict(sorted(table.items(), key=lambda item: -len(item[1])))  # the first orders the rows


def arrays_of_objects(
    document: dict[str, Any], prefix: str = ""
) -> Iterator[tuple[str, list[Any]]]:
    for key, value in document.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + key, value
        elif isinstance(value, dict) and prefix.count(".") < WRAPPER_DEPTH:
            yield from arrays_of_objects(value, f"{prefix}{key}.")
