"""The report: one page that needs no other file."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from markupsafe import Markup
from matplotlib.figure import Figure

from pipelinelib.classifier.explanation import credible_terms
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.model_file import read_model
from pipelinelib.files.spreadsheet import read_csv
from pipelinelib.methods import CHAMPION
from pipelinelib.report import figures
from pipelinelib.report.experiments import experiment_tables
from pipelinelib.report.findings import findings, ranking
from pipelinelib.report.label_sets import label_set_tables
from pipelinelib.report.paper import paper_tables, terminal_shares
from pipelinelib.report.replication import replication_tables
from pipelinelib.report.results import TITLES, Results, tree_of
from pipelinelib.report.seeds import means_table
from pipelinelib.report.survey import measure_table, methods_table
from pipelinelib.report.table import MARKS, Table
from pipelinelib.report.templates import rendered
from pipelinelib.stats.samples import Samples

TERMS_SHOWN = 8
ROWS_SHOWN = 10


class Page:
    def __init__(
        self,
        seeds: list[Results],
        samples: Samples,
        measures: Path,
        confusions: Path,
        accounts: list[Path],
        models: list[Path],
        suspects: list[Path],
        multi_label: list[Path],
        figure_folder: Path,
    ) -> None:
        """`multi_label` has that part's summaries, if any. The other lists, a file a collection."""
        self.seeds = seeds
        self.results = seeds[0]
        self.samples = samples
        self.measures = pd.read_parquet(measures)
        self.confusions = pd.read_parquet(confusions)
        self.accounts = accounts
        self.models = models
        self.suspects = suspects
        self.multi_label = multi_label
        self.figure_folder = figure_folder

    def html(self) -> str:
        results = self.results
        merged = {terminal: shares[-1] for terminal, shares in terminal_shares(results).items()}
        return rendered(
            "page.html",
            title="Credence report",
            results=results,
            collections=[self.collection(place, name) for place, name in enumerate(results.names)],
            methods=methods_table(results),
            experiments=[
                *experiment_tables(self.seeds),
                *[means_table(self.seeds)] * bool(results.outline["seeds"]),
            ],
            multi_label=self.label_set_tables(),
            tables=paper_tables(results),
            replication=replication_tables([self.samples.values], results.outline)[::-1]
            if results.outline["replication"]
            else [],
            heat_map=self.drawn(self.heat_map(), "cross_application"),
            usage=self.drawn(
                figures.bars(merged, "share of terminal leaves (%)"), "terminal_usage"
            ),
            config=yaml.safe_dump(results.outline["config"], allow_unicode=True),
        )

    def label_set_tables(self) -> list[Table]:
        if not self.multi_label:
            return []
        comparisons, measures = self.multi_label
        return label_set_tables(self.results.outline, comparisons, measures)

    def drawn(self, figure: Figure, name: str) -> Markup:
        return Markup(figures.save(figure, self.figure_folder / name))

    def heat_map(self) -> Figure:
        results = self.results
        keys = [[(c, CHAMPION + source) for c in results.names] for source in results.names]
        gains = [
            [results.mean(*key) - results.mean(key[0], "nb_tuned") for key in row] for row in keys
        ]
        marks = [
            [MARKS[results.tests[*key, "nb_tuned", "micro_f1"].verdict] for key in row]
            for row in keys
        ]
        return figures.heat_map(np.array(gains), marks, list(map(results.title, results.names)))

    def collection(self, place: int, name: str) -> dict[str, Any]:
        results, best = self.results, ranking(self.results, name)[0]
        function, model = results.functions[name], read_model(self.models[place])
        tree = tree_of(function)
        cells, measures = (
            frame[(frame["collection"] == name) & (frame["method"] == best)]
            for frame in (self.confusions, self.measures)
        )
        by_class = measure_table(results, measures, by_class=True)
        drawings = {
            "classes": figures.bars(
                dict(zip(model.classes, model.class_sizes, strict=True)), "labelled documents"
            ),
            "fitness": figures.fitness_curves(function, TITLES[function["measure"]]),
            "champion": figures.formula_tree(tree),
            "confusion": figures.confusion_matrix(cells),
        }
        return {
            "name": name,
            "title": results.title(name),
            "findings": findings(results, self.samples, name),
            "best": results.title(best),
            "formula": function["formula"],
            "tree": tree,
            "figures": {
                kind: self.drawn(figure, f"{name}.{kind}") for kind, figure in drawings.items()
            },
            "expectation": model.expectation,
            "tables": [
                mistakes_table(cells),
                replace(
                    by_class,
                    caption=f"Measures of each class under {results.title(best)}, in percent.",
                    header=by_class.header[2:],
                    rows=[row[2:] for row in by_class.rows],
                    keys=1,
                ),
                terms_table(model),
                suspects_table(self.suspects[place]),
            ],
            "account": self.accounts[place].read_text(encoding="utf-8").split("\n")[:-1],
        }


def mistakes_table(cells: pd.DataFrame) -> Table:
    wrong = cells[cells["label"] != cells["predicted"]].nlargest(ROWS_SHOWN // 2, "documents")
    rows = list(wrong[["label", "predicted", "documents"]].itertuples(index=False))
    return Table(
        "mistakes", "The commonest mistakes.", ["True class", "Predicted", "Documents"], rows
    )


def terms_table(model: Model) -> Table:
    terms = map(", ".join, credible_terms(model.ensemble, TERMS_SHOWN))
    rows = list(zip(model.classes, terms, strict=True))
    caption = "The most credible terms: those that the saved model weighs most for each class."
    return Table("terms", caption, ["Class", "Terms"], rows)


def suspects_table(path: Path) -> Table:
    rows: list[Any] = [
        [
            row["id"],
            row["label"],
            row["suggested"],
            float(row["credibility"]),
            row["excerpt"][:120] or row["place"],
        ]
        for row in islice(read_csv(path), ROWS_SHOWN)
    ]
    header = ["Document", "Label", "Suggested", "Credibility", "Excerpt"]
    return Table("suspects", "The most suspect labels.", header, rows)
