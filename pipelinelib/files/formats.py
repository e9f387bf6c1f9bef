"""The readers, and which of them a path calls for."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pipelinelib.errors import InputError
from pipelinelib.files import reuters, tables
from pipelinelib.files.columns import Columns
from pipelinelib.files.counted import read_counts, read_svmlight
from pipelinelib.files.delimited import (
    NO_SEPARATOR,
    TAB,
    choose_separator,
    regularity,
    split_alone,
    top_lines,
)
from pipelinelib.files.folders import read_folders
from pipelinelib.files.header import has_usual_names, named_header
from pipelinelib.files.lines import FASTTEXT_LABEL, read_fasttext, read_lines
from pipelinelib.files.member import Member
from pipelinelib.files.members import is_container, members_of
from pipelinelib.files.record import Record, Records, as_columns
from pipelinelib.files.request import COUNTED_FORMATS, Request


@dataclass(frozen=True)
class Format:
    read: Callable[[list[Member], Request], Iterator[Records]]
    suffixes: tuple[str, ...] = ()
    blank_is_question: bool = True  # a document without a label is one to classify


def by_record(
    read: Callable[[list[Member], Request], Iterator[Record]],
) -> Callable[[list[Member], Request], Iterator[Records]]:
    return lambda members, request: as_columns(read(members, request))


FORMATS = {
    "table": Format(tables.read_tables, tables.SUFFIXES),
    "folders": Format(by_record(read_folders)),
    "fasttext": Format(by_record(read_fasttext)),
    "lines": Format(by_record(read_lines)),
    "reuters21578": Format(
        by_record(reuters.read_reuters), reuters.SUFFIXES, blank_is_question=False
    ),
    "counts": Format(by_record(read_counts), (".dat", ".counts")),
    "svmlight": Format(by_record(read_svmlight), (".svm", ".svmlight", ".libsvm")),
}
BY_SUFFIX = {suffix: name for name, kind in FORMATS.items() for suffix in kind.suffixes}
UNREADABLE = {
    ".arff": "Weka's ARFF format. Save it as CSV: Weka's Explorer can",
    ".xml": "XML. Convert it to CSV or JSON",
    ".zst": "Zstandard's compression. Unpack it first",
    ".7z": "7-Zip's archive format. Unpack it first",
    ".rar": "RAR's archive format. Unpack it first",
    **dict.fromkeys((".arrow", ".feather"), "Arrow's own format. Save it as Parquet"),
    **dict.fromkeys(
        (".pdf", ".doc", ".docx", ".odt", ".rtf"), "a format for pages. Save it as text"
    ),
}
ABOUT_THE_DATA = re.compile(r"(?i)(^|/)(read[_ ]?me|licen[cs]e)(\.\w+)?$")


@contextmanager
def open_records(
    path: Path, request: Request, usual: str | None = None
) -> Iterator[tuple[str, Iterator[Records]]]:
    """The format's name, and a record for every row.

    `usual` is the format of a model's own documents, for a file that does not tell its own.
    """
    options = request.options
    with members_of(path, request.remarks, options.members) as members:
        top = min(member.name.count("/") for member in members)
        data = [m for m in members if m.name.count("/") > top or not ABOUT_THE_DATA.search(m.name)]
        data = data or members
        name = options.format or infer(path, data, request, usual)
        columns = options.authors, options.references, options.group, options.venue, options.vectors
        if name != "table" and any(columns):
            raise InputError(
                f"{path} is read as {name}, which has no column of authors, references, "
                "groups, venues or vectors."
            )
        is_class_folders = name == "folders" and request.labelled  # there, any file is a document
        chosen = members if is_class_folders else files_to_read(data, name, request)
        names = {member.name for member in chosen}
        for member in members:
            if member.name not in names:
                request.remarks.add(f"Skipped, as the rest is read as {name}", member.place)
        yield name, FORMATS[name].read(chosen, request)


def files_to_read(members: list[Member], name: str, request: Request) -> list[Member]:
    if name == "folders" and not request.options.format:
        return [member for member in members if member.suffix not in tables.SUFFIXES] or members
    if name in COUNTED_FORMATS:  # such files have all sorts of endings
        return members
    return [member for member in members if member.suffix in FORMATS[name].suffixes] or members


def infer(path: Path, members: list[Member], request: Request, usual: str | None) -> str:
    """By the files' endings, and else by their first lines.

    Several folders of other files are classes, whatever lies beside them.
    """
    names = {BY_SUFFIX[member.suffix] for member in members if member.suffix in BY_SUFFIX}
    others = [member for member in members if member.suffix not in BY_SUFFIX]
    folders = {member.name.rpartition("/")[0] for member in others}
    are_documents = len(folders) > 1 if request.labelled else len(others) * 2 > len(members)
    if len(names) == 1 and not are_documents:
        return names.pop()
    if names and not others:
        raise InputError(f"{path} mixes the formats {sorted(names)}. Choose files with `members`.")
    if len(members) == 1 and members[0].suffix in UNREADABLE:
        raise InputError(f"{members[0].place} is in {UNREADABLE[members[0].suffix]}.")
    if not is_container(path):
        return lone_file_format(members[0], request, usual)
    stated = stated_format(members[0], request) if len(folders) == 1 and not names else None
    if stated and all(stated_format(member, request) == stated for member in members):
        return stated
    return "folders"


def stated_format(member: Member, request: Request) -> str | None:
    """The format that a file's first line shows, by fastText's labels or by naming the columns."""
    try:
        first = [line for line in top_lines(member, request.trial()) if line.strip()][:1]
    except InputError:  # the reader will say what is wrong with it
        return None
    if first and FASTTEXT_LABEL.search(first[0]):
        return "fasttext"
    columns = Columns(request)
    separator, _ = choose_separator(first, columns)
    named, _ = named_header([split_alone(line, separator) for line in first], columns)
    return "table" if named else None


def lone_file_format(member: Member, request: Request, usual: str | None) -> str:
    if name := stated_format(member, request):
        return name
    if usual and (usual in COUNTED_FORMATS or usual == "reuters21578"):
        return usual
    if looks_like_a_table(member, request):
        return "table"
    if request.labelled:
        raise InputError(
            f"{member.place}: neither its ending nor its first lines tell its format. "
            f"Set `format` to one of {list(FORMATS)}."
        )
    if usual == "folders":
        remark = "Read as one document, like the model's own; `format: lines` makes each line one"
        request.remarks.add(remark, member.place)
        return usual
    return "lines"


def looks_like_a_table(member: Member, request: Request) -> bool:
    top = top_lines(member, request.trial())
    columns = Columns(request)
    separator, _ = choose_separator(top, columns)
    if separator == NO_SEPARATOR:
        return False
    if request.labelled or 2 * sum(TAB in line for line in top) > len(top):
        return True
    # New documents may be lines of prose, which has commas too.
    is_headed = has_usual_names([split_alone(line, separator) for line in top])
    return regularity(top, separator) == 1 and (is_headed or columns.are_numbered)
