"""Fitness as a user would write it: dense NumPy, and DEAP with `MultinomialNB`."""

import operator
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from deap import algorithms, base, creator, gp, tools
from numpy.typing import NDArray
from sklearn.naive_bayes import MultinomialNB

from pipelinelib.credibility.terminals import metric_table
from pipelinelib.formula.tree import Tree

OPERATIONS: dict[Any, Callable[[NDArray, NDArray], NDArray]] = {
    "+": np.add,
    "*": np.multiply,
    "/": lambda a, b: np.where(b > 0, a / b, 0),
    "**": np.power,
}


def operate(sign: str, left: NDArray, right: NDArray) -> NDArray:
    with np.errstate(all="ignore"):
        return np.minimum(OPERATIONS[sign](left, right), 1e9)


class DenseFold:
    """Arrays of classes by terms. The terminals are borrowed, and their cost is not counted."""

    def __init__(self, X: Any, y: NDArray, X_test: Any, truth: NDArray) -> None:
        table = metric_table(X, y, "textbook").with_term_values({"": np.zeros(X.shape[1])})
        del table.of_profiles[""]
        self.terminals = {name: values.astype(float) for name, values in table.of_profiles.items()}
        for name, values in {"F": table.F, **table.of_cells}.items():
            self.terminals[name] = np.zeros((len(table.classes), table.cell_profile[-1] + 1))
            self.terminals[name][table.cell_class, table.cell_profile] = values
        self.F, self.log_prior = self.terminals.pop("F"), table.log_prior
        self.X, self.truth = X_test[:, np.flatnonzero(table.profile_of_term >= 0)], truth

    def numpy_score(self, tree: Tree) -> float:
        stack: list[Any] = []
        for token in reversed(tree):
            is_operator = token in OPERATIONS
            stack.append(
                operate(str(token), stack.pop(), stack.pop())
                if is_operator
                else self.terminals.get(token, token)
            )
        weighted = 10 * self.F * stack[0] + 1
        log_theta = np.log(weighted / weighted.sum(axis=1, keepdims=True))
        return np.mean((self.X @ log_theta.T + self.log_prior).argmax(axis=1) == self.truth)

    def deap_run(self, population: int, generations: int) -> None:
        primitives = gp.PrimitiveSet("credibility", len(self.terminals))
        for number, sign in enumerate(OPERATIONS):
            primitives.addPrimitive(partial(operate, sign), 2, f"operator{number}")
        if not hasattr(creator, "Individual"):
            creator.create("Fitness", base.Fitness, weights=(1.0,))
            creator.create("Individual", gp.PrimitiveTree, fitness=creator.Fitness)
        classes = np.arange(len(self.F))

        def fitness(tree: Any) -> tuple[float]:
            weights = gp.compile(tree, primitives)(*self.terminals.values())
            model = MultinomialNB(class_prior=np.exp(self.log_prior)).fit(
                10 * self.F * weights, classes
            )
            return (model.score(self.X, self.truth),)

        box, limit = base.Toolbox(), gp.staticLimit(operator.attrgetter("height"), 7)
        box.register("evaluate", fitness)
        box.register("select", tools.selTournament, tournsize=2)
        box.register("mate", limit(gp.cxOnePoint))
        box.register(
            "mutate",
            limit(gp.mutUniform),
            expr=partial(gp.genGrow, min_=0, max_=2),
            pset=primitives,
        )
        random.seed(0)
        start = [creator.Individual(gp.genHalfAndHalf(primitives, 1, 3)) for _ in range(population)]
        algorithms.eaSimple(start, box, 0.8, 0.05, generations - 1, verbose=False)
