"""Means over the seeds of one study."""

from collections.abc import Sequence

import numpy as np

from pipelinelib.methods import SVMS, references_of
from pipelinelib.report.table import Cell, Table
from pipelinelib.stats.comparisons import FoldScores
from pipelinelib.stats.measures import MEASURES
from pipelinelib.stats.significance import paired_test

OVERLAP = (
    "The seeds split the same documents, so their halves overlap and they are not independent."
)


def mean_and_spread(
    seeds: Sequence[FoldScores], key: tuple[str, str, str]
) -> tuple[float, float | None]:
    """In percent; the spread is the standard deviation of the seeds' means."""
    means = [100 * scores[key].mean() for scores in seeds]
    return float(np.mean(means)), float(np.std(means, ddof=1)) if len(means) > 1 else None


def verdicts(
    seeds: Sequence[FoldScores], key: tuple[str, str, str], reference: str, confidence: float
) -> list[str]:
    theirs = (key[0], reference, key[2])
    return [paired_test(scores[key] - scores[theirs], confidence).verdict for scores in seeds]


def means_table(seeds: Sequence[FoldScores], confidence: float) -> Table:
    rows: list[list[Cell]] = []
    for collection, method in dict.fromkeys(key[:2] for key in seeds[0]):
        keys = [(collection, method, measure) for measure in MEASURES]
        rivals = [
            r
            for r in references_of(method)
            if r in SVMS and (collection, r, MEASURES[0]) in seeds[0]
        ]
        reference = rivals[-1] if rivals else "nb_tuned"
        tallies = [verdicts(seeds, key, reference, confidence) for key in keys]
        rows.append(
            [
                collection,
                method,
                *(number for key in keys for number in mean_and_spread(seeds, key)),
                reference,
                *(
                    f"{found.count('better')} better, {found.count('worse')} worse"
                    for found in tallies
                ),
            ]
        )
    header = ["collection", "method", "micro_f1", "micro_std", "macro_f1", "macro_std", "reference"]
    caption = f"Means over {len(seeds)} seeds, in percent, and how many seeds differ significantly."
    return Table("means", caption, [*header, "micro tests", "macro tests"], rows, [OVERLAP], keys=2)
