"""The settings of a search."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from pipelinelib.credibility.names import LINK_TERMINALS, PAPER_TERMINALS, SVM_TERMINALS
from pipelinelib.errors import InputError, suggestion
from pipelinelib.formula.operators import OPERATORS, PAPER_OPERATORS
from pipelinelib.settings import OneOrMore, Settings

# These searches start from good formulas, so they mostly take small steps, and keep trees short.
OWN_DEFAULTS: dict[str, dict[str, Any]] = {
    "svm": {
        "population": 20,
        "generations": 30,
        "crossover": 0.1,
        "mutation": 0.05,
        "refinement": 0.85,
        "parsimony": 0.0001,
    },
    "links": {
        "population": 100,
        "generations": 50,
        "crossover": 0.3,
        "mutation": 0.1,
        "refinement": 0.6,
        "parsimony": 0.0002,
    },
}


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def is_pattern(name: str) -> bool:
    return not name.isidentifier()


class Evolution(Settings):
    population: int = Field(100, ge=2)
    generations: int = Field(50, ge=1)
    crossover: float = Field(0.8, ge=0, le=1)
    mutation: float = Field(0.05, ge=0, le=1)
    refinement: float = Field(0, ge=0, le=1)
    max_depth: int = Field(8, ge=1, le=17)
    parsimony: float = Field(0, ge=0, le=1)
    constants: bool = True
    champion: Literal["all_folds", "own_fold"] = "all_folds"
    fitness: Literal["micro_f1", "macro_f1"] = "micro_f1"
    operators: OneOrMore = Field(list(PAPER_OPERATORS), min_length=1)
    terminals: OneOrMore = []
    only: OneOrMore = []
    exclude: OneOrMore = []

    @field_validator("operators")
    @classmethod
    def _known_operators(cls, names: list[str]) -> list[str]:
        for name in names:
            if name not in OPERATORS:
                raise ValueError(f"{name!r} is not one of {', '.join(OPERATORS)}.")
        return [name for name in OPERATORS if name in names]

    @field_validator("terminals", "only", "exclude")
    @classmethod
    def _in_order(cls, names: list[str]) -> list[str]:
        return sorted(set(names))

    @model_validator(mode="after")
    def _probabilities_fit(self) -> Self:
        if self.variation > 1 + 1e-9:
            raise ValueError("crossover, mutation and refinement add up to more than 1.")
        if self.refinement and not (self.constants and {*self.operators} >= {*PAPER_OPERATORS}):
            raise ValueError("refinement needs constants, and the operators +, *, / and **.")
        return self

    @property
    def variation(self) -> float:
        """The share of children that are not copies."""
        return self.crossover + self.mutation + self.refinement

    @property
    def usual_terminals(self) -> tuple[str, ...]:
        return PAPER_TERMINALS

    @property
    def offered_terminals(self) -> list[str]:
        """Before any is excluded."""
        named = [name for name in self.only if not is_pattern(name)]
        offered = dict.fromkeys([*self.usual_terminals, *self.terminals, *named])
        return [name for name in offered if not self.only or matches(name, self.only)]

    @property
    def leaves(self) -> list[str]:
        """The terminals that the search draws from."""
        return [name for name in self.offered_terminals if not matches(name, self.exclude)]

    def changes_from(self, other: "Evolution") -> dict[str, object]:
        theirs = other.model_dump()
        return {key: value for key, value in self.model_dump().items() if value != theirs.get(key)}

    def check(self, where: str, known: Collection[str], inherited: "Evolution") -> None:
        """Refuse terminals that are not `known`, and settings that can have no effect.

        `where` names these settings. Those that are just `inherited` were checked already.
        """
        changed = self.changes_from(inherited)
        for key, fault in (*self._terminal_faults(known), *self._idle_settings()):
            if key in changed:
                raise InputError(f"Setting {where}{key}: {fault}")

    def _terminal_faults(self, known: Collection[str]) -> Iterable[tuple[str, str]]:
        for key in ("terminals", "only", "exclude"):
            for name in getattr(self, key):
                if name not in known and (key == "terminals" or not is_pattern(name)):
                    yield key, f"{name!r} is not a terminal.{suggestion(name, known)}"
        offered = self.offered_terminals
        leaves = self.leaves
        for name in self.terminals:
            if name in self.usual_terminals:
                advice = "To search among just some terminals, list them under `only`."
                yield "terminals", f"{name} is in the search already. {advice}"
            if name not in leaves:
                yield "terminals", f"`only` or `exclude` takes {name} out again."
        for key in ("only", "exclude"):
            for pattern in getattr(self, key):
                if not any(fnmatchcase(name, pattern) for name in offered):
                    yield key, f"{pattern!r} matches none of the search's terminals."
            if not leaves:
                yield key, "no terminal is left."
        if self.only and leaves == list(self.usual_terminals):
            yield "only", "it leaves out no terminal."

    def _idle_settings(self) -> Iterable[tuple[str, str]]:
        if self.generations == 1:
            for key in ("crossover", "mutation", "refinement"):
                yield key, "it can have no effect, since one generation has no children."
        elif not self.variation:
            yield "generations", "it can have no effect, since every child is a copy."
        if self.max_depth == 1:
            yield "operators", "it can have no effect, since a tree of depth 1 has no operator."


class NamedSearch(Evolution):
    """One of a study's further evolutions, whose formula may be for another classifier."""

    classifier: Literal["nb", "svm", "links"] = "nb"

    @classmethod
    def usual(cls, classifier: str, evolution: Evolution) -> "NamedSearch":
        """What such a search starts from, in a study with these settings of `evolution`."""
        settings = evolution.model_dump()
        if classifier in OWN_DEFAULTS:
            own = OWN_DEFAULTS[classifier]
            inherited = ["fitness", *["terminals", "only", "exclude"] * (classifier == "svm")]
            budget = {key: min(settings[key], own[key]) for key in ("population", "generations")}
            settings = {key: settings[key] for key in inherited} | own | budget
        return cls(**settings, classifier=classifier)

    @property
    def usual_terminals(self) -> tuple[str, ...]:
        if self.classifier == "links":
            return LINK_TERMINALS
        return PAPER_TERMINALS + SVM_TERMINALS if self.classifier == "svm" else PAPER_TERMINALS

    def _idle_settings(self) -> Iterable[tuple[str, str]]:
        yield from super()._idle_settings()
        if self.classifier != "nb":
            yield (
                "champion",
                "it can have no effect, since this search is one run on all the folds.",
            )
