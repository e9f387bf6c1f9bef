"""A batch of formulas as one list of instructions, each distinct subtree computed once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.bayes.kernels import BLOCK, NUMBER, RESULT, TERMINAL, evaluate
from pipelinelib.credibility.table import MetricTable
from pipelinelib.formula.operators import OPERATORS
from pipelinelib.formula.tree import OPERANDS, Token, Tree
from pipelinelib.simd import aligned_zeros

CODES: dict[Token, int] = {operator: code for code, operator in enumerate(OPERATORS)}


class Program(NamedTuple):
    instructions: NDArray
    numbers: NDArray
    registers: NDArray


def assemble(trees: Sequence[Tree], terminals: Sequence[str]) -> Program:
    steps: list[tuple[int, int, int]] = []  # a code and its operands, which are earlier steps
    known: dict[object, int] = {}
    numbers: list[float] = []
    for formula, tree in enumerate(trees):
        stack: list[int] = []
        for token in reversed(tree):
            key: Token | tuple[int, int, int] = token
            if token in CODES:
                left = stack.pop()
                key = (CODES[token], left, stack.pop() if OPERANDS[token] == 2 else left)
            step = known.get(key)
            if step is None:
                step = known[key] = len(steps)
                if isinstance(key, tuple):
                    steps.append(key)
                elif isinstance(key, str):
                    steps.append((TERMINAL, terminals.index(key) * BLOCK, 0))
                else:
                    steps.append((NUMBER, len(numbers), 0))
                    numbers.append(key)
            stack.append(step)
        steps.append((RESULT, stack[0], formula))
    instructions, size = allocate_registers(steps)
    return Program(instructions, np.array(numbers, np.float32), aligned_zeros(size))


def allocate_registers(steps: list[tuple[int, int, int]]) -> tuple[NDArray, int]:
    """Go backwards, so that a value holds a register only between its step and its last use."""
    held: dict[int, int] = {}
    free: list[int] = []

    def register(step: int) -> int:
        if step not in held:
            held[step] = free.pop() if free else len(held) * BLOCK
        return held[step]

    instructions = []
    for step in range(len(steps) - 1, -1, -1):
        code, left, right = steps[step]
        if code == RESULT:
            instructions.append((code, right, register(left), 0))
            continue
        target = held.pop(step)
        free.append(target)
        if code < TERMINAL:
            left, right = register(left), register(right)
        instructions.append((code, target, left, right))
    return np.array(instructions[::-1], np.int64), len(free) * BLOCK


def in_blocks(table: MetricTable, cells: NDArray) -> NDArray:
    """The terminals of `cells`, a whole number of blocks, as (blocks, names, BLOCK)."""
    cells = cells.reshape(-1, BLOCK)
    profiles = table.cell_profile[cells]
    blocks = aligned_zeros(len(cells), len(table.names), BLOCK)
    for column, name in enumerate(table.names):
        of_cell = name in table.of_cells
        blocks[:, column] = (
            table.of_cells[name][cells] if of_cell else table.of_profiles[name][profiles]
        )
    return blocks


class Cells:
    """The terminals of some cells, laid out once so that many formulas can be computed on them."""

    def __init__(self, terminals: Mapping[str, NDArray], size: int) -> None:
        self.names = list(terminals)
        self.size = size
        self.blocks = aligned_zeros(-(-size // BLOCK), len(terminals), BLOCK)
        for column, values in enumerate(terminals.values()):
            self.blocks[:, column] = np.pad(values, (0, -size % BLOCK)).reshape(-1, BLOCK)

    @classmethod
    def of_table(cls, table: MetricTable) -> "Cells":
        of_terms = {name: values[table.cell_profile] for name, values in table.of_profiles.items()}
        return cls(table.of_cells | of_terms, len(table.F))

    def values(self, tree: Tree) -> NDArray:
        """The formula's value in each cell."""
        values = aligned_zeros(len(self.blocks) * BLOCK)
        evaluate(*assemble([tree], self.names), self.blocks, values)
        return values[: self.size]
