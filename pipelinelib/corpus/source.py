"""Settings that say where a collection is and how to read it."""

import re
from typing import Annotated, Literal, Self

import Stemmer
import stop_words
from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pipelinelib.encoders.names import encoder_name, is_folder
from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.location import Location
from pipelinelib.files.record import folded
from pipelinelib.files.request import COUNTED_FORMATS, FileOptions
from pipelinelib.settings import LocalPath, OneOrMore, Settings, as_several


def _file_safe(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(f"{name!r} names files, so use up to 60 letters, digits, _, . or -.")
    return name


Name = Annotated[str, AfterValidator(_file_safe)]


class Reading(FileOptions):
    """How to turn a file into documents. A saved model keeps these."""

    language: str | None = None
    stop_words: LocalPath = "none"
    label_separator: str | None = Field(None, min_length=1)
    blank_labels: Literal["unknown", "none"] = "unknown"
    author_separator: Literal[";", ",", "and"] | None = None
    # YAML turns some names into numbers and truth values. They are matched with the classes later.
    classes: Annotated[list[str | bool | int | float], BeforeValidator(as_several)] = []
    min_references: int = Field(0, ge=0)

    @field_validator("language")
    @classmethod
    def _known_language(cls, language: str | None) -> str | None:
        known = sorted({*Stemmer.algorithms(), *stop_words.AVAILABLE_LANGUAGES})
        if language is not None and language.lower() not in known:
            hint = suggestion(language, known) or f" Known: {', '.join(known)}."
            raise ValueError(f"no stemmer or stop list for {language!r}.{hint}")
        return language and language.lower()

    @model_validator(mode="after")
    def _stop_list_exists(self) -> Self:
        if self.stop_words == "builtin" and self.language not in stop_words.AVAILABLE_LANGUAGES:
            raise ValueError(
                "the builtin stop words need a `language` that has a list: "
                f"{', '.join(sorted(stop_words.AVAILABLE_LANGUAGES))}."
            )
        return self

    @model_validator(mode="after")
    def _no_label_is_possible(self) -> Self:
        if self.blank_labels == "none" and not self.multi_label:
            raise ValueError("`blank_labels: none` needs `multi_label: true`.")
        return self

    @property
    def stop_file(self) -> str | None:
        return None if self.stop_words in ("none", "builtin") else self.stop_words


def check_encodable(format_name: str | None, vectors: str | None) -> None:
    if vectors:
        raise InputError("Give `encoder` or `vectors`, not both.")
    if format_name in COUNTED_FORMATS:
        raise InputError(f"`encoder` needs text, and the format {format_name} has only counts.")


class Generated(Settings):
    """A synthetic collection of papers with authors and references."""

    documents: int = Field(2000, ge=2, le=1_000_000)
    classes: int = Field(6, ge=2, le=1000)
    seed: int = 0


class FixedTest(Location):
    """It is read with its collection's settings, apart from these."""

    members: OneOrMore | None = None
    sheet: str | None = None


class Collection(Location, Reading):
    name: Name
    generate: Generated | None = None
    citation_file: Location | None = None
    coauthor_file: Location | None = None
    test: FixedTest | None = None
    unlabelled: LocalPath | None = None
    corrections: Annotated[list[LocalPath], BeforeValidator(as_several)] = []
    encoder: Annotated[str | None, BeforeValidator(encoder_name)] = None

    def origins(self) -> dict[str, object]:
        return super().origins() | {"generate": self.generate}

    @model_validator(mode="after")
    def _links_make_sense(self) -> Self:
        if self.authors and self.coauthor_file:
            raise ValueError("give authors or coauthor_file, not both.")
        if self.venue and self.generate:
            raise ValueError("a generated collection has no column of venues.")
        if self.venue and folded(self.venue) in map(folded, self.label):
            raise ValueError("venue is the column of labels, and would give the answers away.")
        if self.min_references and "citations" not in self.factors:
            raise ValueError("min_references needs references or a citation_file.")
        return self

    @model_validator(mode="after")
    def _vectors_make_sense(self) -> Self:
        if self.encoder:
            check_encodable(self.format, self.vectors)
        if self.vectors and self.generate:
            raise ValueError("a generated collection has no column of vectors.")
        return self

    @model_validator(mode="after")
    def _test_is_apart(self) -> Self:
        if self.test and self.generate:
            raise ValueError("a generated collection has no test file.")
        is_same_file = self.test and self.test.origins() == Location.origins(self)
        if is_same_file and all(
            getattr(self, key) == own for key, own in self.test_options.items()
        ):
            raise ValueError(
                "test is the training file. Give it other `members` or another `sheet`."
            )
        return self

    @property
    def test_options(self) -> dict[str, object]:
        """The settings in which the test file's reading differs."""
        return (
            self.test.model_dump(include={"members", "sheet"}, exclude_none=True)
            if self.test
            else {}
        )

    @property
    def encoder_folder(self) -> str | None:
        return self.encoder if self.encoder and is_folder(self.encoder) else None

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
            "test": self.test,
            "citation_file": self.citation_file,
            "coauthor_file": self.coauthor_file,
        }
        return {role: location for role, location in named.items() if location}

    @property
    def local_paths(self) -> list[str]:
        """The user's own files and folders that it names."""
        paths = [place.path for place in self.locations.values()]
        paths += self.corrections
        return list(filter(None, [*paths, self.unlabelled, self.stop_file, self.encoder_folder]))
