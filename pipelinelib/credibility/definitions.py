"""The raw metrics of a term and a class, in the two sets of definitions.

Names follow docs/method.md. Attributes are arrays that broadcast against each other,
and each is computed when first asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.stats.measures import ratio

Quantity = Callable[[Any], NDArray]


def log_plus(x: NDArray) -> NDArray:
    return np.log(np.maximum(x, 1))


def textbook_h(x: NDArray, z: NDArray) -> NDArray:
    odds = ratio(x, z)
    return x * np.log2(np.where(odds > 0, odds, 1))


def authors_h(x: NDArray, z: NDArray) -> NDArray:
    return x * log_plus(ratio(x, z)) / np.log(2)


def textbook_information_gain(c: Any) -> NDArray:
    inside = textbook_h(c.p, c.pt) + textbook_h(1 - c.p, 1 - c.pt)
    outside = textbook_h(c.q, c.pt) + textbook_h(1 - c.q, 1 - c.pt)
    return np.maximum(c.pc * inside + (1 - c.pc) * outside, 0)


def authors_information_gain(c: Any) -> NDArray:
    return (
        authors_h(c.p, c.pt * c.pc)
        + authors_h(1 - c.p, (1 - c.pt) * c.pc)
        + authors_h(c.q, c.pt * (1 - c.pc))
        + authors_h(1 - c.q, (1 - c.pt) * (1 - c.pc))
    )


COMMON: dict[str, Quantity] = {
    "v": lambda c: c.pt * (1 - c.pt) * c.pc * (1 - c.pc),
    "TFIDF": lambda c: c.F * c.idf,
    "TFICF": lambda c: c.F * c.icf,
}
TEXTBOOK: dict[str, Quantity] = COMMON | {
    "pt": lambda c: c.Dt / c.N,
    "pc": lambda c: c.Nc / c.N,
    "p": lambda c: c.D / c.Nc,
    "a": lambda c: c.D / c.Dt,
    "q": lambda c: ratio(c.Dt - c.D, c.N - c.Nc),
    "g": lambda c: (c.D * c.N - c.Dt * c.Nc) / c.N**2,
    "idf": lambda c: np.log(c.N / c.Dt),
    "icf": lambda c: np.log(c.M / c.CF),
    "P": lambda c: ratio(c.F, c.Fc),
    "GINI": lambda c: (c.p * c.a) ** 2,
    "CE": lambda c: c.pt * textbook_h(c.a, c.pc),
    "AM": lambda c: c.F / c.Ft,
    "DOM": lambda c: c.a,
    "CTD": lambda c: c.TFICF * c.idf,
    "IG": textbook_information_gain,
    "GSS": lambda c: np.maximum(c.g, 0),
    "CHI": lambda c: ratio(c.N * c.g**2, c.v),
    "CC": lambda c: ratio(np.sqrt(c.N) * c.GSS, np.sqrt(np.maximum(c.v, 0))),
    "OR": lambda c: (
        (c.D + 0.5) * (c.N - c.Nc - c.Dt + c.D + 0.5) / ((c.Nc - c.D + 0.5) * (c.Dt - c.D + 0.5))
    ),
}
AUTHORS: dict[str, Quantity] = COMMON | {
    "pt": lambda c: (c.Ft + 1) / (c.T + 1),
    "pc": lambda c: (c.Fc + 1) / (c.T + 1),
    "p": lambda c: (c.F + 1) / (c.Fc + 1),
    "a": lambda c: (c.F + 1) / (c.Ft + 1),
    "q": lambda c: ((c.Ft - c.F + 1) / (c.T + 1) + 1) / (2 - c.pc),
    "g": lambda c: c.p - c.q,
    "idf": lambda c: np.log10((c.N + 1) / (c.Dt + 1)),
    "icf": lambda c: log_plus((c.M + 1) / (c.CF + 1)),
    "P": lambda c: c.F / c.Ft,
    "GINI": lambda c: c.p**2 + c.a**2,
    "CE": lambda c: c.pt * authors_h(c.a, c.pc),
    "AM": lambda c: c.a,
    "DOM": lambda c: (c.D + 1) / (c.Dt + 1),
    "CTD": lambda c: c.TFICF * c.idf**2,
    "IG": authors_information_gain,
    "GSS": lambda c: c.g,
    "CHI": lambda c: (np.sqrt(c.N) * c.g**2 + 1) / (c.v + 1),
    "CC": lambda c: (np.sqrt(c.N) * c.g + 1) / (np.sqrt(np.maximum(c.v, 0)) + 1),
    "OR": lambda c: ratio(c.p * (1 - c.q), (1 - c.p) * c.q),
}
DEFINITIONS = {"textbook": TEXTBOOK, "authors": AUTHORS}

# Each of these gives two terminals: itself, normalised, and its `Max` over the classes.
RANKED = ("AM", "DOM", "TFIDF", "TFICF", "CTD", "IG", "GSS", "CHI", "CC", "OR")


@dataclass
class Cells:
    """Some (term, class) pairs. `source` supplies the counts, `quantities` all the rest."""

    quantities: dict[str, Quantity]
    source: Callable[[str], Any]

    def __getattr__(self, name: str) -> Any:
        value = self.quantities[name](self) if name in self.quantities else self.source(name)
        setattr(self, name, value)
        return value
