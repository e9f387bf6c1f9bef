"""Formulas as mathematics, with every grouping kept."""

from math import inf
from string import Template
from typing import NamedTuple

from pipelinelib.formula.operators import OPERATORS
from pipelinelib.formula.text import fold_tree
from pipelinelib.formula.tree import Tree

# A bigger formula is set as running text, which can break across lines.
LARGEST_STACKED = 15


class Piece(NamedTuple):
    markup: str
    precedence: float = inf  # of its last operation; a leaf or a function never needs brackets


def filled(
    template: str, operands: list[Piece], brackets: str, bare_from: tuple[float, float]
) -> str:
    """`template` is as in `Operator`. `bare_from` has the precedence that each side needs."""
    sides = operands[0], operands[-1]
    left, right = (
        side.markup if side.precedence >= limit else brackets.format(side.markup)
        for side, limit in zip(sides, bare_from, strict=True)
    )
    return Template(template).substitute(
        a=sides[0].markup, b=sides[1].markup, left=left, right=right
    )


def to_latex(tree: Tree) -> str:
    """For math mode, with every inner operation in brackets."""
    is_stacked = len(tree) <= LARGEST_STACKED
    brackets = r"\left({}\right)" if is_stacked else "({})"

    def leaf(text: str) -> Piece:
        return Piece(r"\mathrm{" + text.replace("_", r"\_") + "}")

    def branch(name: str, operands: list[Piece]) -> Piece:
        operator = OPERATORS[name]
        template = (is_stacked and operator.stacked_latex) or operator.latex
        return Piece(filled(template, operands, brackets, (inf, inf)), operator.precedence or inf)

    return fold_tree(tree, leaf, branch).markup


def to_html(tree: Tree) -> str:
    """As running text, which breaks across lines and so never has to shrink."""

    def branch(name: str, operands: list[Piece]) -> Piece:
        operator = OPERATORS[name]
        is_flat = "<sup>" not in operands[-1].markup
        template = (is_flat and operator.stacked_html) or operator.html
        # Operations are read from the left, so only one on the right needs brackets among equals.
        own = operator.precedence
        bare_from = own + operator.groups_from_right, own + 1
        return Piece(filled(template, operands, "({})", bare_from), own or inf)

    return fold_tree(tree, Piece, branch).markup
