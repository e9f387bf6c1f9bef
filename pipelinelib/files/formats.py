"""The readers, and which of them a path calls for."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pipelinelib.errors import InputError
from pipelinelib.files import reuters, tables
from pipelinelib.files.counted import read_counts, read_svmlight
from pipelinelib.files.folders import read_folders
from pipelinelib.files.member import Member
from pipelinelib.files.members import is_container, members_of
from pipelinelib.files.record import Record
from pipelinelib.files.request import Request


@dataclass(frozen=True)
class Format:
    read: Callable[[list[Member], Request], Iterator[Record]]
    suffixes: tuple[str, ...] = ()
    counted: bool = False  # it holds term counts, not text
    blank_is_question: bool = True  # a document without a label is one to classify


FORMATS = {
    "table": Format(tables.read_tables, tables.SUFFIXES),
    "folders": Format(read_folders),
    "reuters21578": Format(reuters.read_reuters, reuters.SUFFIXES, blank_is_question=False),
    "counts": Format(read_counts, (".dat", ".counts"), counted=True),
    "svmlight": Format(read_svmlight, (".svm", ".svmlight", ".libsvm"), counted=True),
}
ABOUT_THE_DATA = re.compile(r"(?i)(^|/)(read[_ ]?me|licen[cs]e)(\.\w+)?$")


@contextmanager
def open_records(
    path: Path, request: Request, usual: str | None = None
) -> Iterator[tuple[str, Iterator[Record]]]:
    """The format's name, and the records. `usual` is for a file whose ending says nothing."""
    with members_of(path, request.remarks, request.options.members) as members:
        top = min(member.name.count("/") for member in members)
        data = [m for m in members if m.name.count("/") > top or not ABOUT_THE_DATA.search(m.name)]
        name = request.options.format or infer(path, data, request.labelled) or usual
        if (
            name != "folders" or not request.labelled
        ):  # inside a class folder, any file is a document
            members = data or members
        if name is None:
            raise InputError(
                f"{path}: its ending does not tell its format. "
                f"Set `format` to one of {list(FORMATS)}."
            )
        if name != "table" and (request.options.authors or request.options.references):
            raise InputError(
                f"{path} is read as {name}, which has no authors or references column."
            )
        yield name, FORMATS[name].read(members, request)


def infer(path: Path, members: list[Member], labelled: bool) -> str | None:
    """By the files' endings; but folders of other files are classes, whatever lies beside them."""
    known = {suffix: name for name, kind in FORMATS.items() for suffix in kind.suffixes}
    names = {known[member.suffix] for member in members if member.suffix in known}
    others = [member.name.rpartition("/")[0] for member in members if member.suffix not in known]
    if len(names) == 1 and len(set(others)) < 2 and (labelled or len(others) * 2 < len(members)):
        return names.pop()
    return "folders" if is_container(path) else None
