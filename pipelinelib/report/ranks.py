"""The methods' mean ranks over the collections, with Friedman's test."""

import numpy as np

from pipelinelib.methods import CHAMPION, FEWEST_RANKED, OWN_CHAMPION, on_collection
from pipelinelib.report.results import TITLES, Results
from pipelinelib.report.table import Table


def rank_tables(results: Results, name: str) -> list[Table]:
    """One table, or none if there are too few collections."""
    names = results.names
    if len(names) < FEWEST_RANKED:
        return []
    from pipelinelib.stats.ranks import ranking  # noqa: PLC0415  (slow to import)

    # A champion is at home on one collection, so only each collection's own takes part.
    fair = [results.fair_methods(collection) for collection in names]
    everywhere = [method for method in fair[0] if all(method in own for own in fair)]
    methods = [OWN_CHAMPION, *(m for m in everywhere if not m.startswith(CHAMPION))]
    confidence = results.outline["statistics"]["confidence"]
    columns = []
    notes = ["Rank 1 is best, and ties share their ranks. gp is each collection's own champion."]
    for measure, title in TITLES.items():
        scores = [[results.mean(c, on_collection(m, c), measure) for m in methods] for c in names]
        found = ranking(np.array(scores), confidence)
        columns.append(found.mean_ranks.tolist())
        verdict = "differ" if found.p_value < 1 - confidence else "do not differ"
        notes.append(
            f"In {title} the methods {verdict} significantly at {results.confidence}: Friedman's "
            f"statistic is {found.statistic:.2f}, and p = {found.p_value:.2g}."
        )
    notes += [
        "Where they differ, two methods are significantly apart if their mean ranks are over "
        f"{found.critical_difference:.2f} apart (Nemenyi's test).",
        results.definitions,
    ]
    rows = sorted(zip(methods, *columns, strict=True), key=lambda row: row[1])
    caption = f"Mean ranks over {len(names)} collections." + results.synthetic_caption(names)
    header = ["Method", *(f"{title} rank" for title in TITLES.values())]
    return [Table(name, caption, header, rows, notes)]
