"""The credibility of each example: how likely its label is right, on out-of-fold evidence."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.held_out import TrainingSet, usual_weights
from pipelinelib.classifier.labelled import Labelled
from pipelinelib.classifier.noise import label_credibility, true_class_posterior, without_noise
from pipelinelib.classifier.shortlist import Shortlist, mean_of
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.voters import VOTERS, Choice, chosen_voters
from pipelinelib.corpus.copies import copies_sentences
from pipelinelib.corpus.documents import excerpts
from pipelinelib.errors import counted
from pipelinelib.randomness import stream_seed
from pipelinelib.threads import thread_count

FOLDS = 3
PASSES = 2
TRUSTED_FROM = 0.5
# `credibility_svm` is slow and no help; `time` only tells how neighbours in time are labelled.
JUDGES = tuple(name for name in VOTERS if name not in ("credibility_svm", "time"))


class Suspects(NamedTuple):
    credibility: NDArray
    suggested: NDArray  # the likeliest class other than the label
    likely_wrong: int
    notes: list[str]


def rank_suspects(
    examples: Examples, labels: NDArray, terms: Terms, seed: int, judges: Choice = JUDGES
) -> Suspects:
    """Judge each label by voters that never saw it; the second pass learns without the suspects."""
    classes, y = np.unique(labels, return_inverse=True)
    data = TrainingSet.of(examples, y, terms)
    data.require_something_to_learn()
    voters = chosen_voters(judges, data.blocks)
    judged = data.are_judged()
    trusted = np.ones(len(y), bool)
    passes: list[Shortlist] = []
    for number in range(PASSES):
        folds = data.folds(FOLDS, stream_seed(seed, "suspects", number))
        listed = passes[0].classes if passes else None
        passes += data.held_out(voters, folds, [{}], thread_count(), trusted, listed)
        votes = mean_of(passes)
        blend = Blend.fit(usual_weights(voters), votes, y, data.importance * judged, len(classes))
        contest = blend.contest(votes, y)
        posterior = true_class_posterior(without_noise(contest))
        credibility = label_credibility(posterior, judged)
        trusted = credibility >= TRUSTED_FROM
    rival = np.where(contest.classes == y[:, None], -1, posterior).argmax(axis=1)
    suggested = classes[contest.classes[np.arange(len(y)), rival]]
    likely_wrong = round((1 - credibility).sum())
    notes = [*copies_sentences(data.copies), advice(likely_wrong, len(y))]
    return Suspects(credibility, suggested, likely_wrong, notes)


def advice(likely_wrong: int, labels: int) -> str:
    if not likely_wrong:
        return f"None of the {labels:,} labels looks wrong."
    return (
        f"About {likely_wrong:,} of the {labels:,} labels may be wrong. Read the first "
        f"{counted(likely_wrong, 'row')}, which have `review` set to yes, and stop there."
    )


def suspects_table(rows: pd.DataFrame, found: Suspects) -> pd.DataFrame:
    """Every document of `rows`, least credible first."""
    table = rows[["id", "label"]].assign(suggested=found.suggested, credibility=found.credibility)
    table = table.assign(review="no", excerpt=excerpts(rows), place=rows["place"])
    table = table.sort_values("credibility", kind="stable")
    table["credibility"] = [float(f"{value:.6g}") for value in table["credibility"]]
    table["review"] = np.where(np.arange(len(table)) < found.likely_wrong, "yes", "no")
    return table


def suspects_of_collection(
    collection: Labelled, intake: Mapping[str, Any], seed: int
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and sentences on where to stop reading it."""
    found = rank_suspects(collection.examples, collection.labels, Terms.of_intake(intake), seed)
    return suspects_table(collection.rows, found), found.notes
