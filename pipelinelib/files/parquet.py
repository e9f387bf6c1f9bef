"""NumPy arrays to and from Parquet."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from pipelinelib.files.arrow import to_arrow


def as_table(columns: Mapping[str, NDArray | pa.Array]) -> pa.Table:
    return pa.Table.from_arrays([to_arrow(values) for values in columns.values()], list(columns))


def read(path: Path, columns: list[str] | None = None, group: int | None = None) -> pa.Table:
    with pq.ParquetFile(path) as file:
        groups = range(file.num_row_groups) if group is None else [group]
        return file.read_row_groups(groups, columns, use_threads=False)


def write(path: Path, table: pa.Table) -> None:
    pq.write_table(table, path, compression="zstd")


class GroupWriter:
    """Writes a row group per fold, so that a reader can take one fold alone."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._writer: pq.ParquetWriter | None = None

    def append(self, fold: int, columns: Mapping[str, NDArray | pa.Array]) -> None:
        size = len(next(iter(columns.values())))
        table = as_table({"fold": np.full(size, fold, np.int16), **columns})
        if self._writer is None:
            repeating = [f.name for f in table.schema if f.name == "fold" or f.type == pa.string()]
            self._writer = pq.ParquetWriter(
                self.path,
                table.schema,
                compression="lz4",
                use_dictionary=repeating,
                write_statistics=["fold"],
            )
        self._writer.write_table(table, row_group_size=max(size, 1))

    def close(self) -> None:
        if self._writer:
            self._writer.close()
