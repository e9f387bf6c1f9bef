"""Reading and writing formulas in Python's notation.

The reader is a plain operator-precedence loop: `ast` would take longer over a formula
than the evaluator does, and it recurses.
"""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from pipelinelib.errors import InputError, suggestion
from pipelinelib.formula.tree import CEILING, IS_OPERATOR, Tree

T = TypeVar("T")

MAX_LENGTH = 10_000
PRECEDENCE = {"(": 0, "+": 1, "*": 2, "/": 2, "**": 3}
# Waiting operators at least this strong are applied first. `**` groups from the right.
YIELDS_TO = {")": 1, "+": 1, "*": 2, "/": 2, "**": 4}
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
WORD = re.compile(rf"[()+/]|\*\*?|[A-Za-z_]\w*|{NUMBER.pattern}\w*|\S")


def parse(text: str, terminals: Collection[str]) -> Tree:
    """The tree of `text`, grouped exactly as written."""
    if not isinstance(text, str):
        raise InputError(f"A formula must be text, such as 'IG * AM', not {text!r}.")
    if len(text) >= MAX_LENGTH:
        raise _refusal(
            text, f"it has {len(text):,} characters, and must stay under {MAX_LENGTH:,}."
        )
    operands: list[Tree] = []
    waiting = ["("]
    wants_operand = True
    for word in (*WORD.findall(text), ""):
        if not wants_operand:
            strength = YIELDS_TO.get(word or ")")
            if strength is None:
                raise _refusal(text, _not_an_operator(word))
            while PRECEDENCE[waiting[-1]] >= strength:
                right = operands.pop()
                operands[-1] = (waiting.pop(), *operands[-1], *right)
            if word in IS_OPERATOR:
                waiting.append(word)
                wants_operand = True
            elif word and len(waiting) == 1:
                raise _refusal(text, "a ')' closes no bracket.")
            else:
                waiting.pop()
        elif word == "(":
            waiting.append(word)
        elif word in terminals:
            operands.append((word,))
            wants_operand = False
        elif NUMBER.fullmatch(word):
            operands.append((min(float(word), CEILING),))
            wants_operand = False
        else:
            raise _refusal(text, _not_an_operand(word, terminals))
    if waiting:
        raise _refusal(text, "a '(' is never closed.")
    return operands[0]


def fold_tree(tree: Tree, leaf: Callable[[str], T], branch: Callable[[str, T, T], T]) -> T:
    """Combine a tree from its leaves, given as text, up to its root."""
    done: list[T] = []
    for token in reversed(tree):
        if token in IS_OPERATOR:
            done.append(branch(str(token), done.pop(), done.pop()))
        else:
            done.append(leaf(str(token).removesuffix(".0")))
    return done[0]


def to_text(tree: Tree) -> str:
    """Text with every inner operation in brackets: regrouping would change the values."""
    text = fold_tree(tree, str, lambda operator, left, right: f"({left} {operator} {right})")
    return text[1:-1] if len(tree) > 1 else text


def _not_an_operator(word: str) -> str:
    if word == "-":
        return "there is no minus, since credibility is never negative. Use +, *, / or **."
    return f"expected +, *, / or ** where {word!r} stands."


def _not_an_operand(word: str, terminals: Collection[str]) -> str:
    if not word:
        return "it ends where a terminal or a number should follow."
    if word.isidentifier():
        return f"{word!r} is not a terminal." + suggestion(word, terminals)
    return f"expected a terminal or a non-negative real number where {word!r} stands."


def _refusal(text: str, reason: str) -> InputError:
    shown = text if len(text) <= 60 else text[:57] + "..."
    return InputError(f"Cannot read the formula {shown!r}: {reason}")
