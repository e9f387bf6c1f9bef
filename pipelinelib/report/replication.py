"""The published figures beside ours, and a computed verdict on each of the paper's claims."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipelinelib.errors import InputError, counted
from pipelinelib.methods import CHAMPION, PLAIN_METRICS, PRINTED, factor_sets, with_factors
from pipelinelib.report.published import PUBLISHED
from pipelinelib.report.results import TITLES, definitions_note
from pipelinelib.report.seeds import OVERLAP, over_seeds
from pipelinelib.report.table import Cell, Table
from pipelinelib.stats.samples import FoldScores
from pipelinelib.stats.significance import paired_test

Contest = tuple[str, str, str]  # collection, method, and the reference that it should beat


def mean_and_spread(
    seeds: Sequence[FoldScores], key: tuple[str, str, str]
) -> tuple[float, float | None]:
    """In percent; the spread is the standard deviation of the seeds' means."""
    return over_seeds([100 * scores[key].mean() for scores in seeds])


def verdicts(
    seeds: Sequence[FoldScores], key: tuple[str, str, str], reference: str, confidence: float
) -> list[str]:
    theirs = (key[0], reference, key[2])
    return [paired_test(scores[key] - scores[theirs], confidence).verdict for scores in seeds]


def claims() -> dict[str, list[Contest]]:
    names, own = list(PUBLISHED), {name: CHAMPION + name for name in PUBLISHED}
    sets = factor_sets(["citations", "authors"])
    content = [("acm", with_factors(own["acm"], used), with_factors("nb", used)) for used in sets]
    graphs = [
        ("acm", with_factors(method, more), with_factors(method, fewer))
        for method in ("nb", own["acm"])
        for fewer in sets
        for more in sets
        if set(fewer) < set(more) and len(more) == len(fewer) + 1
    ]
    return {
        "Every own champion beats the baseline": [(name, own[name], "nb") for name in names],
        "Champions transfer: they beat the baseline on other collections": [
            (name, own[source], "nb") for name in names for source in names if source != name
        ],
        "The champions printed in Table V beat the baseline on their own collections": [
            (name, PRINTED + name, "nb") for name in names
        ],
        "The champions printed in Table V transfer": [
            (name, PRINTED + source, "nb") for name in names for source in names if source != name
        ],
        "Each added factor helps": content + graphs,
        "Evolution beats AM, IG and CHI": [(n, own[n], m) for n in names for m in PLAIN_METRICS],
        "Not in the paper: every own champion beats tuned smoothing": [
            (name, own[name], "nb_tuned") for name in names
        ],
    }


def replication_tables(seeds: Sequence[FoldScores], outline: Mapping[str, Any]) -> list[Table]:
    confidence = outline["statistics"]["confidence"]
    tables = [figures_table(seeds), claims_table(seeds, confidence)]
    if not tables[0].rows:
        raise InputError(
            f"Setting replication: it needs the paper's collections, {list(PUBLISHED)}."
        )
    note = definitions_note(outline["metrics"]["definitions"])
    return [table.with_note(note) for table in tables]


def figures_table(seeds: Sequence[FoldScores]) -> Table:
    rows: list[list[Cell]] = []
    several = len(seeds) > 1
    for collection, methods in PUBLISHED.items():
        # The paper's figures for its champions are set beside ours, and beside its own formulas.
        of_printed = {
            method.replace(CHAMPION, PRINTED): figures
            for method, figures in methods.items()
            if method.startswith(CHAMPION)
        }
        for method, figures in (methods | of_printed).items():
            if (collection, method, "micro_f1") in seeds[0]:
                row: list[Cell] = [collection, method]
                for measure, published in zip(TITLES, figures, strict=True):
                    mean, spread = mean_and_spread(seeds, (collection, method, measure))
                    row += [published, mean, *[spread] * several, mean - published]
                rows.append(row)
    parts = ["paper", "ours", *["std"] * several, "difference"]
    header = [
        "Collection",
        "Method",
        *(f"{m} {part}" for m in ("Micro", "Macro") for part in parts),
    ]
    caption = f"The published F1 beside ours, in percent, over {counted(len(seeds), 'seed')}."
    note = (
        "gp:NAME is the champion that was evolved here on that collection, and printed:NAME the "
        "formula that the paper's Table V prints for it."
    )
    return Table("replication", caption, header, rows, [note, *[OVERLAP] * several], keys=2)


def claims_table(seeds: Sequence[FoldScores], confidence: float) -> Table:
    rows: list[list[Cell]] = []
    notes = [
        "A comparison is one method against one reference, on one collection and measure. "
        "A claim holds if every comparison is significantly better"
        + (" for most seeds" if len(seeds) > 1 else "")
        + f" (paired t-test, {100 * confidence:g}%), and in direction if every mean is higher."
    ]
    for claim, contests in claims().items():
        leads, tests = {}, []
        for collection, method, reference in contests:
            for measure, title in TITLES.items():
                key, theirs = (collection, method, measure), (collection, reference, measure)
                if key in seeds[0] and theirs in seeds[0]:
                    lead = mean_and_spread(seeds, key)[0] - mean_and_spread(seeds, theirs)[0]
                    leads[f"{method} against {reference} on {collection}, {title}"] = lead
                    tests.append(verdicts(seeds, key, reference, confidence))
        if not tests:
            continue
        behind = sorted((lead, name) for name, lead in leads.items() if lead <= 0)
        significant = all(2 * found.count("better") > len(seeds) for found in tests)
        verdict = "does not hold" if behind else "holds" if significant else "holds in direction"
        by_seed = list(zip(*tests, strict=True))
        tallies = [span([found.count(word) for found in by_seed]) for word in ("better", "worse")]
        rows.append([claim, verdict, len(tests), len(tests) - len(behind), *tallies])
        if behind:
            worst = "; ".join(f"{name} ({lead:+.2f})" for lead, name in behind[:4])
            notes.append(
                f"{claim}. This fails in {counted(len(behind), 'comparison')}, "
                f"most of all: {worst}."
            )
    header = ["Claim", "Verdict", "Comparisons", "Higher", "Sig. better", "Sig. worse"]
    caption = f"The paper's claims, over {counted(len(seeds), 'seed')}."
    return Table("claims", caption, header, rows, notes)


def span(counts: list[int]) -> str:
    return str(counts[0]) if len(set(counts)) == 1 else f"{min(counts)} to {max(counts)}"
