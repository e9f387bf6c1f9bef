"""One run of genetic programming."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from statistics import fmean

from numpy.typing import NDArray

from pipelinelib.evolve.operators import Breeder
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.tree import Tree, terminal_leaves

Fitness = Callable[[Sequence[Tree]], NDArray]


@dataclass(frozen=True)
class Run:
    winner: Tree
    best: list[float]  # fitness, by generation
    mean: list[float]
    distinct_trees: int
    usage: Counter[str]  # terminal leaves in the fittest tenth of the distinct trees


def evolve(fitness: Fitness, settings: Evolution, seed: int) -> Run:
    breeder = Breeder(settings, Random(seed))
    merit: dict[Tree, tuple[float, int]] = {}  # a tie in fitness goes to the smaller tree
    population = breeder.ramped_half_and_half()
    best, mean = [], []
    for generation in range(1, settings.generations + 1):
        new = list(dict.fromkeys(tree for tree in population if tree not in merit))
        for tree, value in zip(new, fitness(new).tolist(), strict=True):
            merit[tree] = value, -len(tree)
        merits = [merit[tree] for tree in population]
        winner = population[merits.index(max(merits))]
        best.append(merit[winner][0])
        mean.append(fmean(value for value, _ in merits))
        if generation < settings.generations:
            population = [winner, *(breeder.child(population, merits) for _ in population[1:])]
    fittest = sorted(merit, key=merit.__getitem__, reverse=True)[: ceil(len(merit) / 10)]
    usage = Counter(name for tree in fittest for name in terminal_leaves(tree))
    return Run(winner, best, mean, len(merit), usage)
