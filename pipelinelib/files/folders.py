"""A folder per class, with a file per document."""

import os
from collections import defaultdict
from collections.abc import Iterator

from pipelinelib.errors import InputError
from pipelinelib.files import tables
from pipelinelib.files.decode import document_texts, not_text
from pipelinelib.files.member import Member
from pipelinelib.files.record import Record, tidy
from pipelinelib.files.request import Request

NOT_TEXT = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".xls", ".xlsx")


def read_folders(members: list[Member], request: Request) -> Iterator[Record]:
    for member in members:
        if member.suffix in NOT_TEXT and "/" in member.name:
            raise not_text(member)
    if not request.labelled:
        for member, text in zip(members, document_texts(members, request), strict=True):
            yield Record(member.place, member.name, None, text)
        return

    paths = class_paths(members)
    level = request.options.label_level or plain_level(list(paths), members[0].place.split("/")[0])
    paths = {parts: member for parts, member in paths.items() if len(parts) > level}
    inside = {member.name for member in paths.values()}
    for member in members:
        if (
            member.name in inside
            and member.suffix in tables.SUFFIXES
            and not request.options.format
        ):
            raise InputError(
                f"{member.place} looks like a table, among folders of documents. Choose the files "
                "to read with `members`, or set `format: folders` if it is one document."
            )
        if member.name not in inside:
            request.remarks.add("Skipped, as it is in no class's folder", member.place)
    # One name with one text in several folders is one document with several classes.
    records: dict[tuple[str, str], Record] = {}
    texts = document_texts(list(paths.values()), request)
    for (parts, member), text in zip(paths.items(), texts, strict=True):
        key = (parts[-1] if text.strip() else member.name, text)
        record = records.get(key) or Record(member.place, "/".join(parts), None, text)
        labels = sorted({*(record.labels or ()), tidy(parts[level - 1])})
        records[key] = record._replace(labels=tuple(labels))
    yield from records.values()


def class_paths(members: list[Member]) -> dict[tuple[str, ...], Member]:
    """Paths below the folders that merely wrap the classes, without the files beside them."""
    paths = {tuple(member.name.split("/")): member for member in members}
    while True:
        paths = {parts: member for parts, member in paths.items() if len(parts) > 1}
        if len({parts[0] for parts in paths}) > 1:
            return paths
        if not paths:
            raise InputError(
                f"{os.path.dirname(members[0].place) or members[0].place}: expected two or more "
                "folders, each holding the documents of one class."
            )
        paths = {parts[1:]: member for parts, member in paths.items()}


def plain_level(paths: list[tuple[str, ...]], place: str) -> int:
    """1, unless the folders of the second level could as well be the classes."""
    parents = defaultdict(set)
    for parts in paths:
        if len(parts) > 2:
            parents[parts[1]].add(parts[0])
    for name, outer in parents.items():
        if len(outer) > 1:
            first, second = sorted(outer)[:2]
            raise InputError(
                f"{place}: both {first!r} and {second!r} hold a folder {name!r}. Set `label_level` "
                f"to 1 if {first!r} is a class, or to 2 if {name!r} is."
            )
    return 1
