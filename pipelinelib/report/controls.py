"""The evolved links and SVMs beside their controls, and how far the factors' errors overlap."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from pipelinelib.credibility.store import read_link_terminals
from pipelinelib.formula.tree import terminals_of
from pipelinelib.methods import control_of
from pipelinelib.report.glossary import terminals_note
from pipelinelib.report.results import TITLES, Results, lead_of, tree_of
from pipelinelib.report.table import MARKS, Cell, Formula, Table

FACTORS_COMPARED = ("Content", "Citations", "Authors", "Amsler", "Venue")


def control_tables(results: Results, link_values: Sequence[Path]) -> list[Table]:
    """`link_values` has the validation half's link terminals, of the collections with links."""
    tables = [controls_table(results), formulas_table(results), errors_table(results, link_values)]
    return [table.with_note(results.definitions) for table in tables]


def controls_table(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for name in results.names:
        for search, rivals in results.rivals(name).items():
            if control_of(search) not in rivals:
                continue
            for rival in rivals:
                row: list[Cell] = [results.title(name), search, rival]
                for measure in TITLES:
                    test = results.tests[name, search, rival, measure]
                    lead = lead_of(test)
                    row += [100 * test.mean, f"{lead:+.2f} {MARKS[test.verdict]}"]
                rows.append(row)
    header = ["Collection", "Search", "Against", "Micro-F1", "Micro lead", "Macro-F1", "Macro lead"]
    notes = [
        "The scores are the search's, in percent. Its lead is in points, with a paired test at "
        f"{results.confidence}: ▲ better, ● tie, ▼ worse.",
        results.explained(str(cell) for row in rows for cell in row[1:3]),
        "The lead over the control is what evolution itself has earned. For the links, the control "
        "has one tuned weight for each factor. For an SVM, it is the best hand-made formula, under "
        "the same tuning.",
        *(results.overlap_notes() if any(str(row[4]).endswith(MARKS[""]) for row in rows) else []),
    ]
    caption = "What evolving the links or the SVM adds." + results.synthetic_caption(results.names)
    return Table("controls", caption, header, rows, notes, keys=3)


def formulas_table(results: Results) -> Table:
    rows: list[list[Cell]] = []
    notes = []
    for (name, search), function in results.searched.items():
        if search in results.formula_methods():
            continue
        rows.append([results.title(name), search, Formula(tree_of(function))])
        rows.append(
            [results.title(name), control_of(search), Formula(tree_of(function["control"]))]
        )
        if tuning := function.get("tuning"):
            notes.append(
                f"On {results.title(name)}, {search} has the cost {tuning['cost']:g}, and leans "
                f"on naive Bayes by {tuning['lean']:g}."
            )
    trees = [row[2].tree for row in rows if isinstance(row[2], Formula)]
    notes.append(terminals_note(terminals_of(trees), results.outline))
    caption = "The formulas for the links and the SVM." + results.synthetic_caption(results.names)
    return Table("formulas", caption, ["Collection", "Method", "Formula"], rows, notes, keys=2)


def errors_table(results: Results, link_values: Sequence[Path]) -> Table:
    rows: list[list[Cell]] = []
    for file in link_values:
        terminals, truth = read_link_terminals(file)
        is_wrong = {}
        has_answer = {}
        for factor in FACTORS_COMPARED:
            values = terminals[factor]
            has_answer[factor] = (values == values.max(axis=1, keepdims=True)).sum(axis=1) == 1
            is_wrong[factor] = values.argmax(axis=1) != truth
        for one, other in combinations(FACTORS_COMPARED, 2):
            judged = has_answer[one] & has_answer[other]
            if judged.any():
                first = is_wrong[one][judged]
                second = is_wrong[other][judged]
                shares = [first.mean(), second.mean(), (first & second).mean()]
                shares.append(first.mean() * second.mean())
                keys = [results.title(file.parent.name), f"{one} and {other}"]
                rows.append([*keys, int(judged.sum()), *(100 * float(share) for share in shares)])
    header = ["Collection", "Factors", "Documents", "First wrong", "Second wrong", "Both wrong"]
    note = (
        "Each factor alone names a class, for the tested documents on which both have one. The "
        "shares are in percent. If the factors were orthogonal, both would be wrong about as "
        "often as in the last column."
    )
    shown = {factor for row in rows for factor in str(row[1]).split(" and ")}
    notes = [note, terminals_note(shown, results.outline)]
    caption = "How far the factors' errors overlap." + results.synthetic_caption(results.names)
    return Table("factor_errors", caption, [*header, "If independent"], rows, notes, keys=2)
