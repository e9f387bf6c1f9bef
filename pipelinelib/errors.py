"""Mistakes that the user can put right, and how they are worded."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import SupportsInt


class InputError(ValueError):
    """Bad input or settings. The message is shown as it is, without a traceback."""


def suggestion(name: str, choices: Iterable[str]) -> str:
    """A question that offers the nearest of `choices`, or nothing if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[near[0]]!r}?" if near else ""


def counted(number: SupportsInt, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
