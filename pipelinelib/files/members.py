"""The files at a path: those of a folder or an archive, or the one file that it is."""

import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import IO

from pipelinelib.errors import InputError
from pipelinelib.files.archives import refusing_damage, tar_members, zip_members
from pipelinelib.files.limits import check_size
from pipelinelib.files.member import DECOMPRESSORS, Member
from pipelinelib.files.remarks import Remarks
from pipelinelib.files.walk import printable, walk

TAR_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
ZIP_ENDINGS = (".zip", ".whl")


def is_container(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith((*TAR_ENDINGS, *ZIP_ENDINGS))


@contextmanager
def members_of(
    path: Path, remarks: Remarks, patterns: Sequence[str] = ()
) -> Iterator[list[Member]]:
    """The files at `path` that match any of `patterns`, decompressed and in order of name."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    check_size(path.stat().st_size, str(path))
    with refusing_damage(path), ExitStack() as stack:
        # An archive that was updated holds a name twice, and unpacking it keeps the last.
        by_name = {member.name: member for member in listed(path, stack, remarks)}
        for pattern in patterns:
            if not any(matches(name, [pattern]) for name in by_name):
                raise InputError(f"{path} holds no file that matches members: {pattern!r}.")
        if not by_name:
            raise InputError(f"{path} holds no files.")
        names = sorted(name for name in by_name if not patterns or matches(name, patterns))
        yield list(decompressed((by_name[name] for name in names), path))


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(name == p or fnmatch(name, p) or fnmatch(name, f"*/{p}") for p in patterns)


def listed(path: Path, stack: ExitStack, remarks: Remarks) -> Iterator[Member]:
    own_name = printable(path.name)
    if path.is_dir():
        for name, file, status in walk(path):
            check_size(status.st_size, file)
            yield Member(name, f"{own_name}/{name}", status.st_size, partial(open, file, "rb"))
    elif own_name.lower().endswith(TAR_ENDINGS):
        spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        yield from tar_members(path, spool, remarks)
    elif own_name.lower().endswith(ZIP_ENDINGS):
        yield from zip_members(path, stack.enter_context(zipfile.ZipFile(path)))
    elif path.is_file():
        yield Member(own_name, own_name, path.stat().st_size, partial(path.open, "rb"))
    else:
        raise InputError(f"{path} is a pipe or a device, which reads only once. Save it as a file.")


def decompressed(members: Iterable[Member], path: Path) -> Iterator[Member]:
    """Each compressed file is read through once, which finds its size and any damage."""
    total = 0
    for member in members:
        if compression(member) not in DECOMPRESSORS:
            yield member
            continue
        size = 0
        with refusing_damage(member.place), open_decompressed(member) as file:
            while block := file.read(1 << 20):
                size += len(block)
                check_size(total + size, f"What {path} unpacks to")
        total += size
        yield replace(member, size=size, open=partial(open_decompressed, member))


def compression(member: Member) -> str:
    return os.path.splitext(member.name)[1].lower()


@contextmanager
def open_decompressed(member: Member) -> Iterator[IO[bytes]]:
    with member.open() as packed, DECOMPRESSORS[compression(member)](packed) as file:
        yield file
