"""The paper's Tables I to VII."""

from collections import Counter
from collections.abc import Callable, Sequence

from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.tree import terminals_of
from pipelinelib.methods import CHAMPION, PLAIN_METRICS, factor_sets, with_factors
from pipelinelib.report.glossary import terminals_note
from pipelinelib.report.results import TITLES, Results, tree_of
from pipelinelib.report.table import Cell, Formula, Table, setting_text


def paper_tables(results: Results) -> list[Table]:
    tables = [
        factor_table(
            results,
            "table1",
            "Table I. Content, citation and author factors.",
            lambda _: PLAIN_METRICS,
        ),
        settings_table(results),
        content_table(results, "table3", "Table III", "micro_f1"),
        content_table(results, "table4", "Table IV", "macro_f1"),
        champion_table(results),
        factor_table(
            results,
            "table6",
            "Table VI. The evolved function with the graph factors.",
            lambda name: [CHAMPION + name],
        ),
        usage_table(results),
    ]
    return [table.with_note(results.definitions) for table in tables if table.rows]


def factor_table(
    results: Results, name: str, caption: str, functions: Callable[[str], Sequence[str]]
) -> Table:
    linked = [collection for collection in results.names if results.factors(collection)]
    rows: list[list[Cell]] = [
        [
            results.title(collection),
            results.title(method),
            *("X" if factor in used else "" for factor in ("citations", "authors")),
            *(results.score(collection, with_factors(method, used), measure) for measure in TITLES),
        ]
        for collection in linked
        for used in factor_sets(results.factors(collection))
        for method in ("nb", *functions(collection))
    ]
    header = ["Collection", "Content", "Citations", "Authors", *TITLES.values()]
    notes = [
        results.legend(),
        results.explained(["nb", *functions("")]) + " An X marks a factor that is multiplied in.",
        *(two_class_notes(results, linked) if "IG" in functions("") else []),
    ]
    return Table(name, caption + results.synthetic_caption(linked), header, rows, notes, keys=4)


def settings_table(results: Results) -> Table:
    outline = results.outline
    evolution = outline["evolution"]
    varied = evolution["crossover"] + evolution["mutation"] + evolution["refinement"]
    rows = {
        "Population size": evolution["population"],
        "Generations": evolution["generations"],
        "Crossover probability": evolution["crossover"],
        "Mutation probability": evolution["mutation"],
        **({"Refinement probability": evolution["refinement"]} if evolution["refinement"] else {}),
        "Reproduction probability": round(abs(1 - varied), 9),
        "Maximum depth": evolution["max_depth"],
        "Tournament size": 2,
        "Numbers as leaves": "yes" if evolution["constants"] else "no",
        "Terminals": len(results.functions[results.names[0]]["terminal_usage"]),
        "Fitness": TITLES[evolution["fitness"]],
        "Runs for each collection": outline["split"]["folds"],
        "Champion chosen on": evolution["champion"].replace("_", " "),
        "Definitions of the metrics": outline["metrics"]["definitions"],
        "Scale": f"{outline['classifier']['scale']:g}",
        "Unseen terms": outline["classifier"]["unseen_terms"],
        "Seed": outline["seed"],
    }
    # The paper has none of these, so they show only where they are set.
    changed = Evolution.checked(evolution).changes_from(Evolution())
    rows |= {
        key.capitalize(): setting_text(changed[key])
        for key in ("operators", "only", "exclude", "parsimony")
        if key in changed
    }
    cells = [[setting, str(value)] for setting, value in rows.items()]
    return Table("table2", "Table II. The settings of the evolution.", ["Setting", "Value"], cells)


def content_table(results: Results, name: str, number: str, measure: str) -> Table:
    rows: list[list[Cell]] = [
        [results.title(method), *(results.score(c, method, measure) for c in results.names)]
        for method in results.formula_methods()
    ]
    caption = f"{number}. {TITLES[measure]} of naive Bayes with each credibility function."
    notes = [
        results.legend(),
        results.explained(results.formula_methods()),
        *two_class_notes(results, results.names),
        *results.overlap_notes(),
        *results.test_set_notes(),
    ]
    header = ["Method", *map(results.title, results.names)]
    return Table(name, caption + results.synthetic_caption(results.names), header, rows, notes)


def two_class_notes(results: Results, names: Sequence[str]) -> list[str]:
    binary = ", ".join(name for name in names if len(results.class_sizes[name]) == 2)
    if not binary or results.outline["metrics"]["definitions"] != "textbook":
        return []
    return [
        f"With two classes, as in {binary}, the textbook IG and CHI are 1 for every informative "
        "term, so their rows show only the effect of less smoothing."
    ]


def champion_table(results: Results) -> Table:
    rows: list[list[Cell]] = [
        [
            ", ".join(map(results.title, function["evolved_on"]))
            + " (shared)" * (function in results.shared),
            Formula(tree_of(function)),
        ]
        for function in (*results.functions.values(), *results.shared)
    ]
    rows += [
        [f"{results.title(name)} (search {search})", Formula(tree_of(function))]
        for (name, search), function in results.searched.items()
        if search in results.formula_methods()
    ]
    caption = "Table V. The champions." + results.synthetic_caption(results.names)
    constants = ", ".join(
        f"{float(function['control']['formula']):.3g} on {results.title(name)}"
        for name, function in results.functions.items()
    )
    trees = [row[1].tree for row in rows if isinstance(row[1], Formula)]
    notes = [
        "A champion is the best formula that evolution found on a collection. It gives the weight "
        "of a term for a class. " + terminals_note(terminals_of(trees), results.outline),
        "An upward arrow is a power. Division by zero gives zero and values are bounded, so "
        "algebra does not simplify these.",
        f"The constant of nb_tuned is {constants}.",
    ]
    return Table("table5", caption, ["Evolved on", "Function"], rows, notes)


def terminal_shares(results: Results) -> dict[str, list[float]]:
    """Percentages for each collection and then merged, the commonest terminal first."""
    usages = [Counter(function["terminal_usage"]) for function in results.functions.values()]
    merged = sum(usages, Counter[str]())
    return {
        terminal: [100 * usage[terminal] / max(usage.total(), 1) for usage in (*usages, merged)]
        for terminal in sorted(usages[0], key=lambda terminal: -merged[terminal])
    }


def usage_table(results: Results) -> Table:
    caption = (
        "Table VII. Each terminal's share, in percent, of the terminal leaves in the fittest tenth "
        "of each run's distinct trees." + results.synthetic_caption(results.names)
    )
    rows: list[list[Cell]] = [[name, *shares] for name, shares in terminal_shares(results).items()]
    header = ["Terminal", *map(results.title, results.names), "Merged"]
    note = "A terminal is a metric that formulas are built from. "
    note += terminals_note(terminal_shares(results), results.outline)
    return Table("table7", caption, header, rows, [note])
