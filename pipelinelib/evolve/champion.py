"""A run on each fold, the champion among their winners, and the tuned control."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pipelinelib.evolve.search import Fitness, Run, evolve, merit_of
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.text import to_text
from pipelinelib.formula.tree import Tree, terminals_of
from pipelinelib.progress import over_folds, progress


class Evaluator(Protocol):
    def scores(self, trees: Sequence[Tree], *measures: str) -> NDArray:
        """Shape (measures, trees)."""


# One collection: given a fold and the terminals needed, its evaluator.
Folds = Callable[[int, Sequence[str]], Evaluator]

# Ordered by distance from 0.1, which is plain naive Bayes, so that the first wins a tie.
CONTROL_CONSTANTS = [10 ** (step / 4) for step in sorted(range(-8, 9), key=lambda s: abs(s + 4))]


def mean_in_order(rows: list[NDArray]) -> NDArray:
    """`np.mean` would add in another order for a batch of one."""
    return np.cumsum(rows, axis=0)[-1] / len(rows)


@dataclass(frozen=True)
class Search:
    """Fitness is the mean over `collections`; a study's own champions have one each."""

    collections: Sequence[Folds]
    seeds: Sequence[int]  # one for each fold
    settings: Evolution
    threads: int = 1
    title: str = "evolving"
    starts: Sequence[Tree] = ()  # known formulas to start from; the best is then the control

    def fitness(self, fold: int, names: Sequence[str]) -> Fitness:
        evaluators = [folds(fold, names) for folds in self.collections]
        measure = self.settings.fitness
        return lambda trees: mean_in_order([e.scores(trees, measure)[0] for e in evaluators])

    def mean_fitness(self, trees: Sequence[Tree]) -> NDArray:
        """Over all folds."""
        names = terminals_of(trees)
        return mean_in_order(self._each_fold(lambda fold: self.fitness(fold, names)(trees)))

    def run(self) -> dict[str, Any]:
        """The champion and how it was chosen, ready to be saved as JSON."""
        names = self.settings.leaves
        runs: list[Run] = self._each_fold(lambda fold: self._one_run(fold, names))
        controls = list(self.starts) or [(constant,) for constant in CONTROL_CONSTANTS]
        overall, of_controls = np.split(
            self.mean_fitness([*(run.winner for run in runs), *controls]), [len(runs)]
        )
        own = [run.best[-1] for run in runs]
        fitness = overall.tolist() if self.settings.champion == "all_folds" else own
        merits = [
            merit_of(run.winner, round(value, 12), self.settings)
            for run, value in zip(runs, fitness, strict=True)
        ]
        fold = merits.index(max(merits))
        control = int(of_controls.round(12).argmax())
        usage = sum((run.usage for run in runs), Counter[str]())
        return {
            "formula": to_text(runs[fold].winner),
            "fitness": fitness[fold],
            "measure": self.settings.fitness,
            "chosen_by": self.settings.champion,
            "fold": fold,
            "control": {"formula": to_text(controls[control]), "fitness": of_controls[control]},
            "terminal_usage": {name: usage[name] for name in names},
            "runs": [
                {
                    "formula": to_text(run.winner),
                    "own_fold": run.best[-1],
                    "all_folds": mean,
                    "distinct_trees": run.distinct_trees,
                    "best_by_generation": run.best,
                    "mean_by_generation": run.mean,
                }
                for run, mean in zip(runs, overall, strict=True)
            ],
        }

    def _one_run(self, fold: int, names: Sequence[str]) -> Run:
        def shown(generations: range) -> Iterable[int]:
            is_alone = len(self.seeds) == 1
            bar = partial(progress, total=len(generations), title=self.title, unit="generation")
            return bar(generations) if is_alone else generations

        return evolve(
            self.fitness(fold, names), self.settings, self.seeds[fold], self.starts, shown
        )

    def _each_fold(self, work: Callable[[int], Any]) -> list[Any]:
        if len(self.seeds) == 1:
            return [work(0)]
        return list(over_folds(work, len(self.seeds), self.threads, self.title))


def single_run(
    evaluators: Sequence[Evaluator],
    settings: Evolution,
    seed: int,
    starts: Sequence[Tree],
    title: str,
) -> dict[str, Any]:
    """As `Search.run`, where each collection's evaluator spans all its folds."""

    def every_fold(evaluator: Evaluator) -> Folds:
        return lambda fold, names: evaluator

    return Search(list(map(every_fold, evaluators)), [seed], settings, 1, title, starts).run()
