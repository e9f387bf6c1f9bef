"""Which answers to accept, which to have a person review, and which documents fit no class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.ensemble import Ensemble, Judgement
from pipelinelib.classifier.track_record import UNKNOWN_BELOW, known_shares, telling_block
from pipelinelib.errors import InputError

ACCEPT = "accept"
REVIEW = "review"
UNKNOWN = "unknown"


class Decisions(NamedTuple):
    familiarity: NDArray  # NaN from a model of format 1
    decision: NDArray


def check_min_accuracy(ensemble: Ensemble, min_accuracy: float | None) -> None:
    if min_accuracy is None:
        return
    if not 0 < min_accuracy < 1:
        raise InputError(
            f"`min_accuracy` must lie between 0 and 1, as 0.97 does, not {min_accuracy}."
        )
    if not all(panel.record for panel in ensemble.panels.values()):
        raise InputError("`min_accuracy` needs a model from after Credence 0.1. Train it again.")


def most_assured(ensemble: Ensemble) -> float:
    """The highest `min_accuracy` at which any answer is accepted."""
    records = filter(None, (panel.record for panel in ensemble.panels.values()))
    return max(record.assured.max(initial=0) for record in records)


def decide(ensemble: Ensemble, judgement: Judgement, min_accuracy: float | None) -> Decisions:
    familiarity = np.full(len(judgement.leads), np.nan)
    decision = np.full(len(judgement.leads), ACCEPT, object)
    known = known_shares(judgement.blocks[telling_block(judgement.blocks)])
    for panel, rows in ensemble.panels_for(judgement.situations):
        if panel.record:
            familiarity[rows] = panel.record.familiarity(judgement.leads[rows], known[rows])
        if panel.record and min_accuracy:
            assured = panel.record.assured_accuracy(judgement.answers.confidence)
            decision[rows & (assured < min_accuracy)] = REVIEW
    decision[(familiarity < UNKNOWN_BELOW) | ~judgement.has_evidence] = UNKNOWN
    return Decisions(familiarity, decision)
