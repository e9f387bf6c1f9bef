"""The documents of one fit, weighted once for all the voters."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.scorers import Linear
from pipelinelib.classifier.solver import ClassScale, Objective, fit_margins
from pipelinelib.classifier.weighting import Blocks, for_entries, idf, unit_rows, with_data

LEAST_IMPORTANCE = 1e-12  # its inverse must fit single precision


class Weighted(NamedTuple):
    rows: sparse.csr_array  # (documents, tokens): tf-idf, at length 1 in each block
    idf: NDArray  # 0 for a token that is not to be learnt


class Lesson:
    """`importance` is each document's weight. `mass`, shape (documents, classes), has that weight
    at each of the document's labels, and else 0."""

    def __init__(
        self,
        blocks: Blocks,
        chosen: NDArray,
        members: sparse.csr_array,
        importance: NDArray,
        fewest_holders: Mapping[str, int],
        threads: int,
    ) -> None:
        """`chosen` numbers the rows of `blocks`, `members` and `importance` to learn from."""
        self.threads = threads
        self.importance = (
            importance[chosen].astype(np.float32).clip(min=LEAST_IMPORTANCE).astype(float)
        )
        members = members[chosen]
        self.mass = with_data(members, for_entries(members, self.importance.astype(np.float32)))
        # Every label that is given: its class, and the document that has it.
        self.y = members.indices
        self.bearers = for_entries(members, np.arange(len(chosen)))
        self.vectors: Any = blocks["vectors"][chosen] if "vectors" in blocks else None
        self._blocks = {}
        for name, block in blocks.items():
            if name == "vectors":
                continue
            values = block.values[chosen]
            scale = idf(values, fewest_holders.get(name, 1)).astype(np.float32)
            self._blocks[name] = Weighted(unit_rows(values, scale), scale)

    @property
    def known_tokens(self) -> dict[str, NDArray]:
        return {name: block.idf > 0 for name, block in self._blocks.items()}

    def present(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in self._blocks]

    def joined(self, names: Sequence[str]) -> Weighted:
        """Those of the named blocks that there are, side by side."""
        rows, scales = zip(*(self._blocks[name] for name in self.present(names)), strict=True)
        if len(rows) == 1:
            return Weighted(*rows, *scales)
        return Weighted(sparse.hstack(rows, format="csr"), np.concatenate(scales))

    def class_sums(self, rows: sparse.csr_array) -> sparse.csr_array:
        """Shape (classes, tokens): the sum of each class's rows, each times its weight."""
        return self.mass.T.tocsr() @ rows

    def class_holders(self, rows: sparse.csr_array) -> sparse.csr_array:
        """Shape (classes, tokens): the weight of each class's documents that have each token."""
        return self.class_sums(with_data(rows, np.sign(rows.data)))

    def holders(self, rows: sparse.csr_array) -> NDArray:
        """The weight of all the documents that have each token."""
        return self.importance.astype(np.float32) @ with_data(rows, np.sign(rows.data))

    def margins(
        self, rows: sparse.csr_array, objective: Objective, class_scale: ClassScale | None = None
    ) -> tuple[Any, NDArray]:
        """An SVM for each class, as from `fit_margins`."""
        return fit_margins(rows, self.mass, self.importance, objective, class_scale, self.threads)

    def scorers(
        self,
        names: Sequence[str],
        weights: Any,
        intercept: NDArray | None = None,
        base: NDArray | None = None,
    ) -> list[Linear]:
        """One for each block, from `weights` on the rows of `joined(names)`, which are used up."""
        nothing = np.zeros(self.mass.shape[1], np.float32)
        found: list[Linear] = []
        start = 0
        for name in self.present(names):
            scale = self._blocks[name].idf
            own = weights[start : start + len(scale)]
            start += len(scale)
            scale_rows(own, scale)
            own_intercept = nothing if intercept is None or found else intercept
            own_base = nothing if base is None else base
            found.append(Linear(name, scale[:, None] ** 2, own, own_intercept, own_base))
        return found


def scale_rows(weights: Any, factors: NDArray) -> None:
    if sparse.issparse(weights):
        weights.data *= for_entries(weights, factors)
    else:
        weights *= factors[:, None]
