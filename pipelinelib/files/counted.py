"""Formats that hold term counts already: the authors', and svmlight."""

import re
from collections.abc import Iterator

from pipelinelib.errors import InputError
from pipelinelib.files.decode import lines
from pipelinelib.files.member import Member
from pipelinelib.files.record import Record, tidy
from pipelinelib.files.request import Request

COUNT = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]{1,2})?"
AUTHORS_LINE = re.compile(rf"([^;]++);([0-9]*+);(?i:CLASS)=([^;]*+)((?:;[^;\s]++;{COUNT})*+);*")
SVMLIGHT_LINE = re.compile(rf"([^\s:]++(?=\s|$))?\s*(?:qid:\S+)?((?:\s*+[0-9]++:{COUNT})*+)")


def read_counts(members: list[Member], request: Request) -> Iterator[Record]:
    shape = "id;year;CLASS=label;term;count;term;count;..."
    for place, found in matched_lines(members, request, AUTHORS_LINE, shape):
        labels = (tidy(found[3]),) if request.labelled and found[3].strip() else None
        year = int(found[2]) if found[2] and request.options.year else None
        yield Record(place, found[1].strip(), labels, found[4].replace(";", " "), year=year)


def read_svmlight(members: list[Member], request: Request) -> Iterator[Record]:
    shape = "label term:count term:count ..., with numbers for terms"
    for place, found in matched_lines(members, request, SVMLIGHT_LINE, shape, comment="#"):
        # The format's labels are numbers, so +1, 1 and 1.0 are one class.
        names = (found[1] or "").split(",") if request.labelled else []
        labels = [re.sub(r"^\+|(?<=[0-9])\.0*$", "", name) for name in names if name]
        yield Record(place, None, tuple(labels) or None, found[2].replace(":", " "))


def matched_lines(
    members: list[Member],
    request: Request,
    pattern: re.Pattern[str],
    shape: str,
    comment: str = "\n",
) -> Iterator[tuple[str, re.Match[str]]]:
    for member in members:
        for number, line in enumerate(lines(member, request), 1):
            if line := line.partition(comment)[0].strip():
                place = f"{member.place}, line {number}"
                if not (found := pattern.fullmatch(line)):
                    start = pattern.match(line)
                    rest = line[start.end() if start else 0 :]
                    raise InputError(
                        f"{place}: cannot read {rest[:30]!r}. "
                        f"Expected {shape} and no negative count."
                    )
                yield place, found
