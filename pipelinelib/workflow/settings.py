"""The keys of a study, validated once when the Snakefile loads."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pipelinelib import methods
from pipelinelib.corpus.source import Collection, Name
from pipelinelib.errors import InputError
from pipelinelib.evolve.settings import Evolution
from pipelinelib.settings import LocalPath, Settings, as_several
from pipelinelib.workflow.own_methods import Baseline, OwnMetric, TerminalName


class Split(Settings):
    folds: int = Field(10, ge=2, le=1000)
    duplicates: Literal["once", "keep"] = "once"
    min_class_size: int | None = Field(None, ge=1)


class Metrics(Settings):
    definitions: Literal["textbook", "authors"] = "textbook"


class Classifier(Settings):
    scale: float = Field(10.0, ge=1e-9, le=1e9)
    unseen_terms: Literal["ignore", "count"] = "ignore"


class Statistics(Settings):
    confidence: float = Field(0.99, gt=0, lt=1)
    compare: list[list[str]] = []

    @field_validator("compare", mode="before")
    @classmethod
    def _are_pairs(cls, given: Any) -> Any:
        for pair in as_several(given):
            if not isinstance(pair, list | tuple) or len(pair) != 2 or pair[0] == pair[1]:
                raise ValueError(f"list pairs of different methods, as in [[a, b]], not {pair!r}.")
        return given


class Measures(Settings):
    beta: float = Field(1.0, gt=0, le=1000)


class StudySettings(Settings):
    seed: int = 0
    seeds: Annotated[list[int], BeforeValidator(as_several)] = []
    results: LocalPath = "results"
    mirror: LocalPath | None = None
    collections: Annotated[
        list[Collection],
        Field(min_length=1),
        AfterValidator(lambda c: sorted(c, key=lambda c: c.name)),
    ]
    split: Split = Split()
    metrics: Metrics = Metrics()
    classifier: Classifier = Classifier()
    evolution: Evolution = Evolution()
    searches: dict[Name, dict[str, Any] | None] = {}
    terminals: dict[TerminalName, OwnMetric] = {}
    statistics: Statistics = Statistics()
    measures: Measures = Measures()
    formulas: dict[Name, str] = {}
    baselines: list[Baseline] = []
    transfer: bool = False
    replication: bool = False

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        """Ignoring case, since names become file names."""
        own = [*self.formulas, *self.terminals]
        own += [name for name in self.searches if name != methods.LINKS]  # which may be changed
        own += [b.name for b in self.baselines if b.name != b.estimator]
        for name in own:
            if name.casefold() in map(str.casefold, methods.BUILT_IN):
                raise ValueError(f"{name!r} is a built-in method, so give yours another name.")
        groups = {
            "collections": self.names,
            "formulas and baselines": [*self.formulas, *(b.name for b in self.baselines)],
            "searches": list(self.searches),
            "terminals": list(self.terminals),
        }
        for key, names in groups.items():
            for name, times in Counter(map(str.casefold, names)).items():
                if times > 1:
                    raise ValueError(f"the name {name!r} is used {times} times in {key}.")
        for name, times in Counter(own).items():
            if times > 1:
                raise ValueError(
                    f"{name!r} names {times} methods, and each needs a name of its own."
                )
        if self.replication and any(collection.test for collection in self.collections):
            raise ValueError(
                "replication needs the paper's folds, so no collection may have `test`."
            )
        if self.transfer and len(self.collections) < 2:
            raise ValueError("transfer needs at least two collections.")
        return self

    @model_validator(mode="after")
    def _corrections_are_no_results(self) -> Self:
        for path in (path for collection in self.collections for path in collection.corrections):
            if Path(path).resolve().parent == Path(self.results, "suspects").resolve():
                raise ValueError(
                    f"{path} is made again by every run. Copy it out of the results, and name the "
                    "copy in `corrections`."
                )
        return self

    @model_validator(mode="after")
    def _seeds_differ(self) -> Self:
        for seed, times in Counter(self.seeds).items():
            if times > 1:
                raise InputError(f"Setting seeds: {seed} is listed {times} times.")
        return self

    @property
    def names(self) -> list[str]:
        return [collection.name for collection in self.collections]

    def collection(self, name: str) -> Collection:
        return self.collections[self.names.index(name)]

    def baseline(self, name: str) -> Baseline | None:
        return next((baseline for baseline in self.baselines if baseline.name == name), None)
