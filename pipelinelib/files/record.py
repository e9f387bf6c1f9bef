"""One document as a reader finds it."""

import unicodedata
from dataclasses import dataclass, field


@dataclass(slots=True)
class Record:
    place: str  # where a person can find it
    id: str | None  # None where the file has no ids, and blank where only this one is missing
    labels: list[str]  # none for a document to classify; several make it unusable
    text: str  # for formats that hold counts: terms and counts in turn, separated by spaces
    authors: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    year: int | None = None
    has_id: bool = True  # and not just the number of its row


def tidy(name: str) -> str:
    """A label or header without stray or invisible spaces."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\u200b", "").split())


def folded(name: str) -> str:
    """What spellings of one name have in common."""
    return tidy(unicodedata.normalize("NFKC", name).casefold())
