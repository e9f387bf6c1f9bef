"""The user's searches side by side, and the pairs of methods that they chose to test."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pipelinelib.errors import counted
from pipelinelib.methods import CHAMPION, OWN_CHAMPION, on_collection
from pipelinelib.report import figures
from pipelinelib.report.results import TITLES, Results, lead_of, tree_of
from pipelinelib.report.seeds import OVERLAP, verdicts
from pipelinelib.report.table import MARKS, Cell, Score, Table, setting_text


def experiment_tables(seeds: Sequence[Results]) -> list[Table]:
    """Those that the study has."""
    outline = seeds[0].outline
    tables = [searches_table(seeds)] if outline["searches"] or outline["terminals"] else []
    tables += [compared_table(seeds)] if outline["statistics"]["compare"] else []
    return [table.with_note(seeds[0].definitions) for table in tables]


def pooled_score(
    seeds: Sequence[Results], name: str, method: str, reference: str, measure: str
) -> Score:
    """With several seeds the spread is theirs, and a verdict is that of most of them."""
    scores = [results.score(name, method, measure) for results in seeds]
    means = [score.mean for score in scores if score]
    spread = float(np.std(means, ddof=1)) if len(means) > 1 else scores[0].std if scores[0] else 0
    found = verdicts(seeds, name, method, reference, measure)
    if not found:
        return Score(fmean(means), spread)
    theirs = fmean(results.mean(name, reference, measure) for results in seeds)
    verdict = next((word for word in MARKS if 2 * found.count(word) > len(found)), "tie")
    gain = 100 * (fmean(means) / theirs - 1) if theirs else np.nan
    return Score(fmean(means), spread, gain, verdict)


def pooled_legend(seeds: Sequence[Results], reference: str) -> list[str]:
    if len(seeds) == 1:
        return [seeds[0].legend(reference)]
    return [
        f"Each score is in percent: the mean ± standard deviation of {len(seeds)} seeds. In "
        f"brackets are the gain relative to {reference}, and what a paired test at "
        f"{seeds[0].confidence} says for most of the seeds: ▲ better, ● tie, ▼ worse.",
        OVERLAP,
    ]


def searches_table(seeds: Sequence[Results]) -> Table:
    first = seeds[0]
    descriptions = {OWN_CHAMPION: "the settings of evolution"}
    for search, changes in first.outline["searches"].items():
        descriptions[search] = "; ".join(f"{k}: {setting_text(v)}" for k, v in changes.items())
    for terminal, metric in first.outline["terminals"].items():
        descriptions[terminal] = f"{metric['function']} alone (scaling: {metric['scaling']})"
    rows: list[list[Cell]] = []
    for name in first.names:
        for title, description in descriptions.items():
            method = on_collection(title, name)
            if method not in first.methods(name):
                continue
            is_search = title in first.outline["searches"]
            reference = first.main_reference(name, method) if is_search else CHAMPION + name
            scores = [pooled_score(seeds, name, method, reference, measure) for measure in TITLES]
            functions = filter(None, (results.function(name, method) for results in seeds))
            sizes = [len(tree_of(function)) for function in functions]
            against = "" if method == reference else reference.partition(":")[0]
            nodes = round(fmean(sizes)) if sizes else None
            rows.append([first.title(name), title, *scores, against, nodes, description])
    caption = "The searches side by side." + first.synthetic_caption(first.names)
    header = ["Collection", "Method", *TITLES.values(), "Against", "Nodes", "What it is"]
    notes = [
        *pooled_legend(seeds, "the method under Against"),
        "gp is the collection's own champion. Nodes is the size of the champion's formula.",
    ]
    return Table("searches", caption, header, rows, notes, keys=2)


def compared_table(seeds: Sequence[Results]) -> Table:
    first = seeds[0]
    rows: list[list[Cell]] = []
    for name in first.names:
        for pair in first.outline["statistics"]["compare"]:
            method, reference = (on_collection(side, name) for side in pair)
            for measure, title in TITLES.items():
                for seed, results in zip(first.outline["seeds"] or [None], seeds, strict=True):
                    if test := results.tests.get((name, method, reference, measure)):
                        lead = lead_of(test)
                        keys = [first.title(name), " against ".join(pair), title]
                        rows.append([*keys, *[seed] * (seed is not None), lead, *outcome(test)])
    header = ["Collection", "Methods", "Measure", *["Seed"] * bool(first.outline["seeds"])]
    header += ["Lead", f"{first.confidence} interval", "p", "Holm's p", "Verdict"]
    notes = [
        "The lead and its interval are in points. The verdict is from the unadjusted p. Holm's "
        "allows for all the tests of that collection and measure that are in comparisons.csv.",
        *(first.overlap_notes() if any(row[-1] == MARKS[""] for row in rows) else []),
    ]
    caption = (
        f"The {counted(len(first.outline['statistics']['compare']), 'chosen pair')} of methods."
    )
    return Table("compared", caption + first.synthetic_caption(first.names), header, rows, notes, 3)


def outcome(test: Any) -> list[Cell]:
    if test.note:
        return [None, None, None, MARKS[""]]
    interval = f"{100 * test.ci_low:+.2f} to {100 * test.ci_high:+.2f}"
    return [interval, f"{test.p_value:.2g}", f"{test.p_holm:.2g}", test.verdict]


def convergence(seeds: Sequence[Results]) -> Figure:
    """Each search's best fitness by generation, as the mean of its runs and seeds."""
    first = seeds[0]
    panels: dict[str, dict[str, Any]] = {}
    for name in first.names:
        panel = panels[first.title(name)] = {}
        for title in (OWN_CHAMPION, *first.outline["searches"]):
            functions = [results.function(name, on_collection(title, name)) for results in seeds]
            if functions[0]:
                runs = [run["best_by_generation"] for one in functions for run in one["runs"]]
                is_usual = functions[0]["measure"] == first.outline["evolution"]["fitness"]
                label = title if is_usual else f"{title} ({TITLES[functions[0]['measure']]})"
                panel[label] = 100 * np.mean(runs, axis=0)
    return figures.curve_panels(panels, f"best {TITLES[first.outline['evolution']['fitness']]} (%)")
