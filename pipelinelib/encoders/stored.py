"""A study's own copy of an encoder, and its vectors as Parquet."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipelinelib.encoders.encoder import Encoder
from pipelinelib.files import arrow, parquet

IDENTITY = "encoder.json"


def pack(encoder: Encoder, archive: Path) -> None:
    """All its files in one zip, so that no later job needs a network or the hub's cache."""
    layout = encoder.layout()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr(zipfile.ZipInfo(IDENTITY), json.dumps(asdict(encoder)))
        for name in layout.files():
            packed.writestr(zipfile.ZipInfo(name), (layout.folder / name).read_bytes())


@contextmanager
def unpacked(archive: Path) -> Iterator[tuple[Encoder, str]]:
    """The encoder as a model is to name it, and a folder with its files."""
    with zipfile.ZipFile(archive) as packed, tempfile.TemporaryDirectory() as folder:
        packed.extractall(folder)
        yield Encoder(**json.loads(packed.read(IDENTITY))), folder


def write_vectors(path: Path, ids: pa.ChunkedArray, vectors: NDArray, encoder: Encoder) -> None:
    column = pa.FixedSizeListArray.from_arrays(arrow.to_arrow(vectors.ravel()), vectors.shape[1])
    table = pa.Table.from_arrays([ids, column], ["id", "vector"])
    parquet.write(path, table.replace_schema_metadata({IDENTITY: json.dumps(asdict(encoder))}))


def read_vectors(path: Path) -> tuple[NDArray, Encoder | None]:
    """The column `vector` of a file from `write_vectors`, or of a collection's documents."""
    table = parquet.read(path, ["vector"])
    numbers = arrow.to_numpy(table["vector"].combine_chunks().flatten())
    identity = (table.schema.metadata or {}).get(IDENTITY.encode())
    encoder = Encoder(**json.loads(identity)) if identity else None
    return np.reshape(numbers, (len(table), -1)), encoder
