"""Making and varying trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.tree import OPERANDS, Token, Tree, depth, subtree_end

START_DEPTHS = (2, 3, 4)
MUTATION_DEPTH = 3
NUMBER_SHARE = 0.2
# Any tree of this size prints within the limit on a formula's length. Depth 8 allows 255.
MAX_SIZE = 901

# Of refinements. The rest multiply or divide by (terminal + OFFSET) ** power.
NUDGE_SHARE = 0.35
DROP_SHARE = 0.1
LARGEST_NUDGE = 2.0
OFFSET = 0.1
SMALLEST_POWER = 0.1
LARGEST_POWER = 1.0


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
            return rounded(10 ** (4 * self.rng.random() - 2))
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

    def tournament(self, population: list[Tree], merits: Sequence[tuple[float, int]]) -> Tree:
        first, second = self.below(len(population)), self.below(len(population))
        return population[second if merits[second] > merits[first] else first]

    def subtree(self, tree: Tree) -> slice:
        start = self.below(len(tree))
        return slice(start, subtree_end(tree, start))

    def first_generation(self, starts: Sequence[Tree]) -> list[Tree]:
        """Random trees; or those of `starts` that the settings allow, and variants of them."""
        allowed = {*self.terminals, *self.settings.operators}
        starts = [tree for tree in starts if self.fits(tree) and allowed >= names_in(tree)]
        if not starts or not self.settings.refinement:
            return [*starts, *self.ramped_half_and_half()][: self.settings.population]
        population = list(starts[: self.settings.population])
        while len(population) < self.settings.population:
            parent = starts[self.below(len(starts))]
            variant = self.refined(parent)
            population.append(variant if self.fits(variant) else parent)
        return population

    def child(self, population: list[Tree], merits: Sequence[tuple[float, int]]) -> Tree:
        settings = self.settings
        parent = self.tournament(population, merits)
        draw = self.rng.random()
        if draw < settings.crossover:
            mate = self.tournament(population, merits)
            child = self.grafted(parent, mate[self.subtree(mate)])
        elif draw < settings.crossover + settings.mutation:
            child = self.grafted(parent, self.grow(MUTATION_DEPTH, full=False))
        elif draw < settings.variation:
            child = self.refined(parent)
        else:
            return parent
        return child if self.fits(child) else parent

    def fits(self, tree: Tree) -> bool:
        if len(tree) <= self.safe_size:
            return True
        return len(tree) <= MAX_SIZE and depth(tree) <= self.settings.max_depth

    def grafted(self, tree: Tree, graft: Tree) -> Tree:
        return replaced(tree, self.subtree(tree), graft)

    def refined(self, tree: Tree) -> Tree:
        """A small step: a number is nudged, an operation is dropped, or a mild factor is added."""
        draw = self.rng.random()
        numbers = [place for place, token in enumerate(tree) if isinstance(token, float)]
        operations = [place for place, token in enumerate(tree) if token in OPERANDS]
        if numbers and draw < NUDGE_SHARE:
            place = numbers[self.below(len(numbers))]
            nudged = float(tree[place]) * LARGEST_NUDGE ** (2 * self.rng.random() - 1)
            return replaced(tree, slice(place, place + 1), (rounded(nudged),))
        if operations and draw < NUDGE_SHARE + DROP_SHARE:
            place = operations[self.below(len(operations))]
            return without_operation(tree, place)[self.below(OPERANDS[tree[place]])]
        terminal = self.terminals[self.below(len(self.terminals))]
        power = rounded(SMALLEST_POWER * (LARGEST_POWER / SMALLEST_POWER) ** self.rng.random())
        factor = ("**", "+", terminal, OFFSET, power)
        return ("*/"[self.below(2)], *tree, *factor)


def rounded(number: float) -> float:
    return float(f"{number:.2g}")


def replaced(tree: Tree, part: slice, graft: Tree) -> Tree:
    return tree[: part.start] + graft + tree[part.stop :]


def without_operation(tree: Tree, place: int) -> list[Tree]:
    """The tree with the operation at `place` replaced by each of its operands."""
    whole = slice(place, subtree_end(tree, place))
    middle = subtree_end(tree, place + 1)
    operands = tree[place + 1 : middle], tree[middle : whole.stop]
    return [replaced(tree, whole, operand) for operand in operands if operand]


def names_in(tree: Tree) -> set[Token]:
    return {token for token in tree if isinstance(token, str)}
