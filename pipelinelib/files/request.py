"""What a reader is asked to do."""

import codecs
from typing import Literal

from pydantic import Field, field_validator

from pipelinelib.settings import OneOrMore, Settings


class FileOptions(Settings):
    """Where in a file the documents are."""

    format: Literal["table", "folders", "reuters21578", "counts", "svmlight"] | None = None
    text: OneOrMore = Field(["text"], min_length=1)
    label: str = "label"
    id: str | None = None
    authors: str | None = None
    references: str | None = None
    year: str | None = None
    encoding: str | None = None
    members: OneOrMore = []
    sheet: str | None = None
    skip_rows: int = Field(0, ge=0)
    label_level: int | None = Field(None, ge=1)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding that Python knows.") from None
