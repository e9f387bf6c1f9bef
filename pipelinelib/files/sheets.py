"""An answer as a table, in the format that its file's ending asks for."""

import json
import pickle
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from pipelinelib.errors import InputError
from pipelinelib.files.cells import as_text
from pipelinelib.files.spreadsheet import write_batches

TEXT = "text"
NUMBER = "number"  # its cells may be numbers, or their text; a blank one is missing
AS_GIVEN = "as given"  # the user's own cells, of any type
# Other endings get CSV, but under these it would mislead.
NOT_WRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".json", ".html", ".gz", ".bz2", ".xz", ".zip")


class Column(NamedTuple):
    name: str
    kind: str = TEXT
    choices: Sequence[str] | None = None  # for the user to fill it in from


Batches = Iterable[Sequence[Sequence[Any]]]  # each has a list of cells for each column
Writer = Callable[[Path, Sequence[Column], Batches], list[str]]  # it returns notes


def writer_for(path: Path) -> Writer:
    ending = path.suffix.lower()
    if ending in NOT_WRITTEN:
        raise InputError(
            f"{path}: a table cannot be written as {ending}. "
            "Use .csv, .tsv, .xlsx, .parquet or .jsonl."
        )
    if ending == ".xlsx":
        from pipelinelib.files.xlsx import write_workbook  # noqa: PLC0415  (it imports this module)

        return write_workbook
    if ending in (".parquet", ".pq"):
        return write_parquet
    if ending in (".jsonl", ".ndjson"):
        return write_json_lines
    return partial(write_delimited, separator="\t" if ending == ".tsv" else ",")


def cell_text(cell: Any) -> str:
    if isinstance(cell, list | dict):
        return as_text(json.dumps(cell, ensure_ascii=False, default=str))
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else as_text(cell)


def typed(column: Column, cells: Sequence[Any]) -> list[Any]:
    """For the formats that know text from numbers. A missing number is None."""
    if column.kind == TEXT:
        return list(map(cell_text, cells))
    if column.kind == NUMBER:
        return [None if cell == "" else float(cell) for cell in cells]
    return [
        as_text(cell) if isinstance(cell, str) else None if cell != cell else cell for cell in cells
    ]


def write_delimited(
    path: Path, columns: Sequence[Column], batches: Batches, separator: str = ","
) -> list[str]:
    as_texts = (
        [
            list(map(cell_text, cells)) if column.kind == AS_GIVEN else cells
            for column, cells in zip(columns, batch, strict=True)
        ]
        for batch in batches
    )
    write_batches(path, [column.name for column in columns], as_texts, separator)
    return []


def write_json_lines(path: Path, columns: Sequence[Column], batches: Batches) -> list[str]:
    names = [column.name for column in columns]
    encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for batch in batches:
            rows = zip(*map(typed, columns, batch), strict=True)
            file.writelines(encode(dict(zip(names, row, strict=True))) + "\n" for row in rows)
    return []


def write_parquet(path: Path, columns: Sequence[Column], batches: Batches) -> list[str]:
    """A kept column's type is known only at its end, so the batches wait in a file until then."""
    import pyarrow.parquet as pq  # noqa: PLC0415  (slow to import, and only this needs it)

    declared = {TEXT: pa.string(), NUMBER: pa.float64(), AS_GIVEN: pa.null()}
    types = [declared[column.kind] for column in columns]
    with tempfile.TemporaryFile() as waiting:
        number = 0
        for batch in batches:
            cells = list(map(typed, columns, batch))
            for position, column in enumerate(columns):
                if column.kind == AS_GIVEN:
                    types[position] = common_type(types[position], cells[position])
            pickle.dump(cells, waiting)
            number += 1
        waiting.seek(0)
        types = [pa.string() if kind == pa.null() else kind for kind in types]
        schema = pa.schema(zip((column.name for column in columns), types, strict=True))
        with pq.ParquetWriter(path, schema) as writer:
            for _ in range(number):
                writer.write_batch(
                    pa.record_batch(list(map(as_array, pickle.load(waiting), types)), schema)
                )
    return []


def common_type(so_far: pa.DataType, cells: list[Any]) -> pa.DataType:
    """Text, if no other type holds them all. Among numbers, a workbook's blank is missing."""
    try:
        own = pa.array([cell for cell in cells if cell != ""]).type
        schemas = [pa.schema([("cell", kind)]) for kind in (so_far, own)]
        found = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.string()
    return pa.string() if "struct<>" in str(found) else found  # Parquet has no empty objects


def as_array(cells: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        return pa.array([None if cell is None else cell_text(cell) for cell in cells], kind)
    return pa.array([None if cell == "" else cell for cell in cells], kind)
