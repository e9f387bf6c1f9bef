"""The credibility of each example: how likely its label is right, on out-of-fold evidence."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.checks import Checks
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.held_out import TrainingSet, usual_weights
from pipelinelib.classifier.labelled import Labelled
from pipelinelib.classifier.shortlist import Shortlist, mean_of
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.verdicts import contest_of, favourites, verdicts
from pipelinelib.classifier.voters import VOTERS, Choice, chosen_voters
from pipelinelib.corpus.copies import copies_sentences
from pipelinelib.corpus.documents import excerpts
from pipelinelib.corpus.fingerprints import fingerprints
from pipelinelib.corpus.label_sets import JOINER, is_multi_label, named, numbered
from pipelinelib.corpus.labels import misspellings
from pipelinelib.errors import counted
from pipelinelib.randomness import stream_seed
from pipelinelib.review.sheets import CORRECTED, labels_cell
from pipelinelib.stats.label_sets import Agreement, kappa
from pipelinelib.threads import thread_count

FOLDS = 3
PASSES = 2
TRUSTED_FROM = 0.5
LEAST_KAPPA = 0.35  # below it, wrong labels cannot be told from texts that say little
# `time` only tells how neighbours in time are labelled.
JUDGES = tuple(name for name in VOTERS if name != "time")


class Suspects(NamedTuple):
    credibility: NDArray
    suggested: NDArray  # the likeliest class, or tuple of classes, other than the label
    likely_wrong: int  # or, if that cannot be told, how many labels the voters dispute
    notes: list[str]


def rank_suspects(
    examples: Examples,
    labels: NDArray,
    terms: Terms,
    seed: int,
    judges: Choice = JUDGES,
    rows: Any = None,
) -> Suspects:
    """Judge each label by voters that never saw it; the second pass learns without the suspects.

    `rows` are as for `Checks.of`.
    """
    classes, y = numbered(labels)
    data = TrainingSet.of(examples, y, terms, checks=Checks.of(rows, classes, y))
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
        contest = contest_of(data, blend, votes)
        credibility, others = verdicts(data, contest, sharpen=True)
        trusted = credibility >= TRUSTED_FROM
    suggested = named(others, classes)
    accuse_misspellings(data, classes, credibility, suggested)

    believed = favourites(data, contest)
    is_disputed = Agreement.of(y, believed).share < 1
    notes = copies_sentences(data.copies)
    if kappa(y, believed) < LEAST_KAPPA:
        disputed = int(np.sum(is_disputed & ~data.checks.is_checked))
        return Suspects(
            credibility, suggested, disputed, [*notes, cannot_tell(disputed, len(data))]
        )
    likely_wrong = round((1 - credibility).sum())
    notes.append(advice(likely_wrong, len(data), is_multi_label(y)))
    return Suspects(credibility, suggested, likely_wrong, notes)


def accuse_misspellings(
    data: TrainingSet, classes: NDArray, credibility: NDArray, suggested: NDArray
) -> None:
    """The voters cannot judge a class of one or two documents, but its name can give it away."""
    if not isinstance(classes[0], str):
        return
    meant = misspellings(dict(zip(classes, data.members.sum(axis=0), strict=True)))
    rows = np.flatnonzero((data.members @ np.isin(classes, list(meant))) & ~data.checks.is_checked)
    for row, labels in zip(rows, named(data.members[rows], classes), strict=True):
        mended = tuple(dict.fromkeys(meant.get(name, name) for name in labels))
        suggested[row] = mended if is_multi_label(data.y) else mended[0]
        credibility[row] = 0


def cannot_tell(disputed: int, documents: int) -> str:
    return (
        f"Credence cannot tell how many labels are wrong: it disputes {disputed:,} of the "
        f"{documents:,}, and does little better than chance. Either many are wrong, or the texts "
        "say little about them. That many rows have `review` set to yes. Check a sample first."
    )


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
    table = table.assign(credibility=found.credibility, review="no", excerpt=excerpts(rows))
    table = table.assign(place=rows["place"], **{CORRECTED: ""})
    if isinstance(labels[0], tuple):
        table = table.assign(**label_set_columns(labels, found.suggested))
    table["fingerprint"] = fingerprints(rows)
    # What a person has checked comes last, even among other labels that are certain.
    is_checked = np.asarray(rows.get("checked", np.zeros(len(rows), bool)))
    table = table.iloc[np.lexsort((found.credibility, is_checked))]
    table["credibility"] = [float(f"{value:.6g}") for value in table["credibility"]]
    table["review"] = np.where(np.arange(len(table)) < found.likely_wrong, "yes", "no")
    return table


def label_set_columns(labels: NDArray, suggested: NDArray) -> dict[str, list[str]]:
    """As text. `wrong` has what the suggestion takes away, and `missing` what it adds."""

    def differences(ones: NDArray, others: NDArray) -> list[str]:
        pairs = zip(ones, others, strict=True)
        return [JOINER.join(map(str, sorted({*one} - {*other}))) for one, other in pairs]

    return {
        "label": [labels_cell(sorted(own)) for own in labels],
        "suggested": [labels_cell(sorted(own)) for own in suggested],
        "wrong": differences(labels, suggested),
        "missing": differences(suggested, labels),
    }


def suspects_of_collection(
    collection: Labelled, intake: Mapping[str, Any], seed: int
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and sentences on where to stop reading it."""
    rows, examples, labels = collection
    found = rank_suspects(examples, labels, Terms.of_intake(intake), seed, rows=rows)
    return suspects_table(rows, labels, found), found.notes
