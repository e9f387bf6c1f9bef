"""Reuters-21578's SGML."""

import html
import re
from collections.abc import Iterator

from pipelinelib.errors import InputError
from pipelinelib.files.decode import lines
from pipelinelib.files.member import Member
from pipelinelib.files.record import Record
from pipelinelib.files.request import Request

SUFFIXES = (".sgm", ".sgml")
STORY_TAG = re.compile(r"<(/?)REUTERS\b([^>]*)>", re.IGNORECASE)
TAG = re.compile(r"</?[A-Z]+>")
NEWID = re.compile(r"""NEWID\s*=\s*["']?(\w+)""", re.IGNORECASE)
WAS_INDEXED = re.compile(r"""\bTOPICS\s*=\s*["']?YES""", re.IGNORECASE)
ELEMENT = {
    name: re.compile(rf"<{name}\b[^>]*>(.*?)</{name}>", re.IGNORECASE | re.DOTALL)
    for name in ("TOPICS", "D", "TEXT", "TITLE", "BODY")
}


def read_reuters(members: list[Member], request: Request) -> Iterator[Record]:
    for member in members:
        content = "".join(lines(member, request))
        tags = STORY_TAG.finditer(content)
        for number, opening in enumerate(tags, 1):
            place, closing = f"{member.place}, story {number}", next(tags, None)
            if opening[1] or closing is None or not closing[1]:
                raise InputError(f"{place}: <REUTERS> and </REUTERS> do not pair up.")
            story, newid = content[opening.end() : closing.start()], NEWID.search(opening[2])
            topics = ELEMENT["D"].findall(inside("TOPICS", story)) if request.labelled else []
            labels = tuple(html.unescape(topic).strip() for topic in topics if topic.strip())
            text = f"{inside('TITLE', story)}\n{inside('BODY', story)}".strip()
            yield Record(
                place,
                newid[1] if newid else None,
                labels if labels or WAS_INDEXED.search(opening[2]) else None,
                html.unescape(text or TAG.sub(" ", inside("TEXT", story))),
            )


def inside(element: str, story: str) -> str:
    return " ".join(ELEMENT[element].findall(story))
