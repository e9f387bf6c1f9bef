"""A formula as a flat tuple in prefix order, so that a subtree is a slice."""

from collections.abc import Iterable

Token = str | float
Tree = tuple[Token, ...]

OPERATORS = ("+", "*", "/", "**")
IS_OPERATOR = frozenset(OPERATORS)

# Every terminal, number and operation is bounded: below FLOOR it is 0, above CEILING it is CEILING.
FLOOR = 1e-18
CEILING = 1e9


def subtree_end(tree: Tree, start: int) -> int:
    """The index just past the subtree whose root is at `start`."""
    missing = 1
    while missing:
        missing += 1 if tree[start] in IS_OPERATOR else -1
        start += 1
    return start


def depth(tree: Tree) -> int:
    """The number of levels; a lone leaf has one."""
    depths: list[int] = []
    for token in reversed(tree):
        if token in IS_OPERATOR:
            left = depths.pop()
            depths[-1] = 1 + (left if left > depths[-1] else depths[-1])
        else:
            depths.append(1)
    return depths[0]


def terminal_leaves(tree: Iterable[Token]) -> list[str]:
    return [token for token in tree if isinstance(token, str) and token not in IS_OPERATOR]


def terminals_of(trees: Iterable[Tree]) -> list[str]:
    return sorted(terminal_leaves(set().union(*trees)))
