"""The files under a folder, as both the readers and the fingerprints see them."""

import os
from collections.abc import Iterator
from pathlib import Path

from pipelinelib.errors import InputError

JUNK_STARTS = (".", "~$", "_committed_", "_started_")
JUNK_NAMES = ("__macosx", "thumbs.db", "desktop.ini", "_success", "_metadata", "_common_metadata")


def is_junk(name: str) -> bool:
    """Hidden files, and what operating systems, office programs and Spark leave behind."""
    return name.startswith(JUNK_STARTS) or name.lower() in JUNK_NAMES


def printable(name: str) -> str:
    """Bytes that are not UTF-8 are taken for Latin-1, so that different names stay different."""
    if name.isascii():
        return name
    try:
        return name.encode().decode()
    except UnicodeEncodeError:
        return name.encode(errors="surrogateescape").decode("latin-1")


def walk(
    folder: str | Path, prefix: str = "", above: tuple[str, ...] = ()
) -> Iterator[tuple[str, str, os.stat_result]]:
    """Each file's relative name, path and status, in order of name. Links are followed."""
    real = os.path.realpath(folder)
    if real in above:
        raise InputError(f"{folder} links to a folder that contains it.")
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if is_junk(entry.name):
            continue
        name = prefix + printable(entry.name)
        if entry.is_dir():
            yield from walk(entry.path, f"{name}/", (*above, real))
        elif entry.is_file():
            yield name, entry.path, entry.stat()
        elif entry.is_symlink():
            raise InputError(f"{entry.path} links to a file that does not exist.")
