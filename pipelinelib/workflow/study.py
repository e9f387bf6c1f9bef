"""What a study consists of: its seeds, its methods, and which of them are compared."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from pydantic import model_validator

from pipelinelib import methods
from pipelinelib.credibility.names import LINK_TERMINALS, SVM_TERMINALS, TERMINALS, read_formula
from pipelinelib.errors import InputError, suggestion
from pipelinelib.evolve.settings import Evolution, NamedSearch
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.formula.tree import terminal_leaves
from pipelinelib.report.published import PRINTED_CHAMPIONS
from pipelinelib.workflow.settings import StudySettings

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


class Study(StudySettings):
    @model_validator(mode="after")
    def _searches_make_sense(self) -> Self:
        of_terms = {*TERMINALS, *self.terminals}
        known = {"nb": of_terms, "svm": {*of_terms, *SVM_TERMINALS}, "links": {*LINK_TERMINALS}}
        self.evolution.check("evolution.", of_terms, inherited=Evolution())
        for name, changes in self.searches.items():
            where = f"searches.{name}"
            search = self.all_searches[name]
            if not changes:
                raise InputError(f"Setting {where}: it sets nothing, so it can have no effect.")
            if name == methods.LINKS and search.classifier != "links":
                raise InputError(f"Setting {where}: that name is for the search of the links.")
            if not any(self.searches_on(other, search.classifier) for other in self.names):
                raise InputError(f"Setting {where}: no collection has links or a venue.")
            usual = NamedSearch.usual(search.classifier, self.evolution)
            search.check(f"{where}.", known[search.classifier], inherited=usual)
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

    @property
    def runs(self) -> list[str]:
        """The folder of each seed's results, inside `results`. A lone seed needs none."""
        return [f"seed-{seed}/" for seed in self.seeds] or [""]

    def of_run(self, run: str) -> "Study":
        """The study of just the seed whose folder is `run`."""
        seed = int(run.removeprefix("seed-").removesuffix("/")) if run else self.seed
        return self.model_copy(update={"seed": seed, "seeds": []})

    @cached_property
    def all_searches(self) -> dict[str, NamedSearch]:
        """All the settings of each of `searches`, and of the one that links always get."""
        given = {methods.LINKS: None} | self.searches
        found = {}
        for name in sorted(given):
            changes = given[name] or {}
            classifier = changes.get("classifier", "links" if name == methods.LINKS else "nb")
            where = f"searches.{name}"
            kind = NamedSearch.checked({"classifier": classifier}, where).classifier
            usual = NamedSearch.usual(kind, self.evolution)
            found[name] = NamedSearch.checked(usual.model_dump() | changes, where)
        return found

    def searches_on(self, name: str, *classifiers: str) -> list[str]:
        """The searches for these classifiers that a collection has the data for."""
        collection = self.collection(name)
        possible = set(classifiers) - (
            set() if collection.factors or collection.venue else {"links"}
        )
        return [title for title, one in self.all_searches.items() if one.classifier in possible]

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
        built_in += [methods.SHARED] * self.transfer + [*PRINTED_CHAMPIONS] * self.replication
        return [
            methods.with_factors(method, used)
            for method in (
                *built_in,
                *self.formulas,
                *self.terminals,
                *self.searches_on(name, "nb"),
            )
            for used in methods.factor_sets(self.collection(name).factors)
        ]

    def all_methods(self, name: str) -> list[str]:
        baselines = [baseline.name for baseline in self.baselines]
        evolved = self.searches_on(name, "svm", "links") + self.shared_svms(name)
        controls = map(methods.control_of, evolved)
        return [*self.quick_methods(name), *self.classifiers(name), *baselines, *evolved, *controls]

    def shared_svms(self, name: str) -> list[str]:
        return list(map(methods.shared_form, self.searches_on(name, "svm") * self.transfer))

    def rivals(self, name: str) -> dict[str, list[str]]:
        """What each search is tested against on a collection. The last is the one to beat."""
        factors = self.collection(name).factors
        champion = methods.CHAMPION + name
        rivals = {search: [champion] for search in self.searches_on(name, "nb")}
        for search in self.searches_on(name, "links"):
            svm = methods.LINKED_SVM if factors else "svm"
            rivals[search] = [
                methods.control_of(search),
                methods.with_factors(champion, factors),
                svm,
            ]
        for search in self.searches_on(name, "svm") + self.shared_svms(name):
            rivals[search] = [methods.control_of(search), "svm"]
        return rivals

    def pairs(self, name: str) -> list[list[str]]:
        """The methods to test against each other on a collection, beside the usual pairs."""
        pairs = [[terminal, methods.OWN_CHAMPION] for terminal in sorted(self.terminals)]
        pairs += [[search, rival] for search, own in self.rivals(name).items() for rival in own]
        pairs += self.statistics.compare
        return [[methods.on_collection(method, name) for method in pair] for pair in pairs]

    @property
    def compares_quick_methods(self) -> bool:
        """Whether the user's searches and chosen pairs need none of the slower methods."""
        named = [*self.searches, *(method for pair in self.statistics.compare for method in pair)]
        slow = (set(self.all_methods(name)) - set(self.quick_methods(name)) for name in self.names)
        return set().union(*slow).isdisjoint(named)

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
                    "vectors": bool(c.encoder or c.vectors),
                    "rivals": self.rivals(c.name),
                }
                for c in self.collections
            },
            "formulas": dict(sorted(self.formulas.items())),
            "terminals": self.own_metrics(self.terminals),
            "searches": {
                name: dict(sorted((self.searches[name] or {}).items()))
                for name in sorted(self.searches)
            },
            "search_classifiers": {name: one.classifier for name, one in self.all_searches.items()},
        } | self.model_dump(include={*OUTLINED, *more})
