"""One run of genetic programming."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from statistics import fmean
from typing import NamedTuple

from numpy.typing import NDArray

from pipelinelib.evolve.operators import Breeder, without_operation
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.tree import OPERANDS, Tree, terminal_leaves

Fitness = Callable[[Sequence[Tree]], NDArray]


@dataclass(frozen=True)
class Run:
    winner: Tree
    best: list[float]  # the fitness of each generation's winner
    mean: list[float]
    distinct_trees: int
    usage: Counter[str]  # terminal leaves in the fittest tenth of the distinct trees


class Judged(NamedTuple):
    merit: tuple[float, int]
    fitness: float


def merit_of(tree: Tree, fitness: float, settings: Evolution) -> tuple[float, int]:
    """What trees are ranked by. A tie goes to the smaller tree."""
    return fitness - settings.parsimony * len(tree), -len(tree)


def evolve(
    fitness: Fitness,
    settings: Evolution,
    seed: int,
    starts: Sequence[Tree] = (),
    shown: Callable[[range], Iterable[int]] = iter,
) -> Run:
    """`starts` are formulas that are known to be good. `shown` may add a progress bar."""
    breeder = Breeder(settings, Random(seed))
    judged: dict[Tree, Judged] = {}
    population = breeder.first_generation(starts)
    best = []
    mean = []
    for generation in shown(range(1, settings.generations + 1)):
        new = list(dict.fromkeys(tree for tree in population if tree not in judged))
        for tree, value in zip(new, fitness(new).tolist() if new else (), strict=True):
            judged[tree] = Judged(merit_of(tree, value, settings), value)
        merits, values = zip(*map(judged.__getitem__, population), strict=True)
        leader = merits.index(max(merits))
        winner = population[leader]
        best.append(values[leader])
        mean.append(fmean(values))
        if generation < settings.generations:
            population = [winner, *(breeder.child(population, merits) for _ in population[1:])]
    fittest = sorted(judged, key=lambda tree: judged[tree].merit, reverse=True)
    fittest = fittest[: ceil(len(judged) / 10)]
    usage = Counter(name for tree in fittest for name in terminal_leaves(tree))
    return Run(winner, best, mean, len(judged), usage)


def pruned(tree: Tree, fitness: Fitness, settings: Evolution) -> Tree:
    """Drop operations, the least useful first, until each earns what its nodes cost."""
    while True:
        places = [place for place, token in enumerate(tree) if token in OPERANDS]
        trees = [tree, *(short for place in places for short in without_operation(tree, place))]
        values = fitness(trees).tolist()
        merits = [merit_of(*pair, settings) for pair in zip(trees, values, strict=True)]
        best = trees[merits.index(max(merits))]
        if best == tree:
            return tree
        tree = best
