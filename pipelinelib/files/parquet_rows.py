"""The rows of a user's Parquet file."""

import json
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import pyarrow as pa

from pipelinelib.errors import InputError
from pipelinelib.files.columns import Cells, Columns
from pipelinelib.files.fields import MISSING, field
from pipelinelib.files.member import Member
from pipelinelib.files.request import Request

BATCH_ROWS = 1024


def parquet_cells(member: Member, request: Request, columns: Columns) -> Iterator[Cells]:
    import pyarrow.parquet as pq  # noqa: PLC0415  (slow to import, and only this needs it)

    try:
        with (
            member.open() as file,
            pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as table,
        ):
            yield from table_cells(table, member, request, columns)
    except (pa.ArrowException, OSError, OverflowError) as error:
        raise InputError(f"{member.place} cannot be read as Parquet: {error}") from None


def table_cells(table: Any, member: Member, request: Request, columns: Columns) -> Iterator[Cells]:
    schema = table.schema_arrow
    header = list(dict.fromkeys([*schema.names, *nested_names(schema)]))
    stored = {name: header[i] for name, i in columns.positions(header, member.place).items()}
    columns.require(stored, header, member.place)
    starts = tuple(f"{path}." for path in stored.values())
    outermost = [name for name in schema.names if any(s.startswith(f"{name}.") for s in starts)]
    label, *other_labels = request.options.label
    classes = class_names(schema, stored[label]) if label in stored and not other_labels else None
    passed = 0
    for batch in table.iter_batches(BATCH_ROWS, columns=None if columns.keeps_cells else outermost):
        numbers = range(passed + 1, passed + len(batch) + 1)
        places = [f"{member.place}, row {number}" for number in numbers]
        wanted = {name: column_of(batch, path) for name, path in stored.items()}
        if classes:
            wanted[label] = list(map(named_classes, wanted[label], repeat(classes), places))
        passed += len(batch)
        whole = batch.to_pylist(maps_as_pydicts="lossy") if columns.keeps_cells else None
        yield Cells(places, wanted, whole)


def column_of(batch: pa.RecordBatch, path: str) -> list[Any]:
    if path in batch.schema.names:
        return batch[path].to_pylist(maps_as_pydicts="lossy")
    cells = (field(row, path) for row in batch.to_pylist(maps_as_pydicts="lossy"))
    return [None if cell is MISSING else cell for cell in cells]


def nested_names(fields: Any, prefix: str = "") -> Iterator[str]:
    for one in fields:
        kind = one.type
        while pa.types.is_list(kind) or pa.types.is_large_list(kind):
            kind = kind.value_type
        yield prefix + one.name
        if pa.types.is_struct(kind):
            yield from nested_names(kind, f"{prefix}{one.name}.")


def class_names(schema: pa.Schema, column: str) -> list[str] | None:
    """Hugging Face stores numbers, and their names in the schema."""
    try:
        about = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    except ValueError:
        return None
    for path in (f"{column}.names", f"{column}.feature.names", f"{column}.0.names"):
        names = field(about, f"info.features.{path}")
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            return names
    return None


def named_classes(cell: Any, classes: list[str], place: str) -> list[Any] | None:
    """A negative number stands for "not labelled yet"."""
    labels = []
    for number in cell if isinstance(cell, list) else [cell]:
        if not isinstance(number, int):
            labels.append(number)
        elif number >= len(classes):
            raise InputError(f"{place}: the file names {len(classes)} classes, not {number + 1}.")
        elif number >= 0:
            labels.append(classes[number])
    return labels if labels or cell == [] else None
