"""Formulas as mathematics, with every grouping kept."""

from string import Template
from typing import NamedTuple

from pipelinelib.formula.operators import OPERATORS, Shape
from pipelinelib.formula.text import fold_tree
from pipelinelib.formula.tree import Tree

# A bigger formula is set as running text, which can break across lines.
LARGEST_STACKED = 15


class Piece(NamedTuple):
    markup: str
    shape: Shape


def filled(template: str, operands: list[Piece], brackets: str, bare_from: Shape) -> str:
    """`template` is as in `Operator`. An operand's shape must reach `bare_from` to go bare."""

    def bracketed(piece: Piece, limit: Shape) -> str:
        return piece.markup if piece.shape >= limit else brackets.format(piece.markup)

    first = operands[0]
    last = operands[-1]
    return Template(template).substitute(
        a=first.markup,
        b=last.markup,
        left=bracketed(first, bare_from),
        right=bracketed(last, bare_from),
        base=bracketed(first, Shape.CLOSED),
    )


def to_latex(tree: Tree) -> str:
    """For math mode."""
    is_stacked = len(tree) <= LARGEST_STACKED
    brackets = r"\left({}\right)" if is_stacked else "({})"

    def leaf(text: str) -> Piece:
        return Piece(r"\mathrm{" + text.replace("_", r"\_") + "}", Shape.CLOSED)

    def branch(name: str, operands: list[Piece]) -> Piece:
        operator = OPERATORS[name]
        template = (is_stacked and operator.stacked_latex) or operator.latex
        return Piece(filled(template, operands, brackets, Shape.CLOSED), operator.shape)

    return fold_tree(tree, leaf, branch).markup


def to_mathml(tree: Tree) -> str:
    brackets = "<mrow><mo>(</mo>{}<mo>)</mo></mrow>"

    def leaf(text: str) -> Piece:
        tag = "mn" if text[0].isdigit() else "mtext"
        return Piece(f"<{tag}>{text}</{tag}>", Shape.CLOSED)

    def branch(name: str, operands: list[Piece]) -> Piece:
        operator = OPERATORS[name]
        return Piece(filled(operator.mathml, operands, brackets, Shape.STACKED), operator.shape)

    return f'<math displaystyle="true">{fold_tree(tree, leaf, branch).markup}</math>'
