"""Fitting the ensemble."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.decision import Answers, Leads, SingleLabel
from pipelinelib.classifier.ensemble import Ensemble, Panel
from pipelinelib.classifier.features import KNOWN, NEW, UNLINKED, have_own_links
from pipelinelib.classifier.held_out import TrainingSet, usual_weights
from pipelinelib.classifier.noise import Contest, label_credibility, true_class_posterior
from pipelinelib.classifier.scorers import Linear, Scorer, merged
from pipelinelib.classifier.shortlist import Shortlist, in_batches, spread
from pipelinelib.classifier.voters import Choice, chosen_voters
from pipelinelib.threads import in_threads, thread_count

USUAL_FOLDS = 3
NOISY_SHARE = 0.06
LEAST_CREDIBLE = 0.2
AMPLE_PER_PARAMETER = 50  # with this many documents, a blend cannot flatter itself
BLEND_PARTS = 3
# A model with sparse weights keeps the larger of these numbers of them.
FEWEST_WEIGHTS_KEPT = 8_000_000
WEIGHTS_PER_DOCUMENT = 100


@dataclass(frozen=True)
class Recipe:
    voters: Choice = None
    drop_noisy: bool = True
    threads: int | None = None  # as in `thread_count`


class Guesses(NamedTuple):
    """A class for each document, and its calibrated probability."""

    best: NDArray
    confidence: NDArray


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
    voters = chosen_voters(recipe.voters, data.blocks)
    threads = thread_count(recipe.threads)
    fold_of = data.folds(folds, seed)
    situations = data.featuriser.situations(data.examples)
    # Any document can be stripped of its citers or of all its links, but none can be given any.
    could_be = {UNLINKED: np.ones(len(data.y), bool)}
    if data.featuriser.links:
        could_be[NEW] = have_own_links(data.examples)
        could_be[KNOWN] = situations == KNOWN
    variants = [data.featuriser.as_if(situation, data.examples) for situation in could_be]
    judged = data.are_judged()
    sizes = data.sizes
    class_weights = np.ones(len(sizes)) if class_weights is None else class_weights
    usual = usual_weights(voters)

    blends = {}
    decisions = {}
    held_out: dict[str, Guesses] = {}
    contests = {}
    shortlists = data.held_out(voters, fold_of, variants, threads)
    for situation, votes in zip(could_be, shortlists, strict=True):
        importance = data.importance * (judged & votes.has_evidence & could_be[situation])
        blends[situation] = Blend.fit(usual, votes, data.y, importance, len(sizes))
        scores = blends[situation].scores(votes)
        if np.count_nonzero(importance) < AMPLE_PER_PARAMETER * (len(usual) + len(sizes)):
            scores = blended_by_other_folds(usual, votes, data.y, importance, fold_of, threads)
        leads = Leads(
            *over_all_classes(lambda _, whole: Leads.of(whole), votes, scores, len(sizes))
        )
        decisions[situation] = SingleLabel.fit(leads, data.y, importance, sizes, class_weights)
        found = guesses(decisions[situation], votes, scores, len(sizes))
        if situation != UNLINKED:
            both = zip(found, held_out[UNLINKED], strict=True)
            found = Guesses(*(np.where(could_be[situation], *pair) for pair in both))
        held_out[situation] = found
        contests[situation] = blends[situation].contest(votes, data.y)

    trusted = np.ones(len(data.y), bool)
    if recipe.drop_noisy:
        trusted = trusted_labels(in_own_situations(contests, situations), judged)
    fitted = data.fit(voters, trusted, threads)
    most_weights = max(FEWEST_WEIGHTS_KEPT, WEIGHTS_PER_DOCUMENT * len(data.y))
    panels = {
        situation: panel_of(fitted, blend, data.log_priors, decisions[situation], most_weights)
        for situation, blend in blends.items()
    }
    return Trained(Ensemble(data.featuriser, panels), held_out, situations)


def blended_by_other_folds(
    usual: NDArray, votes: Shortlist, y: NDArray, importance: NDArray, folds: NDArray, threads: int
) -> NDArray:
    """Scores from blends that did not see the document's label either."""
    scores = np.empty((len(y), votes.votes.shape[2]))

    def fill(part: int) -> None:
        held = folds % BLEND_PARTS == part
        blend = Blend.fit(usual, votes, y, importance * ~held, y.max() + 1)
        scores[held] = blend.scores(votes.where(held))

    in_threads(fill, range(BLEND_PARTS), threads)
    return scores


def over_all_classes(
    summarise: Callable[[NDArray, NDArray], Sequence[NDArray]],
    votes: Shortlist,
    scores: NDArray,
    classes: int,
) -> list[NDArray]:
    """The columns that `summarise` makes of rows' numbers and their scores for every class."""
    batches = [
        summarise(rows, spread(votes.classes[rows], scores[rows], classes))
        for rows in in_batches(np.arange(len(scores)), classes)
    ]
    return list(map(np.concatenate, zip(*batches, strict=True)))


def guesses(decision: SingleLabel, votes: Shortlist, scores: NDArray, classes: int) -> Guesses:
    def decided(rows: NDArray, whole: NDArray) -> Guesses:
        answers = Answers(decision.scores(whole, votes.has_evidence[rows]))
        return Guesses(answers.best, answers.probabilities.max(axis=1))

    return Guesses(*over_all_classes(decided, votes, scores, classes))


def in_own_situations(contests: dict[str, Contest], situations: NDArray) -> Contest:
    own = contests[UNLINKED]
    for situation, contest in contests.items():
        is_in = (situations == situation)[:, None]
        own = Contest(*(np.where(is_in, *pair) for pair in zip(contest, own, strict=True)))
    return own


def trusted_labels(contest: Contest, judged: NDArray) -> NDArray:
    credibility = label_credibility(true_class_posterior(contest), judged)
    # Among clean labels the suspects are hard documents worth learning from, so they stay.
    trusted = (credibility >= LEAST_CREDIBLE) | (1 - credibility.mean() <= NOISY_SHARE)
    # If most of a class looks wrong, the folds had too little of it to judge by.
    is_misjudged = np.bincount(contest.labels, trusted) < np.bincount(contest.labels) / 2
    return trusted | is_misjudged[contest.labels]


def panel_of(
    fitted: Sequence[Sequence[Scorer]],
    blend: Blend,
    log_priors: NDArray,
    decision: SingleLabel,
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
    )
