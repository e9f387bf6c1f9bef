"""A run on each fold, the champion among their winners, and the tuned control."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.evolve.search import Fitness, Run, evolve
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.text import to_text
from pipelinelib.formula.tree import Tree, terminals_of
from pipelinelib.progress import over_folds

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
        runs: list[Run] = self._each_fold(
            lambda fold: evolve(self.fitness(fold, names), self.settings, self.seeds[fold])
        )
        controls: list[Tree] = [(constant,) for constant in CONTROL_CONSTANTS]
        overall, of_controls = np.split(
            self.mean_fitness([*(run.winner for run in runs), *controls]), [len(runs)]
        )
        own = [run.best[-1] for run in runs]
        merit = overall.tolist() if self.settings.champion == "all_folds" else own
        fold = max(range(len(runs)), key=lambda f: (round(merit[f], 12), -len(runs[f].winner)))
        control = int(of_controls.round(12).argmax())
        usage = sum((run.usage for run in runs), Counter[str]())
        return {
            "formula": to_text(runs[fold].winner),
            "fitness": merit[fold],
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

    def _each_fold(self, work: Callable[[int], Any]) -> list[Any]:
        return list(over_folds(work, len(self.seeds), self.threads, self.title))
