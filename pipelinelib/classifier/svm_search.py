"""Evolving the formula by which an SVM scales its terms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.formula_svm import FormulaSVM, TerminalSource, Tuning
from pipelinelib.classifier.voters import CONTRAST_POWER, PURITY_POWER
from pipelinelib.corpus.stored import Half
from pipelinelib.credibility.names import SVM_TERMINALS, read_formula
from pipelinelib.evolve.champion import single_run
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.tree import Tree
from pipelinelib.stats.measures import measure
from pipelinelib.threads import in_threads

PARTS = 3  # of a half, each held out in turn; ten would cost four times as much
HASTY_PASSES = 4  # enough to rank formulas
TUNINGS = [Tuning(cost, lean) for lean in (0, 0.02, 0.05, 0.08) for cost in (0.4, 1.2)]
SHARED_TUNING = Tuning(cost=0.7, lean=0)  # a formula for any collection cannot count on tuning
HAND_MADE = {
    "tf-idf": "IDF",
    "credibility_svm": f"Contrast ** {CONTRAST_POWER} * IDF ** 0.5",
    "entropy_svm": f"Purity ** {PURITY_POWER} * IDF ** 0.5",
    "both": "(Contrast * Purity) ** 0.4 * IDF ** 0.5",
}
STARTS = [read_formula(text, SVM_TERMINALS) for text in HAND_MADE.values()]


class SVMEvaluator:
    """Scores formulas by cross-validation over a whole half."""

    def __init__(
        self, half: Half, source: TerminalSource, names: Sequence[str], threads: int = 1
    ) -> None:
        held = [half.fold % PARTS == part for part in range(min(PARTS, half.folds))]
        self.truth = np.concatenate([half.y[own] for own in held])
        self.threads = threads
        self.tuning = SHARED_TUNING
        self.fits = in_threads(
            lambda own: FormulaSVM(half.X[~own], half.y[~own], half.X[own], source, names),
            held,
            threads,
        )

    def scores(self, trees: Sequence[Tree], *measures: str) -> NDArray:
        """Shape (measures, trees)."""

        def guesses(task: tuple[FormulaSVM, Tree]) -> NDArray:
            fit, tree = task
            return fit.classes[fit.margins(tree, self.tuning, HASTY_PASSES).argmax(axis=1)]

        tasks = [(fit, tree) for tree in trees for fit in self.fits]
        predicted = np.concatenate(in_threads(guesses, tasks, self.threads)).reshape(len(trees), -1)
        return np.array([measure(name, self.truth, predicted) for name in measures])

    def tune(self, measure_name: str) -> None:
        """Take the tuning under which one of the hand-made formulas does best."""
        best = []
        for tuning in TUNINGS:
            self.tuning = tuning
            best.append(self.scores(STARTS, measure_name).max())
        self.tuning = TUNINGS[int(np.argmax(best))]


def evolve_svm(
    halves: Sequence[Half],
    source: TerminalSource,
    settings: Evolution,
    seed: int,
    threads: int,
    is_shared: bool,
) -> dict[str, Any]:
    """One formula for all of `halves`. If it `is_shared`, it is meant for other collections."""
    evaluators = [SVMEvaluator(half, source, settings.leaves, threads) for half in halves]
    if not is_shared:
        evaluators[0].tune(settings.fitness)
    found = single_run(evaluators, settings, seed, STARTS, "evolving the SVM")
    return found | {"tuning": evaluators[0].tuning._asdict()}
