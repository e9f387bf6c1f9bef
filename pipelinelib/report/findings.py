"""The answer: on each collection, the best method and how far it leads a method like it."""

from dataclasses import dataclass
from math import isnan

from matplotlib.figure import Figure

from pipelinelib.errors import counted
from pipelinelib.methods import CHAMPION, CREDENCE, ENCODER_LR, base_of, control_of
from pipelinelib.report import figures
from pipelinelib.report.results import Results, lead_of
from pipelinelib.report.table import Cell, Table
from pipelinelib.stats.samples import Samples
from pipelinelib.stats.significance import PairedTest, verdict_of

MEASURE = "micro_f1"


@dataclass(frozen=True)
class Contest:
    collection: str
    inputs: str  # what both methods have to go by, if the collection's methods differ in that
    best: str
    runner_up: str
    test: PairedTest

    @property
    def lead(self) -> float:
        return 100 * (self.test.ci_low + self.test.ci_high) / 2


def leagues(results: Results, name: str) -> dict[str, list[str]]:
    """The methods that have the same inputs, the richest inputs first."""
    has_vectors = results.outline["collections"][name]["vectors"]
    found: dict[str, list[str]] = {"with vectors": [], "with links": [], "text only": []}
    for method in results.fair_methods(name):
        # Controls, and naive Bayes with only some of the factors, would be their own runners-up.
        used = method.split("+")[1:]
        if method.endswith(control_of("")) or 0 < len(used) < len(results.factors(name)):
            continue
        if has_vectors and method in (CREDENCE, ENCODER_LR):
            found["with vectors"].append(method)
        else:
            found["with links" if results.reads_links(name, method) else "text only"].append(method)
    found = {inputs: methods for inputs, methods in found.items() if len(methods) > 1}
    return found if len(found) > 1 else {"": found["text only"]}


def contests(results: Results, samples: Samples) -> list[Contest]:
    confidence = results.outline["statistics"]["confidence"]
    found = []
    for name in results.names:
        for inputs, methods in leagues(results, name).items():
            best, second = sorted(methods, key=lambda method: -results.mean(name, method))[:2]
            test = samples.test((name, best, MEASURE), second, confidence)
            found.append(Contest(name, inputs, best, second, test))
    return found


def summary(results: Results) -> str:
    """One sentence on what the study is."""
    methods = {base_of(method) for name in results.names for method in results.methods(name)}
    kinds = {CHAMPION if method.startswith(CHAMPION) else method for method in methods}
    where = (
        results.names[0] if len(results.names) == 1 else counted(len(results.names), "collection")
    )
    return (
        f"This study tests {len(kinds)} ways to classify the documents of {where}, and asks "
        "whether it helps to weight each term by an evolved measure of its credibility."
    )


def title_of(results: Results, contest: Contest) -> str:
    return ", ".join(filter(None, [results.title(contest.collection), contest.inputs]))


def contests_table(results: Results, found: list[Contest]) -> Table:
    confidence = results.outline["statistics"]["confidence"]

    def outcome(p_value: float) -> str:
        if isnan(p_value):
            return ""
        is_tie = verdict_of(p_value, 1, confidence) == "tie"
        size = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
        return f"{'tie' if is_tie else 'ahead'} ({size})"

    rows: list[list[Cell]] = [
        [
            title_of(results, contest),
            *(
                f"{method}: {results.mean(contest.collection, method):.1f}%"
                for method in (contest.best, contest.runner_up)
            ),
            abs(contest.lead),
            outcome(contest.test.p_value),
            outcome(contest.test.p_nadeau_bengio),
        ]
        for contest in found
    ]
    header = ["Collection", "Best", "Runner-up", "Lead", "Paired test", "Cautious test"]
    tests = ["The scores are accuracy, or micro-F1, and the lead is in points."]
    if results.fixed != results.names:
        tests.append(
            "They come from cross-validation on the half of each collection that evolution never "
            f"saw. The paired test is the paper's t-test over the folds, at {results.confidence}. "
            "The cautious test, Nadeau and Bengio's, allows for folds that share training data."
        )
    if results.fixed:
        tests.append(f"A fixed test set gets McNemar's test at {results.confidence}.")
    tests.append("Neither test allows for picking the best of many methods.")
    if results.fixed == results.names:
        header = header[:-1]
        rows = [row[:-1] for row in rows]
        tests[-1] = "It does not allow for picking the best of many methods."
    named = [method for contest in found for method in (contest.best, contest.runner_up)]
    notes = [" ".join(tests), results.explained(named), *results.test_set_notes()]
    caption = "The two highest methods, among those with the same inputs."
    return Table(
        "contests", caption + results.synthetic_caption(results.names), header, rows, notes
    )


def leads_figure(results: Results, found: list[Contest]) -> Figure:
    return figures.intervals(
        [title_of(results, contest) for contest in found],
        [contest.lead for contest in found],
        [100 * contest.test.ci_high - contest.lead for contest in found],
        [100 * contest.test.cautious_margin for contest in found],
    )


def evolution_sentence(results: Results) -> str:
    """The answer to the paper's own question."""
    tests = [results.tests[name, CHAMPION + name, "nb_tuned", MEASURE] for name in results.names]
    words = {"better": "ahead", "tie": "tied", "worse": "behind"}
    clauses = []
    for verdict, word in words.items():
        if found := [test for test in tests if test.verdict == verdict]:
            leads = (f"{results.title(test.collection)} ({lead_of(test):+.1f})" for test in found)
            clauses.append(f"{word} on {', '.join(leads)}")
    return (
        "Against naive Bayes whose smoothing is merely tuned, the evolved weighting is "
        f"{', and '.join(clauses)}. Those leads are points of accuracy."
    )
