"""A study's results, looked up the way tables and sentences need them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.files import arrow, parquet
from pipelinelib.files.json_files import read_json
from pipelinelib.methods import CHAMPION, CONTROLS, CREDENCE, PLAIN_METRICS, SHARED, SVMS, base_of
from pipelinelib.report.table import Score
from pipelinelib.stats.comparisons import read_comparisons

TITLES = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}


def definitions_note(definitions: str) -> str:
    whose = "the textbook's" if definitions == "textbook" else "the paper's authors'"
    return (
        f"Metrics such as IG and CHI follow {whose} definitions "
        f"(metrics.definitions: {definitions})."
    )


class Results:
    def __init__(
        self,
        outline: Mapping[str, Any],
        comparisons: Path,
        functions: Sequence[Path] = (),
        shared: Sequence[Path] = (),
        splits: Sequence[Path] = (),
    ) -> None:
        self.outline = outline
        self._functions = functions
        self._shared = shared
        self._splits = splits
        self.names: list[str] = list(outline["collections"])
        self.tests: dict[tuple[str, str, str, str], Any] = {
            (row.collection, row.method, row.reference, row.measure): row
            for row in read_comparisons(comparisons).itertuples()
        }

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
        return [*CONTROLS, *PLAIN_METRICS, *champions, *shared, *self.outline["formulas"]]

    def methods(self, name: str) -> list[str]:
        return list(
            dict.fromkeys(method for collection, method, *_ in self.tests if collection == name)
        )

    def main_reference(self, name: str, method: str) -> str:
        """The hardest of those that the method is tested against."""
        rivals = [svm for svm in SVMS if (name, method, svm, "micro_f1") in self.tests]
        return rivals[-1] if method == CREDENCE else "nb_tuned"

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

    def legend(self) -> str:
        return (
            f"Mean ± standard deviation over {self.outline['split']['folds']} folds of the "
            "validation half, in percent. In brackets, the gain over nb in percent and a paired "
            f"t-test at {self.confidence}: ▲ better, ● tie, ▼ worse."
        )

    def synthetic_caption(self, names: Iterable[str]) -> str:
        made_up = ", ".join(filter(self.is_synthetic, names))
        return made_up and f" The data of {made_up} is synthetic, and says nothing about real text."

    def overlap_notes(self) -> list[str]:
        return [
            f"† {note}" for note in dict.fromkeys(row.note for row in self.tests.values()) if note
        ]
