"""Tables of all the methods, and of Volovici's measures."""

from collections.abc import Sequence

import pandas as pd

from pipelinelib.methods import LINKED_SVM, base_of
from pipelinelib.report.results import TITLES, Results
from pipelinelib.report.table import Cell, Table
from pipelinelib.stats.scores import CLASS_MEASURES


def methods_table(results: Results) -> Table:
    found = dict.fromkeys(method for name in results.names for method in results.methods(name))
    formulas = results.formula_methods()
    methods = formulas + [one for one in found if one not in formulas and not has_factors(one)]
    rows: list[list[Cell]] = [
        [title, results.title(method), *(results.score(c, method, measure) for c in results.names)]
        for measure, title in TITLES.items()
        for method in methods
    ]
    caption = "All the methods side by side." + results.synthetic_caption(results.names)
    notes = [*input_notes(results, methods), results.legend(), results.explained(methods)]
    header = ["Measure", "Method", *map(results.title, results.names)]
    return Table("methods", caption, header, rows, [*notes, *results.overlap_notes()], keys=2)


def input_notes(results: Results, methods: Sequence[str]) -> list[str]:
    """Which methods have more to go by than the others."""
    notes = []
    for name in results.names:
        there = [method for method in methods if method in results.methods(name)]
        if linked := [method for method in there if results.reads_links(name, method)]:
            notes.append(
                f"On {results.title(name)}, only these read the links as well as the text, so "
                f"compare them with each other: {', '.join(linked)}."
            )
        if results.outline["collections"][name]["vectors"]:
            notes.append(f"On {results.title(name)}, only credence and encoder_lr have vectors.")
    return notes


def has_factors(method: str) -> bool:
    return method != LINKED_SVM and method != base_of(method)


def measure_table(results: Results, measures: pd.DataFrame, by_class: bool) -> Table:
    beta = results.outline["measures"]["beta"]
    titles = ["Precision", "Recall", "Specificity", "Accuracy", f"F{beta:g}", "Break-even"]
    rows: list[list[Cell]] = [
        [
            results.title(row.collection),
            results.title(row.method),
            row.label if by_class else row.average,
            *(100 * getattr(row, measure) for measure in CLASS_MEASURES),
        ]
        for row in measures[(measures["average"] == "class") == by_class].itertuples()
    ]
    caption = (
        f"Measures {'of each class' if by_class else 'averaged over the classes'}, in percent, "
        "over all the tested documents." + results.synthetic_caption(results.names)
    )
    note = "Each is of one class against the rest, so accuracy counts true negatives."
    header = ["Collection", "Method", "Class" if by_class else "Average", *titles]
    return Table(
        "class_measures" if by_class else "measures", caption, header, rows, [note], keys=3
    )


def confusion_table(results: Results, confusions: pd.DataFrame) -> Table:
    spread: dict[tuple[str, str, str], list[str]] = {}
    order = confusions.sort_values(
        ["collection", "method", "label", "documents"], ascending=[True, True, True, False]
    )
    for row in order.itertuples():
        key = (results.title(row.collection), results.title(row.method), row.label)
        spread.setdefault(key, []).append(f"{row.predicted} ({row.documents})")
    caption = "Confusion matrices, a row for each true class." + results.synthetic_caption(
        results.names
    )
    rows = [[*key, ", ".join(cells)] for key, cells in spread.items()]
    return Table(
        "confusions", caption, ["Collection", "Method", "Class", "Predicted as"], rows, keys=3
    )
