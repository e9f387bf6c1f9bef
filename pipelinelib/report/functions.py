"""The evolved formulas for the page, and whether their searches had finished improving."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pipelinelib.errors import counted
from pipelinelib.methods import CHAMPION
from pipelinelib.report import figures
from pipelinelib.report.results import Results, lead_of
from pipelinelib.report.table import MARKS

LAST_SHARE = 0.2  # of the generations
NOTABLE_RISE = 0.1  # points


def convergence_sentence(function: Mapping[str, Any]) -> str:
    best = 100 * np.array([run["best_by_generation"] for run in function["runs"]])
    runs, generations = best.shape
    if generations == 1:
        return "There was only one generation, so nothing was bred."
    last = min(ceil(LAST_SHARE * generations), generations - 1)
    rises = best[:, -1] - best[:, -1 - last]
    in_all = np.mean(best[:, -1] - best[:, 0])
    facts = (
        f"It rose by {in_all:.2f} points in all, and by {rises.mean():.2f} in the last "
        f"{counted(last, 'generation')}"
    )
    if runs > 1:
        facts += f", in which {np.count_nonzero(rises > 0)} of the {runs} runs improved"
    if rises.mean() < NOTABLE_RISE:
        return f"The best fitness had levelled off. {facts}."
    return f"The best fitness was still rising, so more generations may help. {facts}."


def cross_application(results: Results) -> Figure:
    keys = [[(name, CHAMPION + source) for name in results.names] for source in results.names]
    tests = [[results.tests[*key, "nb_tuned", "micro_f1"] for key in row] for row in keys]
    gains = [[lead_of(test) for test in row] for row in tests]
    marks = [[MARKS[test.verdict] for test in row] for row in tests]
    return figures.heat_map(np.array(gains), marks, list(map(results.title, results.names)))
