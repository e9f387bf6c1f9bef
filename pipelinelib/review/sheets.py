"""The sheets that `suspects` and `next` write, as they come back with `corrected` filled in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pipelinelib.corpus.label_sets import JOINER, NO_LABEL
from pipelinelib.errors import InputError
from pipelinelib.files.cells import CellError, as_labels, as_text
from pipelinelib.files.fields import folded_key
from pipelinelib.files.formats import open_records
from pipelinelib.files.record import Labels
from pipelinelib.files.request import FileOptions, Request
from pipelinelib.files.sheets import NUMBER, Column
from pipelinelib.files.spreadsheet import as_given

CORRECTED = "corrected"
DELIMITED = (".csv", ".tsv")


class Correction(NamedTuple):
    place: str  # in the sheet
    labels: tuple[str, ...]  # as typed
    suggested: Labels
    id: str
    fingerprint: str  # blank if the column is gone
    origin: str  # the row's place in the file that the sheet was made from
    text: str

    @property
    def row_key(self) -> str:
        return self.fingerprint.partition("-")[0]

    @property
    def label_key(self) -> str:
        return self.fingerprint.partition("-")[2]

    @property
    def is_from_next(self) -> bool:
        """That reads no labels."""
        return bool(self.row_key) and not self.label_key


def labels_cell(labels: Iterable[Any]) -> str:
    """As `corrected` is to be filled in."""
    return JOINER.join(map(str, labels)) or NO_LABEL


def columns_of(names: Iterable[str], classes: Sequence[Any]) -> list[Column]:
    """Of a sheet whose `corrected` is to be filled in."""
    special = [
        Column("credibility", NUMBER),
        Column("confidence", NUMBER),
        Column(CORRECTED, choices=list(map(str, classes))),
    ]
    by_name = {column.name: column for column in special}
    return [by_name.get(name, Column(name)) for name in names]


def read_corrections(paths: Sequence[Path]) -> list[Correction]:
    """The rows that are filled in, in the order of the files."""
    return [correction for path in paths for correction in filled_in(sheet_rows(path))]


def sheet_rows(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    options = FileOptions(format="table", text=[CORRECTED], id="")
    is_delimited = path.suffix.lower() in DELIMITED
    with open_records(path, Request(options, labelled=False, keeps_cells=True)) as (_, records):
        for some in records:
            for place, cells in zip(some.place, some.cells, strict=True):
                row = cells or {}
                yield place, {n: as_given(c) for n, c in row.items()} if is_delimited else row


def filled_in(rows: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[Correction]:
    """From rows with their places."""
    for place, row in rows:
        cells = {folded_key(name): cell for name, cell in row.items()}
        try:
            labels = as_labels(cells.get(CORRECTED))
            if labels is not None:
                name, fingerprint, origin, text = (
                    as_text(cells.get(column)).strip()
                    for column in ("id", "fingerprint", "place", "text")
                )
                suggested = as_labels(cells.get("suggested"))
                yield Correction(place, labels, suggested, name, fingerprint.lower(), origin, text)
        except CellError as error:
            raise InputError(f"{place}: a cell {error}") from None


def refuse_to_overwrite(path: Path) -> None:
    """A sheet that someone has filled in may be the only copy of their work."""
    try:
        is_filled = path.is_file() and any(filled_in(sheet_rows(path)))
    except InputError:  # it is no such sheet
        return
    if is_filled:
        raise InputError(
            f"{path} has corrections in it, which would be lost. Choose another output."
        )
