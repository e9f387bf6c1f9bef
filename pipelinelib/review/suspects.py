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
from pipelinelib.classifier.shortlist import Shortlist, mean_of
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.verdicts import contest_of, verdicts
from pipelinelib.classifier.voters import VOTERS, Choice, chosen_voters
from pipelinelib.corpus.copies import copies_sentences
from pipelinelib.corpus.documents import excerpts
from pipelinelib.corpus.label_sets import JOINER, NO_LABEL, is_multi_label, named, numbered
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
    suggested: NDArray  # the likeliest class, or tuple of classes, other than the label
    likely_wrong: int
    notes: list[str]


def rank_suspects(
    examples: Examples, labels: NDArray, terms: Terms, seed: int, judges: Choice = JUDGES
) -> Suspects:
    """Judge each label by voters that never saw it; the second pass learns without the suspects."""
    classes, y = numbered(labels)
    data = TrainingSet.of(examples, y, terms)
    data.require_something_to_learn()
    voters = chosen_voters(judges, data.blocks)
    trusted = np.ones(len(data), bool)
    passes: list[Shortlist] = []
    for number in range(PASSES):
        folds = data.folds(FOLDS, stream_seed(seed, "suspects", number))
        listed = passes[0].classes if passes else None
        passes += data.held_out(voters, folds, [{}], thread_count(), trusted, listed)
        votes = mean_of(passes)
        blend = Blend.fit(usual_weights(voters), votes, y, data.importance_of(votes), len(classes))
        credibility, others = verdicts(data, contest_of(data, blend, votes), sharpen=True)
        trusted = credibility >= TRUSTED_FROM
    suggested = named(others, classes)
    likely_wrong = round((1 - credibility).sum())
    notes = [*copies_sentences(data.copies), advice(likely_wrong, len(data), is_multi_label(y))]
    return Suspects(credibility, suggested, likely_wrong, notes)


def advice(likely_wrong: int, documents: int, multi_label: bool) -> str:
    labels = f"{documents:,} " + ("sets of labels" if multi_label else "labels")
    if not likely_wrong:
        return f"None of the {labels} looks wrong."
    return (
        f"About {likely_wrong:,} of the {labels} may be wrong. Read the first "
        f"{counted(likely_wrong, 'row')}, which have `review` set to yes, and stop there."
    )


def suspects_table(rows: pd.DataFrame, labels: NDArray, found: Suspects) -> pd.DataFrame:
    """Every document of `rows`, least credible first."""
    table = rows[["id"]].assign(label=labels, suggested=found.suggested)
    table = table.assign(credibility=found.credibility, review="no")
    table = table.assign(excerpt=excerpts(rows), place=rows["place"])
    if isinstance(labels[0], tuple):
        table = table.assign(**label_set_columns(labels, found.suggested))
    table = table.sort_values("credibility", kind="stable")
    table["credibility"] = [float(f"{value:.6g}") for value in table["credibility"]]
    table["review"] = np.where(np.arange(len(table)) < found.likely_wrong, "yes", "no")
    return table


def label_set_columns(labels: NDArray, suggested: NDArray) -> dict[str, list[str]]:
    """As text. `wrong` has what the suggestion takes away, and `missing` what it adds."""
    columns: dict[str, Any] = {
        "label": labels,
        "suggested": suggested,
        "wrong": map(set.difference, map(set, labels), suggested),
        "missing": map(set.difference, map(set, suggested), labels),
    }
    blank = {"label": NO_LABEL, "suggested": NO_LABEL}
    return {
        name: [JOINER.join(map(str, sorted(own))) or blank.get(name, "") for own in column]
        for name, column in columns.items()
    }


def suspects_of_collection(
    collection: Labelled, intake: Mapping[str, Any], seed: int
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and sentences on where to stop reading it."""
    found = rank_suspects(collection.examples, collection.labels, Terms.of_intake(intake), seed)
    return suspects_table(collection.rows, collection.labels, found), found.notes
