"""The files inside a folder or an archive. Nothing is ever written under a member's own name."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import IO, Any

from pipelinelib.errors import InputError
from pipelinelib.files.limits import MAX_MEMBERS, check_size
from pipelinelib.files.walk import is_junk, walk

TAR_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    EOFError,
    zlib.error,
    lzma.LZMAError,
)


@dataclass(frozen=True, slots=True)
class Member:
    name: str  # with forward slashes, relative to the folder or archive
    place: str  # how messages name it
    size: int
    open: Callable[[], Any]  # gives a binary file

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()


def is_container(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith((*TAR_ENDINGS, ".zip", ".whl"))


@contextmanager
def members_of(path: Path, patterns: Sequence[str] = ()) -> Iterator[list[Member]]:
    """The files at `path` in order of name; a plain file is its own only member."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    check_size(path.stat().st_size, str(path))
    with ExitStack() as stack:
        try:
            members = sorted(_list(path, stack), key=lambda member: member.name)
            for pattern in patterns:
                if not any(_matches(member.name, [pattern]) for member in members):
                    raise InputError(f"{path} holds no file that matches members: {pattern!r}.")
            if not members:
                raise InputError(f"{path} holds no files.")
            yield [m for m in members if not patterns or _matches(m.name, patterns)]
        except DAMAGE as error:
            raise InputError(f"{path} is damaged or cut short: {error}") from None


def check_zip(archive: zipfile.ZipFile, place: str) -> None:
    """`zipfile` never yields more than a member's declared size, so the declaration is enough."""
    entries = archive.infolist()
    _check_unpacked(len(entries), sum(entry.file_size for entry in entries), place)
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(f"{place} is protected by a password. Unpack it first.")


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(name == p or fnmatch(name, p) or fnmatch(name, f"*/{p}") for p in patterns)


def _check_unpacked(files: int, size: int, place: str) -> None:
    check_size(size, f"What {place} unpacks to")
    if files > MAX_MEMBERS:
        raise InputError(f"{place} holds more than the limit of {MAX_MEMBERS:,} files.")


def _list(path: Path, stack: ExitStack) -> Iterator[Member]:
    if path.is_dir():
        for name, file, status in walk(path):
            check_size(status.st_size, file)
            yield Member(name, f"{path.name}/{name}", status.st_size, partial(open, file, "rb"))
    elif path.name.lower().endswith(TAR_ENDINGS):
        spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        yield from _tar_members(path, spool)
    elif is_container(path):
        archive = stack.enter_context(zipfile.ZipFile(path))
        check_zip(archive, str(path))
        for entry in archive.infolist():
            if not entry.is_dir() and (name := _tidy(entry.filename)):
                opener = partial(archive.open, entry)
                yield Member(name, f"{path.name}/{name}", entry.file_size, opener)
    elif path.suffix.lower() in DECOMPRESSORS:
        opener, size = partial(DECOMPRESSORS[path.suffix.lower()], path), 0
        with opener() as unpacked:
            while block := unpacked.read(1 << 20):
                size += len(block)
                _check_unpacked(1, size, str(path))
        yield Member(path.stem, path.name, size, opener)
    else:
        yield Member(path.name, path.name, path.stat().st_size, partial(path.open, "rb"))


def _tar_members(path: Path, spool: IO[bytes]) -> Iterator[Member]:
    """A compressed tar reads only forwards, so its files are copied to one unnamed file."""

    def reopen(offset: int, size: int) -> IO[bytes]:
        spool.seek(offset)
        return io.BytesIO(spool.read(size))

    offset = unpacked = 0
    with tarfile.open(path) as archive:
        for number, entry in enumerate(archive, 1):
            unpacked += entry.size
            _check_unpacked(number, unpacked, str(path))
            # A hard link is how tar stores a second copy; a symbolic one may point anywhere.
            if (entry.isfile() or entry.islnk()) and (name := _tidy(entry.name)):
                try:
                    shutil.copyfileobj(archive.extractfile(entry) or io.BytesIO(), spool)
                except KeyError:
                    raise InputError(f"{path}: {name} links to a file outside it.") from None
                size = spool.tell() - offset
                unpacked += size - entry.size
                yield Member(name, f"{path.name}/{name}", size, partial(reopen, offset, size))
                offset += size


def _tidy(name: str) -> str:
    """The name without empty, `.` and `..` parts; nothing for what a system leaves behind."""
    name = name.encode(errors="replace").decode()
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    return "" if any(map(is_junk, parts)) else "/".join(parts)
