"""The operators of formulas. The parser, the kernel, the search and the typesetting read this."""

from collections.abc import Callable
from typing import NamedTuple

from pipelinelib.formula.arithmetic import Vector, bound, capped, log1p, raised


class Operator(NamedTuple):
    """In a template, `$a` and `$b` are the bare operands. `$left` and `$right` are in brackets
    where they need them."""

    operands: int
    compute: Callable[..., Vector]  # from bounded operands to a bounded value
    sign: str  # in a drawn tree
    latex: str  # as running text
    html: str
    stacked_latex: str = ""  # for a small formula, if that differs
    stacked_html: str = ""  # for where its last operand has nothing stacked in it
    precedence: int = 0  # of one that stands between its operands; the others are called by name
    groups_from_right: bool = False


OPERATORS = {
    "+": Operator(
        operands=2,
        compute=lambda a, b: capped(a + b),
        sign="+",
        latex="$left + $right",
        html="$left + $right",
        precedence=1,
    ),
    "*": Operator(
        operands=2,
        compute=lambda a, b: bound(a * b),
        sign="×",
        latex=r"$left \times $right",
        html="$left × $right",
        precedence=2,
    ),
    "/": Operator(
        operands=2,
        compute=lambda a, b: b.where(">", 0.0, bound(a / b), 0.0),
        sign="÷",
        latex=r"$left \mathbin{/} $right",
        html="$left / $right",
        stacked_latex=r"\frac{$a}{$b}",
        precedence=2,
    ),
    "**": Operator(
        operands=2,
        compute=lambda a, b: bound(raised(a, b)),
        sign="↑",
        latex=r"$left \mathbin{\uparrow} $right",
        html="$left ↑ $right",
        stacked_latex="{$left}^{$b}",
        stacked_html="$left<sup>$b</sup>",
        precedence=3,
        groups_from_right=True,
    ),
    "min": Operator(
        operands=2,
        compute=lambda a, b: a.smaller(b),
        sign="min",
        latex=r"\min($a, $b)",
        html="min($a, $b)",
        stacked_latex=r"\min\left($a, $b\right)",
    ),
    "max": Operator(
        operands=2,
        compute=lambda a, b: a.larger(b),
        sign="max",
        latex=r"\max($a, $b)",
        html="max($a, $b)",
        stacked_latex=r"\max\left($a, $b\right)",
    ),
    # ln(1 + x). Most terminals are below 1, where ln x would be negative.
    "log": Operator(
        operands=1,
        compute=lambda a: bound(log1p(a)),
        sign="log",
        latex=r"\ln(1 + $left)",
        html="ln(1 + $left)",
        stacked_latex=r"\ln\left(1 + $left\right)",
    ),
    "sqrt": Operator(
        operands=1,
        compute=lambda a: a.square_root(),
        sign="√",
        latex=r"\surd($a)",
        html="√($a)",
        stacked_latex=r"\sqrt{$a}",
    ),
}
PAPER_OPERATORS = ("+", "*", "/", "**")
