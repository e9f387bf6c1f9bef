"""How the held-out training documents fared, as a yardstick for new ones."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.weighting import Block, Blocks, holders, with_data
from pipelinelib.stats.proportions import SHARED_TRAINING, wilson

UNKNOWN_BELOW = 0.05  # of familiarity
WORDING_ALLOWANCE = 4  # unusual wording decides only if it is this much rarer than the low lead
ONE_SIDED_95 = 1.645
MOST_KEPT = 2000


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """A document fits badly if its best class hardly leads, or little of its wording is known."""

    kind: ClassVar[str] = "track_record"
    # These three are sorted, and evenly spaced among the documents.
    leads: NDArray = field(repr=False)
    known: NDArray = field(repr=False)
    fits: NDArray = field(repr=False)
    confidences: NDArray = field(repr=False)  # sorted
    # For each, the best accuracy that is assured by a threshold which lets that confidence pass.
    assured: NDArray = field(repr=False)

    @classmethod
    def fit(
        cls,
        leads: NDArray,
        known: NDArray,
        confidence: NDArray,
        is_right: NDArray,
        weights: NDArray,
        groups: NDArray,
    ) -> Self:
        """Each argument has an entry for each held-out document. `leads` are as in `Judgement`."""
        usual = spaced_sample(leads), spaced_sample(known)
        fits = fit_of(leads, known, *usual)
        reference = spaced_sample(fits)
        familiar = np.flatnonzero(share_below(reference, fits) >= UNKNOWN_BELOW)
        order = familiar[np.argsort(-confidence[familiar], kind="stable")]
        accepted = np.cumsum(weights[order])
        accuracy = np.cumsum((weights * is_right)[order]) / accepted
        # Documents of one group tend to be right together, so they count for fewer.
        independence = np.sum(weights**2) / np.sum(np.bincount(groups, weights) ** 2)
        size = independence * accepted**2 / np.cumsum(weights[order] ** 2)
        lowest, _ = wilson(accuracy, SHARED_TRAINING * ONE_SIDED_95**2 / size)
        # A threshold cannot part documents of equal confidence.
        ends = np.flatnonzero(np.diff(confidence[order], append=-1))[::-1]
        ends = ends[evenly_spaced(len(ends))]
        assured = np.maximum.accumulate(lowest[ends])
        return cls(*usual, reference, confidence[order][ends], assured)

    def familiarity(self, leads: NDArray, known: NDArray) -> NDArray:
        """The share of the held-out documents that fitted worse."""
        return share_below(self.fits, fit_of(leads, known, self.leads, self.known))

    def assured_accuracy(self, confidence: NDArray) -> NDArray:
        """The highest `min_accuracy` at which an answer of each confidence is accepted."""
        return np.r_[0, self.assured][np.searchsorted(self.confidences, confidence, "right")]


def fit_of(leads: NDArray, known: NDArray, usual_leads: NDArray, usual_known: NDArray) -> NDArray:
    """The worse of two ranks."""
    by_lead = np.searchsorted(usual_leads, leads, "right")
    by_wording = np.searchsorted(usual_known, known, "right")
    return np.minimum(by_lead, WORDING_ALLOWANCE * by_wording)


def spaced_sample(values: NDArray) -> NDArray:
    return np.sort(values)[evenly_spaced(len(values))]


def evenly_spaced(number: int) -> NDArray:
    return np.linspace(0, number - 1, min(number, MOST_KEPT)).round().astype(int)


def share_below(reference: NDArray, values: NDArray) -> NDArray:
    return np.searchsorted(reference, values) / len(reference)


def telling_block(blocks: Blocks) -> str:
    """Text of another kind has many of the same words, but few of the same pairs."""
    return "pairs" if "pairs" in blocks else "terms"


def known_shares(block: Block, known: NDArray | None = None) -> NDArray:
    """Of each document's parts. `known` counts them, if they are not all that the block knows."""
    known = np.diff(block.values.indptr) if known is None else known
    return (known + 0.5) / (np.diff(block.parts.indptr) + 1)


def held_out_known_shares(block: Block, folds: NDArray, fewest_holders: int) -> NDArray:
    """The same, going by the other folds."""
    known = np.zeros(len(folds))
    everywhere = holders(block.values)
    for fold in range(folds.max() + 1):
        own = block.values[folds == fold]
        is_known = everywhere - holders(own) >= fewest_holders
        known[folds == fold] = with_data(own, np.sign(own.data)) @ is_known
    return known_shares(block, known)
