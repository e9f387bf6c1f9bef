"""Lists of authors that are separated by commas or `and`, not by semicolons."""

import re
from collections.abc import Sequence

from pipelinelib.corpus.batches import Rows, objects

AND = re.compile(r",? (?:and|&) ")
INITIALS = re.compile(r"(?:\w\.[ -]?)+|\w|[js]r\.?")
LISTING_SHARE = 0.2


def apparent_separator(authors: Sequence[list[str]]) -> str:
    """From each document's names as cut at semicolons, in lower case."""
    if any(len(names) > 1 for names in authors):
        return ";"
    cells = [names[0] for names in authors if names]
    pieces = [piece for cell in cells for piece in AND.split(cell) if "," in piece]
    # `ann lee, bo chen` is two people, and `lee, ann` one.
    lists = sum(
        len(names) > 1 and all(" " in n for n in names) for names in map(cut_at_commas, pieces)
    )
    if lists > max(len(pieces) / 2, LISTING_SHARE * len(cells)) or lists == len(pieces) > 0:
        return ","
    return (
        "and" if sum(bool(AND.search(cell)) for cell in cells) > LISTING_SHARE * len(cells) else ";"
    )


def separate_authors(rows: Rows, separator: str | None) -> None:
    if separator in (",", "and"):
        rows["authors"] = objects(separated(names, separator) for names in rows["authors"])


def separated(names: Sequence[str], separator: str) -> list[str]:
    pieces = [piece for name in names for piece in AND.split(name)]
    if separator == "and":
        return pieces
    return [name for piece in pieces for name in cut_at_commas(piece)]


def cut_at_commas(piece: str) -> list[str]:
    """Initials after a comma belong to the name before it."""
    names: list[str] = []
    for part in filter(None, map(str.strip, piece.split(","))):
        if names and INITIALS.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names
