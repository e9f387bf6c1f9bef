"""Fitting the ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.decision import Answers, SingleLabel
from pipelinelib.classifier.ensemble import Ensemble
from pipelinelib.classifier.features import KNOWN, NEW, UNLINKED, have_own_links
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.noise import label_credibility, true_class_posterior
from pipelinelib.classifier.voters import Choice, Voter, chosen_voters

USUAL_FOLDS = 3
NOISY_SHARE = 0.06
LEAST_CREDIBLE = 0.2
AMPLE_PER_PARAMETER = 50  # with this many documents, a blend cannot flatter itself
BLEND_PARTS = 3


@dataclass(frozen=True)
class Recipe:
    voters: Choice = None
    drop_noisy: bool = True


class Trained(NamedTuple):
    ensemble: Ensemble
    held_out: dict[str, Answers]  # for every training document, as if it were in each situation
    situations: NDArray  # the ones that they are in


def train(
    data: TrainingSet,
    recipe: Recipe,
    seed: int,
    folds: int = USUAL_FOLDS,
    class_weights: NDArray | None = None,
) -> Trained:
    voters = chosen_voters(recipe.voters, data.blocks)
    fold_of = data.folds(folds, seed)
    situations = data.featuriser.situations(data.examples)
    # Any document can be stripped of its citers or of all its links, but none can be given any.
    could_be = {UNLINKED: np.ones(len(data.y), bool)}
    variants = [data.featuriser.as_if(UNLINKED, data.examples)]
    if data.featuriser.links:
        variants += [data.featuriser.as_if(NEW, data.examples), data.blocks]
        could_be[NEW] = have_own_links(data.examples)
        could_be[KNOWN] = situations == KNOWN
    judged = data.are_judged()
    sizes = data.mass.sum(axis=0)
    class_weights = np.ones(len(sizes)) if class_weights is None else class_weights

    blends = {}
    decisions = {}
    held_out: dict[str, Answers] = {}
    own_scores = np.empty(data.mass.shape)
    found = data.held_out(voters, fold_of, variants)
    for situation, (votes, has_evidence) in zip(could_be, found, strict=True):
        takes_part = judged & has_evidence & could_be[situation]
        mass = data.mass * takes_part[:, None]
        blends[situation] = Blend.fit(voters, votes, mass)
        scores = blends[situation].scores(votes)
        if takes_part.sum() < AMPLE_PER_PARAMETER * (len(voters) + len(sizes)):
            scores = blended_by_other_folds(voters, votes, mass, fold_of)
        decisions[situation] = SingleLabel.fit(scores, mass, sizes, class_weights)
        decided = decisions[situation].scores(scores, has_evidence)
        if situation != UNLINKED:
            decided = np.where(could_be[situation][:, None], decided, held_out[UNLINKED].scores)
        held_out[situation] = Answers(decided)
        own_scores[situations == situation] = scores[situations == situation]

    trusted = np.ones(len(data.y), bool)
    if recipe.drop_noisy:
        trusted = trusted_labels(Answers(own_scores).probabilities, data.y, judged)
    ensemble = Ensemble(data.featuriser, data.fit(voters, trusted), blends, decisions)
    return Trained(ensemble, held_out, situations)


def blended_by_other_folds(
    voters: Sequence[Voter], votes: NDArray, mass: NDArray, folds: NDArray
) -> NDArray:
    """Scores from blends that did not see the document's label either."""
    scores = np.empty(mass.shape)
    for part in range(BLEND_PARTS):
        held = folds % BLEND_PARTS == part
        scores[held] = Blend.fit(voters, votes[~held], mass[~held]).scores(votes[held])
    return scores


def trusted_labels(probabilities: NDArray, y: NDArray, judged: NDArray) -> NDArray:
    credibility = label_credibility(true_class_posterior(probabilities, y), y, judged)
    # Among clean labels the suspects are hard documents worth learning from, so they stay.
    return (credibility >= LEAST_CREDIBLE) | (1 - credibility.mean() <= NOISY_SHARE)
