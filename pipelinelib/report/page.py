"""The report: one page that needs no other file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
import yaml
from markupsafe import Markup
from matplotlib.figure import Figure

from pipelinelib import __version__
from pipelinelib.classifier.model_file import read_model
from pipelinelib.files.spreadsheet import read_csv
from pipelinelib.formula.tree import terminals_of
from pipelinelib.methods import CHAMPION, CREDENCE
from pipelinelib.report import figures, findings
from pipelinelib.report.collection import Classes, Files, suspects, terms_table
from pipelinelib.report.controls import control_tables
from pipelinelib.report.experiments import convergence, experiment_tables
from pipelinelib.report.functions import convergence_sentence, cross_application
from pipelinelib.report.glossary import terminal_meaning, terminals_note
from pipelinelib.report.paper import paper_tables, terminal_shares
from pipelinelib.report.ranks import rank_tables
from pipelinelib.report.replication import replication_tables
from pipelinelib.report.results import TITLES, Results, tree_of
from pipelinelib.report.seeds import means_table
from pipelinelib.report.survey import methods_table
from pipelinelib.report.table import Table
from pipelinelib.report.templates import rendered
from pipelinelib.stats.samples import Samples

MOST_IN_HEAT_MAP = 5  # collections; with more it is too small to read on the page


@dataclass(frozen=True)
class Page:
    seeds: Sequence[Results]  # all but the means over the seeds are of the first
    samples: Samples
    measures: pd.DataFrame
    confusions: pd.DataFrame
    files: Sequence[Files]  # of each collection
    link_values: Sequence[Path]
    multi_label: Sequence[Table]
    figure_folder: Path

    @property
    def results(self) -> Results:
        return self.seeds[0]

    def html(self) -> str:
        results = self.results
        outline = results.outline
        contests = findings.contests(results, self.samples)
        controls, _, errors = control_tables(results, self.link_values)
        replication = outline["replication"] and replication_tables([self.samples.values], outline)
        return rendered(
            "page.html",
            title="Credence report",
            version=__version__,
            results=results,
            summary=findings.summary(results),
            contests=findings.contests_table(results, contests),
            leads=self.drawn(findings.leads_figure(results, contests), "leads"),
            evolution=findings.evolution_sentence(results),
            collections=list(map(self.collection, results.names, self.files)),
            methods=[
                methods_table(results).with_note(results.definitions),
                *rank_tables(results, "ranks"),
            ],
            controls=[table for table in (controls, errors) if table.rows],
            experiments=experiment_tables(self.seeds),
            convergence=outline["searches"] and figures.inline(convergence(self.seeds), "searches"),
            means=outline["seeds"] and means_table(self.seeds),
            multi_label=self.multi_label,
            replication=replication and replication[::-1],
            functions=list(map(self.functions, results.names)),
            heat_map=self.heat_map(),
            tables=self.paper_tables(),
            config=yaml.safe_dump(outline["config"], allow_unicode=True),
        )

    def drawn(self, figure: Figure, name: str) -> Markup:
        return figures.save(figure, self.figure_folder / name)

    def heat_map(self) -> Markup | None:
        collections = len(self.results.names)
        if collections == 1:
            return None
        drawing = self.drawn(cross_application(self.results), "cross_application")
        return drawing if collections <= MOST_IN_HEAT_MAP else None

    def paper_tables(self) -> list[Table]:
        """Here each terminal is explained in its own row of Table VII."""
        results = self.results
        shares = terminal_shares(results)
        merged = {terminal: of_collections[-1] for terminal, of_collections in shares.items()}
        self.drawn(figures.bars(merged, "share of terminal leaves (%)"), "terminal_usage")
        *tables, usage = paper_tables(results)
        kept = slice(0, 2 if len(results.names) == 1 else None)  # one collection merges to itself
        rows = [[*row[kept], terminal_meaning(str(row[0]), results.outline)] for row in usage.rows]
        header = [*usage.header[kept], "What it measures"]
        return [*tables, replace(usage, header=header, rows=rows, notes=[results.definitions])]

    def functions(self, name: str) -> dict[str, Any]:
        """The collection's champion, then those of its searches."""
        results = self.results
        methods = [CHAMPION + name, *(search for own, search in results.searched if own == name)]
        functions = [results.function(name, method) for method in methods]
        trees = list(map(tree_of, functions))
        curves = figures.fitness_curves(functions[0], TITLES[functions[0]["measure"]])
        self.drawn(figures.formula_tree(trees[0]), f"{name}.champion")
        return {
            "title": results.title(name),
            "formulas": [
                {"method": method, "tree": tree, "convergence": convergence_sentence(function)}
                for method, tree, function in zip(methods, trees, functions, strict=True)
            ],
            "text": functions[0]["formula"],
            "notes": [
                results.explained(methods),
                terminals_note(terminals_of(trees), results.outline),
            ],
            "curves": self.drawn(curves, f"{name}.fitness"),
        }

    def collection(self, name: str, files: Files) -> dict[str, Any]:
        results = self.results
        model = read_model(files.model)
        confusions, measures = (
            frame[(frame["collection"] == name) & (frame["method"] == CREDENCE)]
            for frame in (self.confusions, self.measures[self.measures["average"] == "class"])
        )
        tested = int(measures["support"].sum())
        is_fixed = name in results.fixed
        part = "fixed test set" if is_fixed else "validation half"
        classes = Classes(
            measures, confusions, f"credence on the {tested:,} documents of the {part}"
        )
        sizes = dict(zip(model.classes, model.class_sizes, strict=True))
        flagged, shown = suspects(files)
        return {
            "name": name,
            "title": results.title(name),
            "links": {role: link_to(getattr(files, role)) for role in Files._fields[2:]},
            "labelled": int(pd.read_parquet(files.documents, columns=["labels"])["labels"].count()),
            "predicted": sum(1 for _ in read_csv(files.predictions)),
            "is_fixed": is_fixed,
            "expectation": model.expectation,
            "classes": classes,
            "terms": terms_table(model),
            "sizes": self.drawn(figures.bars(sizes, "labelled documents"), f"{name}.classes"),
            "confusion": self.drawn(figures.confusion_matrix(confusions), f"{name}.confusion"),
            "flagged": flagged,
            "suspects": shown,
            "account": files.account.read_text(encoding="utf-8").split("\n")[:-1],
        }


def link_to(file: Path) -> Markup:
    """From the page, which lies at the top of the results."""
    path = f"{file.parent.name}/{file.name}"
    return Markup('<a href="{}">{}</a>').format(quote(path), path)
