"""Tables: delimited text, workbooks, Parquet and JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.decode import lines
from pipelinelib.files.grids import Row, delimited_rows, workbook_rows
from pipelinelib.files.member import Member
from pipelinelib.files.record import Record, folded, tidy
from pipelinelib.files.request import Request

DELIMITED = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
JSON = (".jsonl", ".ndjson", ".json")
SUFFIXES = (*DELIMITED, *WORKBOOKS, *PARQUET, *JSON)

Cells = tuple[str, dict[str, Any]]  # a row's place, and its cells under the configured names
YEAR = re.compile(r"(?<![0-9])([12])[,.' \u00a0\u202f]?([0-9]{3})(?![0-9])")


class Columns:
    """The columns that a reading asks for, found whatever their letter case and spacing."""

    def __init__(self, request: Request) -> None:
        self.id = "id" if request.options.id is None else request.options.id
        required = [
            *request.options.text,
            request.options.authors,
            request.options.references,
            request.options.year,
        ]
        if request.labelled:
            required += [request.options.label, request.options.id]
        if (
            request.options.references
        ):  # they are matched against ids, so row numbers would make false links
            required += [self.id or "id"]
        self.required = [name for name in dict.fromkeys(required) if name]
        self.wanted = [name for name in dict.fromkeys([*self.required, self.id]) if name]
        self._folded = set(map(folded, self.required))

    def fit(self, cells: Sequence[Any]) -> int:
        return len(self._folded.intersection(folded(str(cell)) for cell in cells))

    def positions(self, header: Sequence[str], place: str) -> dict[str, int]:
        found = {}
        for name in self.wanted:
            exact = [i for i, cell in enumerate(header) if cell == name]
            matches = exact or [i for i, cell in enumerate(header) if folded(cell) == folded(name)]
            if len(matches) > 1:
                raise InputError(f"{place}: {len(matches)} columns are named {name!r}.")
            if matches:
                found[name] = matches[0]
        return found

    def require(self, found: Any, header: Sequence[str], place: str) -> None:
        for name in self.required:
            if name not in found:
                listed = ", ".join(repr(cell[:40]) for cell in header[:30] if cell) or "none"
                raise InputError(
                    f"{place}: there is no column {name!r}.{suggestion(name, header)} "
                    f"The columns are {listed}."
                )


def read_tables(members: list[Member], request: Request) -> Iterator[Record]:
    columns = Columns(request)
    for member in [m for m in members if m.suffix in SUFFIXES] or members:
        if member.suffix in PARQUET:
            rows = parquet_cells(member, columns)
        elif member.suffix in JSON:
            rows = json_cells(member, request, columns)
        else:
            grid = workbook_rows if member.suffix in WORKBOOKS else delimited_rows
            rows = grid_cells(grid(member, request, columns.fit), member, request, columns)
        for place, cells in rows:
            text = "\n".join([as_text(cells.get(name)) for name in request.options.text])
            name = as_text(cells[columns.id]).strip() if columns.id in cells else None
            record = Record(place, name, [], text)
            if request.labelled:
                record.labels += as_labels(cells.get(request.options.label))
            if request.options.authors:
                record.authors += map(folded, as_list(cells.get(request.options.authors)))
            if request.options.references:
                record.references += as_list(cells.get(request.options.references))
            if request.options.year:
                record.year = as_year(cells.get(request.options.year), place)
            if record.id or record.labels or text.strip() or record.authors or record.references:
                yield record


def grid_cells(
    rows: Iterator[Row], member: Member, request: Request, columns: Columns
) -> Iterator[Cells]:
    place, first = next(rows, (member.place, []))
    header = [as_text(cell) for cell in first]
    positions = columns.positions(header, place)
    columns.require(positions, header, place)
    first_text = min(positions[name] for name in request.options.text)
    for place, cells in islice(rows, request.options.skip_rows, None):
        if cells == first:  # files joined end to end repeat their header
            continue
        overflows = len(cells) > len(header) and as_text(list(cells[len(header) :])).strip()
        if overflows or (len(cells) <= first_text and "".join(cells).strip()):
            raise InputError(
                f"{place}: the row has {len(cells)} cells and the header {len(header)}. "
                "Text with a separator or a line break in it must be in quotation marks."
            )
        yield place, {name: cells[i] for name, i in positions.items() if i < len(cells)}


def parquet_cells(member: Member, columns: Columns) -> Iterator[Cells]:
    try:
        with (
            member.open() as file,
            pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as table,
        ):
            header = table.schema_arrow.names
            stored = {
                name: header[i] for name, i in columns.positions(header, member.place).items()
            }
            columns.require(stored, header, member.place)
            batches = table.iter_batches(1024, columns=list(set(stored.values())))
            for number, row in enumerate((row for b in batches for row in b.to_pylist()), 1):
                yield f"{member.place}, row {number}", {name: row[s] for name, s in stored.items()}
    except pa.ArrowException as error:
        raise InputError(f"{member.place} cannot be read as Parquet: {error}") from None


def json_cells(member: Member, request: Request, columns: Columns) -> Iterator[Cells]:
    keys_seen: dict[str, None] = {}
    positions: dict[tuple[str, ...], dict[str, int]] = {}
    for place, row in json_objects(member, request):
        if not isinstance(row, dict):
            raise InputError(f'{place}: expected an object such as {{"text": ...}}.')
        keys, values = tuple(row), list(row.values())
        if keys not in positions:
            positions[keys] = columns.positions(keys, place)
            keys_seen.update(dict.fromkeys(keys))
        yield place, {name: values[i] for name, i in positions[keys].items()}
    columns.require(set().union(*positions.values()), list(keys_seen), member.place)


def json_objects(member: Member, request: Request) -> Iterator[tuple[str, Any]]:
    def load(text: str, first_line: int) -> Any:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            raise InputError(f"{member.place}, line {line}: not JSON ({error.msg}).") from None

    source = lines(member, request)
    for number, line in enumerate(source, 1):
        if line.lstrip().startswith("["):
            for item, row in enumerate(load(line + "".join(source), number), 1):
                yield f"{member.place}, item {item}", row
        elif line.strip():
            yield f"{member.place}, line {number}", load(line.rstrip(), number)


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list):
        return " ".join(map(as_text, cell))
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if cell is None or cell != cell:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def as_labels(cell: Any) -> list[str]:
    names = map(as_text, cell) if isinstance(cell, list) else [as_text(cell)]
    return list(filter(None, map(tidy, names)))


def as_list(cell: Any) -> list[str]:
    if cell is None:
        return []
    items = map(as_text, cell) if isinstance(cell, list) else as_text(cell).split(";")
    return [item.strip() for item in items if item.strip()]


def as_year(cell: Any, place: str) -> int | None:
    text = as_text(cell).strip()
    if text.casefold() in ("", "na", "n/a", "nan", "null", "none", "-", "n.d."):
        return None
    if not (found := YEAR.search(text)):
        raise InputError(f"{place}: {text[:40]!r} has no four-digit year.")
    return int(found[1] + found[2])
