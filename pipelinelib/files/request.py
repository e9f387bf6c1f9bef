"""What a reader is asked to do."""

import codecs
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field, field_validator

from pipelinelib.files.remarks import Remarks
from pipelinelib.settings import OneOrMore, Settings

FormatName = Literal["table", "folders", "fasttext", "lines", "reuters21578", "counts", "svmlight"]
COUNTED_FORMATS = ("counts", "svmlight")  # they hold term counts, not text


class FileOptions(Settings):
    """Where in a file the documents are."""

    format: FormatName | None = None
    text: OneOrMore = Field(["text"], min_length=1)
    label: OneOrMore = Field(["label"], min_length=1)
    multi_label: bool = False
    id: str | None = None
    authors: str | None = None
    references: str | None = None
    year: str | None = None
    group: str | None = None
    venue: str | None = None
    vectors: str | None = None
    encoding: str | None = None
    quoting: Literal["standard", "backslash", "none"] | None = None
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


@dataclass
class Request:
    """One reading of one path, and what has been found out on the way."""

    options: FileOptions
    labelled: bool  # whether labels are wanted
    keeps_cells: bool = False  # whether all of each row's cells are wanted too
    remarks: Remarks = field(default_factory=Remarks)
    encodings: dict[str, str] = field(default_factory=dict)  # by place

    def trial(self) -> "Request":
        """The same request, for a look at a file that is to leave no remarks."""
        return Request(self.options, self.labelled)

    def decoded(self, place: str, encoding: str) -> None:
        self.encodings[place] = encoding
        if not codecs.lookup(encoding).name.startswith("utf-8"):
            self.remarks.add(f"Decoded as {encoding}", place)
