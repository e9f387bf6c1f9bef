"""A study's settings, validated once when the Snakefile loads."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pipelinelib import methods
from pipelinelib.corpus.source import Collection, Name
from pipelinelib.credibility.names import TERMINALS, read_formula
from pipelinelib.errors import InputError, suggestion
from pipelinelib.evolve.settings import Evolution
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.formula.tree import terminal_leaves
from pipelinelib.settings import LocalPath, Settings, as_several
from pipelinelib.workflow.own_methods import Baseline, OwnMetric, TerminalName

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
        own = [*self.formulas, *self.searches, *self.terminals]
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
    def _searches_make_sense(self) -> Self:
        known = {*TERMINALS, *self.terminals}
        self.evolution.check("evolution.", known, inherited=Evolution())
        for name, changes in self.searches.items():
            if not changes:
                raise InputError(
                    f"Setting searches.{name}: it sets nothing, so it would repeat gp."
                )
            self.search(name).check(f"searches.{name}.", known, inherited=self.evolution)
        return self

    @model_validator(mode="after")
    def _formulas_can_be_read(self) -> Self:
        for name in self.formulas:
            try:
                self.formula_terminals(name)
            except InputError as error:
                raise InputError(f"Setting formulas.{name}: {error}") from None
        return self

    @model_validator(mode="after")
    def _compared_methods_exist(self) -> Self:
        known = {name: self.all_methods(name) for name in self.names}
        for pair in self.statistics.compare:
            is_there = [
                [methods.on_collection(method, name) in known[name] for name in known]
                for method in pair
            ]
            for method, places in zip(pair, is_there, strict=True):
                if not any(places):
                    hint = suggestion(method, set().union(*known.values()))
                    raise InputError(f"Setting statistics.compare: no method is {method!r}.{hint}")
            if not any(map(all, zip(*is_there, strict=True))):
                raise InputError(f"Setting statistics.compare: no collection has both of {pair}.")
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

    def search(self, name: str) -> Evolution:
        """All the settings of one of `searches`."""
        settings = self.evolution.model_dump() | (self.searches[name] or {})
        return Evolution.checked(settings, f"searches.{name}")

    def formula(self, method: str) -> str:
        """Of one of `formulas` or `terminals`."""
        return self.formulas.get(method, method)

    def formula_terminals(self, method: str) -> list[str]:
        return terminal_leaves(read_formula(self.formula(method), self.terminals))

    def own_metrics(self, terminals: Iterable[str]) -> dict[str, dict[str, str]]:
        """Those among `terminals` that are the user's."""
        own = sorted(self.terminals.keys() & set(terminals))
        return {name: self.terminals[name].model_dump() for name in own}

    def quick_methods(self, name: str) -> list[str]:
        """Those of naive Bayes, which the target `tables` has."""
        champions = [methods.CHAMPION + source for source in self.names]
        built_in = [*methods.CONTROLS, *methods.PLAIN_METRICS, *champions]
        built_in += [methods.SHARED] * self.transfer
        return [
            methods.with_factors(method, used)
            for method in (*built_in, *self.formulas, *self.terminals, *self.searches)
            for used in methods.factor_sets(self.collection(name).factors)
        ]

    def all_methods(self, name: str) -> list[str]:
        baselines = [baseline.name for baseline in self.baselines]
        return [*self.quick_methods(name), *self.classifiers(name), *baselines]

    def pairs(self, name: str) -> list[list[str]]:
        """The methods to test against each other on a collection, beside the usual pairs."""
        pairs = [
            [method, methods.OWN_CHAMPION] for method in sorted([*self.terminals, *self.searches])
        ]
        pairs += self.statistics.compare
        return [[methods.on_collection(method, name) for method in pair] for pair in pairs]

    @property
    def compares_quick_methods(self) -> bool:
        """Whether the searches and the chosen pairs need none of the slower methods."""
        return all(
            method in self.quick_methods(name) or method not in self.all_methods(name)
            for name in self.names
            for pair in self.pairs(name)
            for method in pair
        )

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
                c.name: {
                    "factors": c.factors,
                    "synthetic": bool(c.generate),
                    "fixed_test": bool(c.test),
                }
                for c in self.collections
            },
            "formulas": dict(sorted(self.formulas.items())),
            "terminals": self.own_metrics(self.terminals),
            "searches": {name: self.searches[name] for name in sorted(self.searches)},
        } | self.model_dump(include={*OUTLINED, *more})
