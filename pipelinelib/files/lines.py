"""A document on each line: alone, or with fastText's labels."""

import re
from collections.abc import Iterator

from pipelinelib.errors import InputError
from pipelinelib.files.decode import lines
from pipelinelib.files.member import Member
from pipelinelib.files.record import Record, tidy
from pipelinelib.files.request import Request

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?!\S)")


def read_lines(members: list[Member], request: Request) -> Iterator[Record]:
    if request.labelled:
        raise InputError(f"{members[0].place} is read as lines of text, which have no labels.")
    for place, line in placed_lines(members, request):
        yield Record(place, None, None, line)


def read_fasttext(members: list[Member], request: Request) -> Iterator[Record]:
    for place, line in placed_lines(members, request):
        labels = FASTTEXT_LABEL.findall(line) if request.labelled else []
        text = FASTTEXT_LABEL.sub("", line).strip()
        yield Record(place, None, tuple(map(tidy, labels)) or None, text)


def placed_lines(members: list[Member], request: Request) -> Iterator[tuple[str, str]]:
    for member in members:
        for number, line in enumerate(lines(member, request), 1):
            yield f"{member.place}, line {number}", line.rstrip("\r\n")
