"""Settings that say where a collection is and how to read it."""

import codecs
import re
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlparse

import Stemmer
import stop_words
from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pipelinelib.errors import suggestion
from pipelinelib.settings import Settings


def _file_safe(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(f"{name!r} names files, so use up to 60 letters, digits, _, . or -.")
    return name


Name = Annotated[str, AfterValidator(_file_safe)]
OneOrMore = Annotated[
    list[str], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v])
]
LocalPath = Annotated[str, AfterValidator(lambda path: str(Path(path).expanduser()))]


class Location(Settings):
    """A local file, or one that is fetched and checked against its hash."""

    path: LocalPath | None = None
    url: str | None = None
    package: str | None = Field(None, pattern=r"^\w[\w.-]*==[\w.]+$")
    sha256: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)] | None = (
        None
    )

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        origins = self.origins()
        if sum(value is not None for value in origins.values()) != 1:
            raise ValueError(f"give exactly one of {', '.join(origins)}.")
        if bool(self.url or self.package) != bool(self.sha256):
            raise ValueError("sha256 goes with url or package, and each of those needs it.")
        return self

    def origins(self) -> dict[str, object]:
        return {"path": self.path, "url": self.url, "package": self.package}

    @property
    def file_name(self) -> str:
        if self.package:
            return self.package.replace("==", "-") + ".whl"
        return PurePosixPath(unquote(urlparse(self.url or "").path)).name or "download"


class Reading(Settings):
    """How to turn a file into documents. A saved model keeps these."""

    format: Literal["table", "folders", "reuters21578", "counts", "svmlight"] | None = None
    text: OneOrMore = Field(["text"], min_length=1)
    label: str = "label"
    id: str | None = None
    authors: str | None = None
    references: str | None = None
    year: str | None = None
    language: str | None = None
    encoding: str | None = None
    members: OneOrMore = []
    sheet: str | None = None
    skip_rows: int = Field(0, ge=0)
    label_level: int | None = Field(None, ge=1)
    classes: OneOrMore = []
    min_references: int = Field(0, ge=0)

    @field_validator("language")
    @classmethod
    def _known_language(cls, language: str | None) -> str | None:
        known = sorted({*Stemmer.algorithms(), *stop_words.AVAILABLE_LANGUAGES})
        if language is not None and language.lower() not in known:
            hint = suggestion(language, known) or f" Known: {', '.join(known)}."
            raise ValueError(f"no stemmer or stop list for {language!r}.{hint}")
        return language and language.lower()

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding that Python knows.") from None


class Generated(Settings):
    """A synthetic collection of papers with authors and references."""

    documents: int = Field(2000, ge=2, le=1_000_000)
    classes: int = Field(6, ge=2, le=1000)
    seed: int = 0


class Collection(Location, Reading):
    name: Name
    generate: Generated | None = None
    citation_file: Location | None = None
    coauthor_file: Location | None = None
    unlabelled: LocalPath | None = None

    def origins(self) -> dict[str, object]:
        return super().origins() | {"generate": self.generate}

    @model_validator(mode="after")
    def _links_make_sense(self) -> Self:
        if self.authors and self.coauthor_file:
            raise ValueError("give authors or coauthor_file, not both.")
        if self.min_references and "citations" not in self.factors:
            raise ValueError("min_references needs references or a citation_file.")
        return self

    @property
    def factors(self) -> list[str]:
        """The graph factors that this collection has data for."""
        sources = {
            "citations": self.references or self.citation_file,
            "authors": self.authors or self.coauthor_file,
        }
        return [factor for factor, source in sources.items() if source or self.generate]

    @property
    def locations(self) -> dict[str, Location]:
        named = {
            "source": None if self.generate else self,
            "citation_file": self.citation_file,
            "coauthor_file": self.coauthor_file,
        }
        return {role: location for role, location in named.items() if location}
