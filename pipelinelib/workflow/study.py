"""A study's settings, validated once when the Snakefile loads."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from pipelinelib import methods
from pipelinelib.corpus.source import Collection, Name
from pipelinelib.credibility.names import TERMINALS
from pipelinelib.errors import InputError, suggestion
from pipelinelib.evolve.settings import Evolution
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.settings import LocalPath, Settings, as_several

OUTLINED = (
    "seed",
    "seeds",
    "split",
    "metrics",
    "classifier",
    "evolution",
    "statistics",
    "transfer",
)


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


class Measures(Settings):
    beta: float = Field(1.0, gt=0, le=1000)


class Baseline(Settings):
    """A built-in comparison classifier, or the user's own by its import path."""

    estimator: str
    name: Name
    params: dict[str, Any] = {}
    tfidf: bool = False

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, given: Any) -> Any:
        given = {"estimator": given} if isinstance(given, str) else given
        if isinstance(given, dict) and isinstance(given.get("estimator"), str):
            return {"name": re.split("[.:]", given["estimator"])[-1]} | given
        return given

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if self.estimator not in methods.BASELINES and not re.fullmatch(
            r"\w+([.:]\w+)+", self.estimator
        ):
            raise ValueError(
                f"{self.estimator!r} is neither an import path nor one of "
                f"{', '.join(methods.BASELINES)}." + suggestion(self.estimator, methods.BASELINES)
            )
        return self


def formula_terminals(text: str) -> list[str]:
    # Imported here, since they load SciPy and most studies have no formula.
    from pipelinelib.credibility.names import read_formula  # noqa: PLC0415
    from pipelinelib.formula.tree import terminal_leaves  # noqa: PLC0415

    return terminal_leaves(read_formula(text))


def _readable(text: str) -> str:
    formula_terminals(text)
    return text


class Study(Settings):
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
    statistics: Statistics = Statistics()
    measures: Measures = Measures()
    formulas: dict[Name, Annotated[str, AfterValidator(_readable)]] = {}
    baselines: list[Baseline] = []
    transfer: bool = False
    replication: bool = False

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        """Ignoring case, since names become file names."""
        own = [*self.formulas, *(b.name for b in self.baselines if b.name != b.estimator)]
        for name in own:
            if name.casefold() in map(str.casefold, methods.BUILT_IN):
                raise ValueError(
                    f"{name!r} is a built-in method; rename it in formulas or baselines."
                )
        groups = {
            "collections": self.names,
            "formulas and baselines": [*self.formulas, *(b.name for b in self.baselines)],
        }
        for key, names in groups.items():
            for name, times in Counter(map(str.casefold, names)).items():
                if times > 1:
                    raise ValueError(f"the name {name!r} is used {times} times in {key}.")
        if self.transfer and len(self.collections) < 2:
            raise ValueError("transfer needs at least two collections.")
        return self

    @model_validator(mode="after")
    def _searches_make_sense(self) -> Self:
        self.evolution.check("evolution.", TERMINALS, inherited=Evolution())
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
    def runs(self) -> list[str]:
        """The folder of each seed's results, inside `results`. A lone seed needs none."""
        return [f"seed-{seed}/" for seed in self.seeds] or [""]

    def of_run(self, run: str) -> "Study":
        """The study of just the seed whose folder is `run`."""
        seed = int(run.removeprefix("seed-").removesuffix("/")) if run else self.seed
        return self.model_copy(update={"seed": seed, "seeds": []})

    @property
    def names(self) -> list[str]:
        return [collection.name for collection in self.collections]

    def collection(self, name: str) -> Collection:
        return self.collections[self.names.index(name)]

    def baseline(self, name: str) -> Baseline | None:
        return next((baseline for baseline in self.baselines if baseline.name == name), None)

    def classifiers(self, name: str) -> list[str]:
        """The slower methods that every study has."""
        collection = self.collection(name)
        linked = [methods.LINKED_SVM] if collection.factors else []
        of_text = [] if collection.format in COUNTED_FORMATS else [methods.NGRAM_SVM]
        of_vectors = [methods.ENCODER_LR] if collection.encoder or collection.vectors else []
        return ["svm", *linked, *of_text, *of_vectors, methods.CREDENCE]

    def outline(self, *more: str) -> dict[str, Any]:
        """What tables and the report need to know of the study, with `more` of its keys."""
        return {
            "collections": {
                c.name: {"factors": c.factors, "synthetic": bool(c.generate)}
                for c in self.collections
            },
            "formulas": dict(sorted(self.formulas.items())),
        } | self.model_dump(include={*OUTLINED, *more})
