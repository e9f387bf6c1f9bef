"""The files in a zip or a tar. Nothing is ever written under a file's own name."""

import io
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from pipelinelib.errors import InputError
from pipelinelib.files.limits import check_size, check_unpacked
from pipelinelib.files.member import Member
from pipelinelib.files.remarks import Remarks
from pipelinelib.files.walk import is_junk, printable

ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
ZIP_PASSWORD_FLAG = 0x1
ZIP_UTF8_FLAG = 0x800
DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    NotImplementedError,  # zipfile's word for a version or flag that does not exist
    UnicodeDecodeError,  # of a name in a zip
)


@contextmanager
def refusing_damage(place: str | Path) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, OSError) as error:
        # gzip and bz2 raise OSErrors of their own, which unlike the system's have no number.
        if isinstance(error, OSError) and error.errno is not None:
            raise
        raise InputError(f"{place} is damaged or cut short: {error}") from None


def check_zip(archive: zipfile.ZipFile, place: str) -> None:
    """`zipfile` never yields more than a file's declared size, so the declaration is enough."""
    entries = archive.infolist()
    check_unpacked(len(entries), sum(entry.file_size for entry in entries), place)
    for entry in entries:
        if entry.flag_bits & ZIP_PASSWORD_FLAG:
            raise InputError(f"{place} is protected by a password. Unpack it first.")
        if entry.header_offset < 0:
            raise zipfile.BadZipFile(f"{entry.filename} starts before the archive")
        if entry.compress_type not in ZIP_METHODS:
            raise InputError(
                f"{place} is compressed by a method that Python cannot read, such as the "
                "Deflate64 that Windows uses for large files. Unpack it first."
            )


def zip_members(path: Path, archive: zipfile.ZipFile) -> Iterator[Member]:
    check_zip(archive, str(path))
    for entry in archive.infolist():
        if (name := tidy_name(zip_name(entry))) and not entry.is_dir():
            yield Member(name, f"{path.name}/{name}", entry.file_size, partial(archive.open, entry))


def zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without the flag that says so."""
    if entry.flag_bits & ZIP_UTF8_FLAG:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def tar_members(path: Path, spool: IO[bytes], remarks: Remarks) -> Iterator[Member]:
    """A compressed tar reads only forwards, so its files are copied to the unnamed `spool`."""

    def reopen(offset: int, size: int) -> IO[bytes]:
        spool.seek(offset)
        return io.BytesIO(spool.read(size))

    unpacked = 0
    with tarfile.open(path) as archive:
        for number, entry in enumerate(archive, 1):
            unpacked += entry.size
            check_unpacked(number, unpacked, str(path))
            name = tidy_name(entry.name)
            place = f"{path.name}/{name}"
            if name and entry.issym():
                remarks.add("Skipped, since a symbolic link may point anywhere", place)
            elif name and (entry.isfile() or entry.islnk()):  # a hard link is a second copy
                offset = spool.tell()
                try:
                    shutil.copyfileobj(archive.extractfile(entry) or io.BytesIO(), spool)
                except KeyError:
                    raise InputError(f"{path}: {name} links to a file outside it.") from None
                size = spool.tell() - offset
                unpacked += size - entry.size
                yield Member(name, place, size, partial(reopen, offset, size))
        check_tar_end(archive, path)


def check_tar_end(archive: tarfile.TarFile, path: Path) -> None:
    """`tarfile` takes a broken header for the end, where a whole tar has only zeros left.

    Reading those also makes the decompressor compare its checksum.
    """
    padding = 0
    while block := archive.fileobj.read(1 << 20):
        if block.strip(b"\0"):
            raise tarfile.ReadError("a file's header is broken")
        padding += len(block)
        check_size(padding, f"What {path} unpacks to")
    if padding < tarfile.BLOCKSIZE:
        raise tarfile.ReadError("its end is missing")


def tidy_name(name: str) -> str:
    """The name without empty, `.` and `..` parts; nothing for what a system leaves behind."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    if any(map(is_junk, parts)):
        return ""
    return printable("/".join(parts))
