"""Means over the seeds of one study."""

from collections.abc import Sequence

import numpy as np

from pipelinelib.errors import counted
from pipelinelib.report.results import Results
from pipelinelib.report.table import Cell, Table
from pipelinelib.stats.measures import MEASURES

OVERLAP = (
    "The seeds split the same documents, so their halves overlap and they are not independent."
)


def verdicts(
    seeds: Sequence[Results], name: str, method: str, reference: str, measure: str
) -> list[str]:
    """Of each seed that has this test."""
    key = name, method, reference, measure
    return [results.tests[key].verdict for results in seeds if key in results.tests]


def over_seeds(means: Sequence[float]) -> tuple[float, float | None]:
    """Their mean, and their standard deviation if there are several."""
    return float(np.mean(means)), float(np.std(means, ddof=1)) if len(means) > 1 else None


def tally(found: Sequence[str]) -> str:
    return f"{found.count('better')} better, {found.count('worse')} worse"


def means_table(seeds: Sequence[Results]) -> Table:
    first = seeds[0]
    rows: list[list[Cell]] = []
    for name in first.names:
        for method in first.methods(name):
            reference = first.main_reference(name, method)
            row: list[Cell] = [name, method]
            for measure in MEASURES:
                row += over_seeds([results.mean(name, method, measure) for results in seeds])
            tallies = [tally(verdicts(seeds, name, method, reference, m)) for m in MEASURES]
            rows.append([*row, reference, *tallies])
    header = ["collection", "method", "micro_f1", "micro_std", "macro_f1", "macro_std", "reference"]
    caption = (
        f"Means over {counted(len(seeds), 'seed')}, in percent, and in how many of them the method "
        "differs significantly from its reference." + first.synthetic_caption(first.names)
    )
    notes = [OVERLAP, first.definitions]
    return Table("means", caption, [*header, "micro tests", "macro tests"], rows, notes, keys=2)
