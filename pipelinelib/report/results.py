"""A study's results, looked up the way tables and sentences need them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.credibility.names import LINK_TERMINALS, SVM_TERMINALS, read_formula
from pipelinelib.files import arrow, parquet
from pipelinelib.files.json_files import read_json
from pipelinelib.formula.tree import Tree
from pipelinelib.methods import (
    CHAMPION,
    CONTROLS,
    CREDENCE,
    NGRAM_SVM,
    PLAIN_METRICS,
    SHARED,
    SVMS,
    base_of,
)
from pipelinelib.report.glossary import methods_note
from pipelinelib.report.table import Score
from pipelinelib.stats.comparisons import read_comparisons

TITLES = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}


def definitions_note(definitions: str) -> str:
    whose = "the textbook's" if definitions == "textbook" else "the paper's authors'"
    return (
        f"Metrics such as IG and CHI follow {whose} definitions "
        f"(metrics.definitions: {definitions})."
    )


def lead_of(test: Any) -> float:
    """In points, of a row of comparisons.csv."""
    return 100 * (test.mean - test.reference_mean)


def tree_of(function: Mapping[str, Any]) -> Tree:
    """Of a champion, or of its `control`."""
    names = [*function.get("terminal_usage", ()), *SVM_TERMINALS, *LINK_TERMINALS]
    return read_formula(function["formula"], names)


class Results:
    """Of one seed. Only the files that its user needs have to be given."""

    def __init__(
        self,
        outline: Mapping[str, Any],
        comparisons: Path,
        functions: Sequence[Path] = (),
        searched: Sequence[Path] = (),
        shared: Sequence[Path] = (),
        splits: Sequence[Path] = (),
        test_sets: Sequence[Path] = (),
    ) -> None:
        self.outline = outline
        self._functions = functions
        self._searched = searched
        self._shared = shared
        self._splits = splits
        self._test_sets = test_sets
        self.names: list[str] = list(outline["collections"])
        self.fixed = [name for name in self.names if outline["collections"][name]["fixed_test"]]
        self.tests: dict[tuple[str, str, str, str], Any] = {
            (row.collection, row.method, row.reference, row.measure): row
            for row in read_comparisons(comparisons).itertuples()
        }

    @classmethod
    def of_seeds(
        cls,
        outline: Mapping[str, Any],
        comparisons: Sequence[Path],
        functions: Sequence[Path],
        searched: Sequence[Path],
        **more: Sequence[Path],
    ) -> list["Results"]:
        """In each of the three lists the seeds take turns. `more` are files of the first seed."""
        step = len(comparisons)
        return [
            cls(outline, file, functions[seed::step], searched[seed::step], **more)
            for seed, file in enumerate(comparisons)
        ]

    @cached_property
    def searched(self) -> dict[tuple[str, str], Any]:
        """The functions of the searches, under (collection, search)."""
        return {(file.stem, file.parent.name): read_json(file) for file in self._searched}

    def function(self, name: str, method: str) -> Any:
        """Of the collection's own champion or of a search; None for any other method."""
        is_own = method == CHAMPION + name
        return self.functions[name] if is_own else self.searched.get((name, method))

    @cached_property
    def functions(self) -> dict[str, Any]:
        return dict(zip(self.names, map(read_json, self._functions), strict=True))

    @cached_property
    def shared(self) -> list[Any]:
        return list(map(read_json, self._shared))

    @cached_property
    def class_sizes(self) -> dict[str, NDArray]:
        numbers = (arrow.to_numpy(parquet.read(path, ["class"])["class"]) for path in self._splits)
        return dict(zip(self.names, map(np.bincount, numbers), strict=True))

    def factors(self, name: str) -> list[str]:
        return self.outline["collections"][name]["factors"]

    def rivals(self, name: str) -> dict[str, list[str]]:
        """What each search is tested against."""
        return self.outline["collections"][name]["rivals"]

    def is_synthetic(self, name: str) -> bool:
        return name in self.names and self.outline["collections"][name]["synthetic"]

    def title(self, name: str) -> str:
        """A collection's or a method's name, saying so if its data is made up."""
        source = base_of(name).removeprefix(CHAMPION)
        return (
            f"{name} (synthetic)" if self.is_synthetic(source) and "synthetic" not in name else name
        )

    def formula_methods(self) -> list[str]:
        champions = [CHAMPION + name for name in self.names]
        shared = [SHARED] * self.outline["transfer"]
        kinds = self.outline["search_classifiers"]
        own = [*self.outline["formulas"], *self.outline["terminals"]]
        own += [search for search, classifier in kinds.items() if classifier == "nb"]
        return [*CONTROLS, *PLAIN_METRICS, *champions, *shared, *own]

    def methods(self, name: str) -> list[str]:
        return list(
            dict.fromkeys(method for collection, method, *_ in self.tests if collection == name)
        )

    def main_reference(self, name: str, method: str) -> str:
        """The hardest of those that the method is tested against."""
        if method in self.rivals(name):
            return self.rivals(name)[method][-1]
        rivals = [svm for svm in SVMS if (name, method, svm, "micro_f1") in self.tests]
        return rivals[-1] if method == CREDENCE else "nb_tuned"

    def fair_methods(self, name: str) -> list[str]:
        """Without the functions that had seen its test documents."""
        return [
            method
            for method in self.methods(name)
            if method == "nb" or not self.tests[name, method, "nb", "micro_f1"].note
        ]

    def score(self, name: str, method: str, measure: str) -> Score | None:
        """With its gain over `nb`, whose own mean is in its comparison with `nb_tuned`."""
        is_reference = method == "nb"
        row = self.tests.get((name, method, "nb_tuned" if is_reference else "nb", measure))
        if row is None:
            return None
        change = () if is_reference else (row.gain, row.verdict)
        return Score(100 * row.mean, 100 * row.std, *change)

    def mean(self, name: str, method: str, measure: str = "micro_f1") -> float:
        score = self.score(name, method, measure)
        return score.mean if score else np.nan

    @property
    def confidence(self) -> str:
        return f"{100 * self.outline['statistics']['confidence']:g}%"

    @property
    def definitions(self) -> str:
        return definitions_note(self.outline["metrics"]["definitions"])

    def legend(self, reference: str = "nb", folds_of: str = "the validation half") -> str:
        spreads = [
            f"Each score is in percent: the mean ± standard deviation over "
            f"{self.outline['split']['folds']} folds of {folds_of}."
        ]
        if self.fixed == self.names:
            spreads = ["Each score is in percent, on the fixed test set, ± its standard error."]
        elif self.fixed:
            listed = ", ".join(self.fixed)
            spreads.append(f"For {listed} it is of the fixed test set, ± its standard error.")
        test = "test, over folds or over test documents," if self.fixed else "t-test"
        return (
            f"{' '.join(spreads)} In brackets are the gain relative to {reference} and a paired "
            f"{test} at {self.confidence}: ▲ better, ● tie, ▼ worse."
        )

    def test_set_notes(self) -> list[str]:
        return [note for file in self._test_sets for note in read_json(file)["overlap"]]

    def explained(self, methods: Iterable[str]) -> str:
        return methods_note(methods, self.outline)

    def reads_links(self, name: str, method: str) -> bool:
        """Whether the method has more than the text to go by there, other than vectors."""
        if self.outline["search_classifiers"].get(method.partition(":")[0]) == "links":
            return True
        takes_them = method in (CREDENCE, NGRAM_SVM) or method != base_of(method)
        return takes_them and bool(self.factors(name))

    def synthetic_caption(self, names: Iterable[str]) -> str:
        made_up = ", ".join(filter(self.is_synthetic, names))
        return made_up and f" The data of {made_up} is synthetic, and says nothing about real text."

    def overlap_notes(self) -> list[str]:
        return [
            f"† {note}" for note in dict.fromkeys(row.note for row in self.tests.values()) if note
        ]
