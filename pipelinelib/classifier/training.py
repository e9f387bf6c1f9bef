"""Fitting the ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.decision import SingleLabel
from pipelinelib.classifier.ensemble import Ensemble, Panel
from pipelinelib.classifier.features import KNOWN, NEW, UNLINKED, have_own_links
from pipelinelib.classifier.held_out import TrainingSet, usual_weights
from pipelinelib.classifier.multi_label import MultiLabel
from pipelinelib.classifier.scorers import Linear, Scorer, merged
from pipelinelib.classifier.track_record import TrackRecord, held_out_known_shares, telling_block
from pipelinelib.classifier.tuning import Guesses, tune
from pipelinelib.classifier.verdicts import contest_of, verdicts
from pipelinelib.classifier.voters import Choice, chosen_voters
from pipelinelib.stats.label_sets import Agreement
from pipelinelib.threads import thread_count

USUAL_FOLDS = 3
NOISY_SHARE = 0.06
LEAST_CREDIBLE = 0.2
# A model with sparse weights keeps the larger of these numbers of them.
FEWEST_WEIGHTS_KEPT = 8_000_000
WEIGHTS_PER_DOCUMENT = 100


@dataclass(frozen=True)
class Recipe:
    voters: Choice = None
    drop_noisy: bool = True
    threads: int | None = None  # as in `thread_count`


class Trained(NamedTuple):
    ensemble: Ensemble
    held_out: dict[str, Guesses]  # for every training document, as if it were in each situation
    situations: NDArray  # the ones that they are in

    @property
    def as_new(self) -> Guesses:
        """The held-out guesses, as if nothing cited the documents yet."""
        return self.held_out.get(NEW, self.held_out[UNLINKED])


def train(
    data: TrainingSet,
    recipe: Recipe,
    seed: int,
    folds: int = USUAL_FOLDS,
    class_weights: NDArray | None = None,
) -> Trained:
    corrected = data
    data = data.as_tested()
    voters = chosen_voters(recipe.voters, data.blocks)
    threads = thread_count(recipe.threads)
    fold_of = data.folds(folds, seed)
    situations = data.featuriser.situations(data.examples)
    # Any document can be stripped of its citers or of all its links, but none can be given any.
    could_be = {UNLINKED: np.ones(len(data), bool)}
    if data.featuriser.links:
        could_be[NEW] = have_own_links(data.examples)
        could_be[KNOWN] = situations == KNOWN
    variants = [data.featuriser.as_if(situation, data.examples) for situation in could_be]
    class_weights = np.ones(len(data.sizes)) if class_weights is None else class_weights
    usual = usual_weights(voters)

    tuned = {}
    leads = {}
    held_out: dict[str, Guesses] = {}
    contest = None  # of each document in its own situation
    shortlists = data.held_out(voters, fold_of, variants, threads)
    for situation, votes in zip(could_be, shortlists, strict=True):
        counts = votes.has_evidence & could_be[situation] & ~data.checks.are_known_wrong
        tuned[situation] = own = tune(data, usual, votes, counts, fold_of, class_weights, threads)
        held_out[situation] = rows_from(own.guesses, could_be[situation], held_out.get(UNLINKED))
        leads[situation] = own.blend.leads(votes)
        contest = rows_from(contest_of(data, own.blend, votes), situations == situation, contest)

    trusted = np.ones(len(data), bool)
    if recipe.drop_noisy:
        # Sharper verdicts would drop more, and leave the model surer than it was calibrated to be.
        trusted = trusted_labels(data, verdicts(data, contest, sharpen=False).credibility)
    fitted = corrected.fit(voters, trusted, threads)
    most_weights = max(FEWEST_WEIGHTS_KEPT, WEIGHTS_PER_DOCUMENT * len(data))
    name = telling_block(data.blocks)
    fewest = data.featuriser.fewest_holders.get(name, 1)
    known = held_out_known_shares(data.blocks[name], fold_of, fewest)
    panels = {}
    for situation, own in tuned.items():
        record = track_record(data, own.guesses, leads[situation], known, could_be[situation])
        panels[situation] = panel_of(
            fitted, own.blend, data.log_priors, own.decision, record, most_weights
        )
    return Trained(Ensemble(data.featuriser, panels), held_out, situations)


def track_record(
    data: TrainingSet, guesses: Guesses, leads: NDArray, known: NDArray, counts: NDArray
) -> TrackRecord:
    """Of the tested documents that `counts` marks, or of them all if it marks none."""
    rows = data.tested_rows
    rows = rows[counts[rows]] if counts[rows].any() else rows
    predicted = guesses.predicted(len(data.sizes))[rows]
    return TrackRecord.fit(
        leads[rows],
        known[rows],
        guesses.of_whole_answers()[rows],
        Agreement.of(data.checks.y[rows], predicted).share == 1,
        data.importance[rows],
        data.groups[rows],
    )


def rows_from(columns: Any, chosen: NDArray, otherwise: Any) -> Any:
    """A named tuple of arrays with the `chosen` rows of `columns`, and the rest of `otherwise`."""
    if otherwise is None:
        return columns
    pairs = zip(columns, otherwise, strict=True)
    return type(columns)(*(np.where(chosen, own.T, other.T).T for own, other in pairs))


def trusted_labels(data: TrainingSet, credibility: NDArray) -> NDArray:
    # Among clean labels the suspects are hard documents worth learning from, so they stay.
    trusted = (credibility >= LEAST_CREDIBLE) | (1 - credibility.mean() <= NOISY_SHARE)
    # If most of a class looks wrong, the folds had too little of it to judge by.
    is_misjudged = trusted.astype(int) @ data.members < data.members.sum(axis=0) / 2
    return trusted | (data.members @ is_misjudged)


def panel_of(
    fitted: Sequence[Sequence[Scorer]],
    blend: Blend,
    log_priors: NDArray,
    decision: SingleLabel | MultiLabel,
    record: TrackRecord,
    most_weights: int,
) -> Panel:
    """All the linear voters become one scorer for each block, so a model scores a block once."""
    *shares, prior_weight = blend.weights.tolist()
    weighted = [(s, share) for own, share in zip(fitted, shares, strict=True) for s in own]
    linear = merged([(s, share) for s, share in weighted if type(s) is Linear], most_weights)
    others = [(s, share) for s, share in weighted if type(s) is not Linear and share > 0]
    return Panel(
        scorers=[*linear, *(scorer for scorer, _ in others)],
        shares=[*[1.0] * len(linear), *(share for _, share in others)],
        bias=blend.bias + prior_weight * log_priors,
        decision=decision,
        record=record,
    )
