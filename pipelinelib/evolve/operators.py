"""Making and varying trees."""

from dataclasses import dataclass
from random import Random

from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.tree import OPERANDS, Token, Tree, depth, subtree_end

START_DEPTHS = (2, 3, 4)
MUTATION_DEPTH = 3
NUMBER_SHARE = 0.2
# Any tree of this size prints within the limit on a formula's length. Depth 8 allows 255.
MAX_SIZE = 901


@dataclass
class Breeder:
    """Draws only through `random()`, whose sequence Python keeps from version to version."""

    settings: Evolution
    rng: Random

    def __post_init__(self) -> None:
        self.terminals = self.settings.leaves
        # A tree with no more nodes than this cannot be too deep.
        has_unary = any(OPERANDS[name] == 1 for name in self.settings.operators)
        self.safe_size = self.settings.max_depth if has_unary else 2 * self.settings.max_depth

    def below(self, limit: int) -> int:
        return int(self.rng.random() * limit)

    def leaf(self) -> Token:
        if self.settings.constants and self.rng.random() < NUMBER_SHARE:
            return float(f"{10 ** (4 * self.rng.random() - 2):.2g}")
        return self.terminals[self.below(len(self.terminals))]

    def grow(self, levels: int, full: bool, is_root: bool = True) -> Tree:
        if levels == 1 or not (full or is_root or self.rng.random() < 0.5):
            return (self.leaf(),)
        operator = self.settings.operators[self.below(len(self.settings.operators))]
        tree: Tree = (operator,)
        for _ in range(OPERANDS[operator]):
            tree += self.grow(levels - 1, full, is_root=False)
        return tree

    def ramped_half_and_half(self) -> list[Tree]:
        return [
            self.grow(min(START_DEPTHS[n % 3], self.settings.max_depth), full=n % 2 == 1)
            for n in range(self.settings.population)
        ]

    def tournament(self, population: list[Tree], merits: list[tuple[float, int]]) -> Tree:
        first, second = self.below(len(population)), self.below(len(population))
        return population[second if merits[second] > merits[first] else first]

    def subtree(self, tree: Tree) -> slice:
        start = self.below(len(tree))
        return slice(start, subtree_end(tree, start))

    def child(self, population: list[Tree], merits: list[tuple[float, int]]) -> Tree:
        parent, draw = self.tournament(population, merits), self.rng.random()
        if draw < self.settings.crossover:
            mate = self.tournament(population, merits)
            graft = mate[self.subtree(mate)]
        elif draw < self.settings.crossover + self.settings.mutation:
            graft = self.grow(MUTATION_DEPTH, full=False)
        else:
            return parent
        cut = self.subtree(parent)
        child = parent[: cut.start] + graft + parent[cut.stop :]
        fits = len(child) <= self.safe_size or (
            len(child) <= MAX_SIZE and depth(child) <= self.settings.max_depth
        )
        return child if fits else parent
