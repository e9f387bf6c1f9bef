"""Formulas that combine the factors: a document gets the class for which the value is highest."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from pipelinelib.bayes.program import Cells
from pipelinelib.credibility.names import read_formula
from pipelinelib.errors import InputError
from pipelinelib.evolve.champion import single_run
from pipelinelib.evolve.operators import rounded
from pipelinelib.evolve.search import pruned
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.arithmetic import FLOOR
from pipelinelib.formula.text import to_text
from pipelinelib.formula.tree import Tree
from pipelinelib.stats.measures import measure

MOST_CELLS = 1_000_000  # documents x classes that a search learns from
RIDGE = 1.0  # on the weights, so that few documents do not make them wild
SMALLEST_SHARE = 0.01  # of the largest weight; a factor with less is left out
LARGEST_LOG = 12  # that a product may reach, which leaves room below the ceiling of formulas


class LinkEvaluator:
    def __init__(self, terminals: Mapping[str, NDArray], truth: NDArray) -> None:
        """Each of `terminals` has shape (documents, classes)."""
        self.terminals = terminals
        self.truth = truth
        self.shape = next(iter(terminals.values())).shape
        flat = {name: values.ravel() for name, values in terminals.items()}
        self.cells = Cells(flat, self.shape[0] * self.shape[1])

    @classmethod
    def of_sample(cls, terminals: Mapping[str, NDArray], truth: NDArray) -> "LinkEvaluator":
        """Every so many documents, if there are far more than a dozen weights need."""
        cells = next(iter(terminals.values())).size
        step = -(-cells // MOST_CELLS)
        return cls({name: values[::step] for name, values in terminals.items()}, truth[::step])

    def values(self, tree: Tree) -> NDArray:
        return self.cells.values(tree).reshape(self.shape)

    def scores(self, trees: Sequence[Tree], *measures: str) -> NDArray:
        """Shape (measures, trees)."""
        predicted = np.array([self.values(tree).argmax(axis=1) for tree in trees])
        return np.array([measure(name, self.truth, predicted) for name in measures])

    def weighted_product(self, names: Sequence[str]) -> Tree:
        """The factors, each to the power that makes the true classes likeliest."""
        logs = np.log(np.maximum([self.terminals[name] for name in names], FLOOR), dtype=float)
        weights = likeliest_weights(logs, self.truth)
        # Only their ratios decide a class.
        peak = np.maximum(weights[:, None, None] * logs, 0).sum(axis=0).max()
        weights /= max(np.abs(weights).max(), peak / LARGEST_LOG, FLOOR)
        least = SMALLEST_SHARE * np.abs(weights).max()
        powers = [
            (weight > 0, raised(name, rounded(abs(weight))))
            for name, weight in zip(names, weights.tolist(), strict=True)
            if abs(weight) > least
        ]
        above = product([power for is_above, power in powers if is_above])
        below = [power for is_above, power in powers if not is_above]
        return ("/", *above, *product(below)) if below else above


def evolve_links(evaluator: LinkEvaluator, settings: Evolution, seed: int) -> dict[str, Any]:
    """From the control, and among the terminals that tell some document's classes apart."""
    names = [name for name in settings.leaves if np.ptp(evaluator.terminals[name], axis=1).any()]
    if not names:
        raise InputError(f"The collection has no data for any of {', '.join(settings.leaves)}.")
    settings = settings.model_copy(update={"only": names})
    control = evaluator.weighted_product(names)
    found = single_run([evaluator], settings, seed, [control], "evolving the links")

    def fitness(trees: Sequence[Tree]) -> NDArray:
        return evaluator.scores(trees, settings.fitness)[0]

    # The control has every factor, and breeding seldom gets round to all that do nothing.
    champion = pruned(read_formula(found["formula"], names), fitness, settings)
    return found | {"formula": to_text(champion), "fitness": fitness([champion])[0]}


def likeliest_weights(logs: NDArray, truth: NDArray) -> NDArray:
    """A logistic fit, with a weight for each factor. `logs` is (factors, documents, classes)."""
    documents = np.arange(len(truth))
    of_truth = logs[:, documents, truth].sum(axis=1)

    def loss_and_slope(weights: NDArray) -> tuple[float, NDArray]:
        log_shares = log_softmax(np.einsum("f,fdc->dc", weights, logs), axis=1)
        loss = RIDGE * weights @ weights / 2 - log_shares[documents, truth].sum()
        expected = np.einsum("fdc,dc->f", logs, np.exp(log_shares))
        return loss, RIDGE * weights + expected - of_truth

    return minimize(loss_and_slope, np.zeros(len(logs)), jac=True, method="L-BFGS-B").x


def raised(name: str, power: float) -> Tree:
    return (name,) if power == 1 else ("**", name, power)


def product(factors: Sequence[Tree]) -> Tree:
    """As a shallow tree."""
    if len(factors) < 2:
        return factors[0] if factors else (1.0,)
    middle = (len(factors) + 1) // 2
    return ("*", *product(factors[:middle]), *product(factors[middle:]))
