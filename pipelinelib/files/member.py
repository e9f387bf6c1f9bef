"""One file, whether it lies on disk or in an archive."""

import bz2
import gzip
import lzma
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True, slots=True)
class Member:
    name: str  # with forward slashes, relative to the folder or archive
    place: str  # how messages name it
    size: int
    open: Callable[[], Any]  # gives a binary file, to be used in a `with` statement

    @property
    def suffix(self) -> str:
        """The ending that tells the format: `.csv` for `a.csv.gz`."""
        stem, suffix = os.path.splitext(self.name.lower())
        return os.path.splitext(stem)[1] if suffix in DECOMPRESSORS else suffix

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()
