"""Tables, in one file or in many parts: a record for every row."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import pyarrow as pa

from pipelinelib.errors import InputError
from pipelinelib.files.cells import (
    CellError,
    as_flag,
    as_labels,
    as_list,
    as_text,
    as_vector,
    as_year,
)
from pipelinelib.files.columns import Cells, Columns, MissingColumnError
from pipelinelib.files.delimited import delimited_cells
from pipelinelib.files.json_rows import json_cells
from pipelinelib.files.label_columns import FlagCensus, flagged_labels, joined_labels, spare_columns
from pipelinelib.files.limits import MAX_DOCUMENT_BYTES, check_size
from pipelinelib.files.member import Member
from pipelinelib.files.parquet_rows import parquet_cells
from pipelinelib.files.record import Labels, Records, folded
from pipelinelib.files.request import Request
from pipelinelib.files.workbooks import workbook_cells

READERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), delimited_cells),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), workbook_cells),
    **dict.fromkeys((".parquet", ".pq"), parquet_cells),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), json_cells),
}
SUFFIXES = tuple(READERS)
FILES_COMPARED = 10
COLUMNS_LISTED = 30

labels_of_text = lru_cache(maxsize=4096)(as_labels)
flag_of_text = lru_cache(maxsize=64)(as_flag)


def read_tables(members: list[Member], request: Request) -> Iterator[Records]:
    request, are_flags = settled_label_columns(members, request)
    for member in sorted(members, key=part_order):
        if not member.size and len(members) > 1:  # Spark leaves such parts
            request.remarks.add("Skipped, as it is empty", member.place)
            continue
        id_column = Columns(request).id
        try:
            for cells in cells_of(member, request):
                yield as_records(cells, id_column, request, are_flags)
        except MissingColumnError as error:
            raise InputError(f"{error}{other_files_advice(members, member, request)}") from None


def settled_label_columns(members: list[Member], request: Request) -> tuple[Request, bool]:
    """The request with its columns of labels, and whether each of them is one label's 0 or 1.

    With `multi_label` and no column `label`, they are the table's columns of 0 and 1.
    """
    options = request.options
    parts = [member for member in members if member.size]
    if not request.labelled or not parts:
        return request, False

    def with_labels(names: list[str]) -> Request:
        return replace(request, options=options.model_copy(update={"label": names}))

    def census(names: list[str]) -> FlagCensus:
        trial = with_labels(names).trial()
        return FlagCensus((cells for part in parts for cells in cells_of(part, trial)), names)

    if len(options.label) > 1:
        return request, census(options.label).are_flags(options.label)
    if not options.multi_label or options.label != ["label"]:
        return request, False
    spare = columns_if_no_labels(parts[0], request)
    try:
        counted = census(spare) if spare else None
    except MissingColumnError:  # reading will name the column, and not one of these
        return request, False
    flags = [name for name in spare if counted and counted.are_flags([name])]
    if len(flags) < 2:
        return request, False
    listed = ", ".join(map(repr, flags[:COLUMNS_LISTED])) + ", ..." * (len(flags) > COLUMNS_LISTED)
    request.remarks.add(f"Took the columns {listed} for the labels", parts[0].place)
    return with_labels(flags), True


def columns_if_no_labels(member: Member, request: Request) -> list[str]:
    """The columns that might stand in for `label`, if the table lacks it."""
    try:
        any("label" in cells.columns for cells in cells_of(member, request.trial()))
    except MissingColumnError as error:
        return spare_columns(error.header, Columns(request))
    return []


def part_order(member: Member) -> list[str]:
    """part-2 comes before part-10."""
    return [
        piece.zfill(20) if piece.isdecimal() else piece
        for piece in re.split("([0-9]+)", member.name)
    ]


def cells_of(member: Member, request: Request) -> Iterator[Cells]:
    columns = Columns(request)
    in_path = partition_cells(member, columns)
    columns.required = [name for name in columns.required if name not in in_path]
    for places, found, whole in READERS.get(member.suffix, delimited_cells)(
        member, request, columns
    ):
        found = {name: [cell] * len(places) for name, cell in in_path.items()} | found
        yield Cells(places, found, whole and [in_path | row for row in whole])


def partition_cells(member: Member, columns: Columns) -> dict[str, Any]:
    """A partitioned data set keeps a column in its folders' names, as in `label=sport/`."""
    names = [
        name
        for name in columns.wanted
        if f"/{name}=" in f"/{member.name}" and name not in columns.text
    ]
    if not names:
        return {}
    from pyarrow import dataset  # noqa: PLC0415  (slow to import, and seldom needed)

    partitioning = dataset.HivePartitioning(pa.schema([(name, pa.string()) for name in names]))
    return dict.fromkeys(names) | dataset.get_partition_keys(partitioning.parse(member.name))


def as_records(cells: Cells, id_column: str, request: Request, are_flags: bool = False) -> Records:
    options = request.options
    places = cells.places

    def converted(column: str | None, convert: Callable[[Any], Any], absent: Any = ()) -> list[Any]:
        if column not in cells.columns:
            return [absent] * len(places)
        values = []
        try:
            for cell in cells.columns[column]:
                values.append(convert(cell))
        except CellError as error:
            raise InputError(f"{places[len(values)]}: the column {column!r} {error}") from None
        return values

    parts = [converted(column, as_text, "") for column in options.text]
    texts = parts[0] if len(parts) == 1 else list(map("\n".join, zip(*parts, strict=True)))
    longest = max(texts, key=len)
    check_size(len(longest), f"{places[texts.index(longest)]}: the text", MAX_DOCUMENT_BYTES)
    labels: list[Labels] = [None] * len(places)
    if are_flags:
        flags = [converted(column, flag_of, None) for column in options.label]
        labels = flagged_labels(options.label, flags)
    elif request.labelled:
        labels = joined_labels([converted(column, labels_of, None) for column in options.label])
    return Records(
        places,
        converted(id_column, lambda cell: as_text(cell).strip(), None),
        labels,
        texts,
        converted(options.authors, lambda cell: list(map(folded, as_list(cell)))),
        converted(options.references, as_list),
        converted(options.year, as_year, None),
        converted(options.group, lambda cell: folded(as_text(cell)) or None, None),
        converted(options.venue, lambda cell: folded(as_text(cell)), None),
        converted(options.vectors, as_vector, None),
        cells.whole or [None] * len(places),
    )


def flag_of(cell: Any) -> bool | None:
    return flag_of_text(cell) if isinstance(cell, str) else as_flag(cell)


def labels_of(cell: Any) -> Labels:
    return labels_of_text(cell) if isinstance(cell, str) else as_labels(cell)


def other_files_advice(members: list[Member], faulty: Member, request: Request) -> str:
    """An archive often holds a test file or a sample answer beside the table that is meant."""
    fitting = []
    for member in [other for other in members if other is not faulty][:FILES_COMPARED]:
        try:
            if sum(1 for _ in cells_of(member, request)):
                fitting.append(member.name)
        except InputError:
            continue
    if not fitting:
        return ""
    listed = ", ".join(fitting)
    return f" Those asked for are in {listed}: choose files as in `members: {fitting[-1]}`."
