"""Reading and writing formulas in Python's notation.

The reader is a plain operator-precedence loop: `ast` would take longer over a formula
than the evaluator does, and it recurses.
"""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from pipelinelib.errors import InputError, counted, suggestion
from pipelinelib.formula.arithmetic import CEILING
from pipelinelib.formula.operators import OPERATORS
from pipelinelib.formula.tree import OPERANDS, Tree

T = TypeVar("T")

MAX_LENGTH = 10_000
INFIX = {name: operator for name, operator in OPERATORS.items() if operator.precedence}
FUNCTIONS = OPERATORS.keys() - INFIX.keys()
PRECEDENCE = {name: op.precedence for name, op in OPERATORS.items()} | {"(": 0, ",": 0}
# Waiting operators at least this strong are applied before the word is taken.
YIELDS_TO = {name: op.precedence + op.groups_from_right for name, op in INFIX.items()}
YIELDS_TO |= {")": 1, ",": 1, "": 1}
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
    waiting = ["("]  # operators, commas, and the brackets or functions that are open
    wants_operand = True
    words = iter((*WORD.findall(text), ""))
    for word in words:
        if not wants_operand:
            strength = YIELDS_TO.get(word)
            if strength is None:
                raise _refusal(text, _not_an_operator(word))
            while PRECEDENCE[waiting[-1]] >= strength:
                right = operands.pop()
                operands[-1] = (waiting.pop(), *operands[-1], *right)
            if word in INFIX or word == ",":
                waiting.append(word)
                wants_operand = True
            elif waiting[-1] == "(":
                waiting.pop()
            else:
                _close_function(text, waiting, operands)
            if word and not waiting:
                raise _refusal(text, "a ')' closes no bracket.")
        elif word == "(":
            waiting.append(word)
        elif word in terminals:
            operands.append((word,))
            wants_operand = False
        elif NUMBER.fullmatch(word):
            operands.append((min(float(word), CEILING),))
            wants_operand = False
        elif word in FUNCTIONS and next(words) == "(":
            waiting.append(word)
        else:
            raise _refusal(text, _not_an_operand(word, terminals))
    if waiting:
        raise _refusal(text, "a '(' is never closed.")
    return operands[0]


def _close_function(text: str, waiting: list[str], operands: list[Tree]) -> None:
    """Replace the last operands with the function that is open, applied to them."""
    given = 1
    while (name := waiting.pop()) == ",":
        given += 1
    if name not in FUNCTIONS:
        raise _refusal(text, "a comma stands outside a function. A fraction is written as 0.5.")
    if given != OPERANDS[name]:
        raise _refusal(text, f"{name} takes {counted(OPERANDS[name], 'value')}, not {given}.")
    operands[-given:] = [sum(operands[-given:], (name,))]


def fold_tree(tree: Tree, leaf: Callable[[str], T], branch: Callable[[str, list[T]], T]) -> T:
    """Combine a tree from its leaves, given as text, up to its root."""
    done: list[T] = []
    for token in reversed(tree):
        if token in OPERANDS:
            done.append(branch(str(token), [done.pop() for _ in range(OPERANDS[token])]))
        elif isinstance(token, str):
            done.append(leaf(token))
        else:
            done.append(leaf(str(token).removesuffix(".0")))
    return done[0]


def to_text(tree: Tree) -> str:
    """Text with every inner operation in brackets: regrouping would change the values."""

    def branch(name: str, operands: list[str]) -> str:
        if name in INFIX:
            return "(" + f" {name} ".join(operands) + ")"
        return f"{name}({', '.join(map(_unbracketed, operands))})"

    return _unbracketed(fold_tree(tree, str, branch))


def _unbracketed(text: str) -> str:
    return text[1:-1] if text.startswith("(") else text


def _not_an_operator(word: str) -> str:
    if word == "-":
        return "there is no minus, since credibility is never negative. Use +, *, / or **."
    return f"expected +, *, / or ** where {word!r} stands."


def _not_an_operand(word: str, terminals: Collection[str]) -> str:
    if not word:
        return "it ends where a terminal or a number should follow."
    if word in FUNCTIONS:
        return f"{word} is a function, so a '(' must follow it."
    if word.isidentifier():
        return f"{word!r} is not a terminal." + suggestion(word, [*terminals, *FUNCTIONS])
    return f"expected a terminal or a non-negative real number where {word!r} stands."


def _refusal(text: str, reason: str) -> InputError:
    shown = text if len(text) <= 60 else text[:57] + "..."
    return InputError(f"Cannot read the formula {shown!r}: {reason}")
