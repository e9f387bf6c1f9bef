"""A formula as a flat tuple in prefix order, so that a subtree is a slice."""

from collections.abc import Iterable

from pipelinelib.formula.operators import OPERATORS

Token = str | float
Tree = tuple[Token, ...]

OPERANDS: dict[Token, int] = {name: operator.operands for name, operator in OPERATORS.items()}


def subtree_end(tree: Tree, start: int) -> int:
    """The index just past the subtree whose root is at `start`."""
    missing = 1
    while missing:
        missing += OPERANDS.get(tree[start], 0) - 1
        start += 1
    return start


def depth(tree: Tree) -> int:
    """The number of levels; a lone leaf has one."""
    depths: list[int] = []
    for token in reversed(tree):
        if token not in OPERANDS:
            depths.append(1)
        elif OPERANDS[token] == 1:
            depths[-1] += 1
        else:
            left = depths.pop()
            depths[-1] = 1 + (left if left > depths[-1] else depths[-1])
    return depths[0]


def terminal_leaves(tree: Iterable[Token]) -> list[str]:
    return [token for token in tree if isinstance(token, str) and token not in OPERANDS]


def terminals_of(trees: Iterable[Tree]) -> list[str]:
    return sorted(terminal_leaves(set().union(*trees)))
