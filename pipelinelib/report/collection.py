"""What the owner of one collection needs: its model, its classes and its suspect labels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pipelinelib.classifier.explanation import credible_terms
from pipelinelib.classifier.model import Model
from pipelinelib.errors import counted
from pipelinelib.files.spreadsheet import read_csv
from pipelinelib.report.table import Table

TERMS_SHOWN = 8
PAIRS_SHOWN = 5
SUSPECTS_SHOWN = 10
OPENING_LENGTH = 160
LONGEST_TEXT = 5000
MAIL_HEADERS = re.compile(r"\A(?:[A-Z][\w-]*: .*\r?\n(?:[ \t].+\n)*){2,}\s*\n(?=\s*\S)")
SUBJECT = re.compile(r"^Subject: .*", re.MULTILINE)


class Files(NamedTuple):
    """Of one collection."""

    documents: Path
    account: Path
    model: Path
    predictions: Path
    suspects: Path


@dataclass(frozen=True)
class Classes:
    """How `credence` did on the tested documents. `of_what` says which those were."""

    measures: pd.DataFrame  # a row for each class
    confusions: pd.DataFrame
    of_what: str

    @property
    def worst_first(self) -> pd.DataFrame:
        rows = self.measures
        f1 = 2 * rows["tp"] / (2 * rows["tp"] + rows["fp"] + rows["fn"])
        return rows.assign(f1=f1).sort_values(["f1", "support"], ascending=[True, False])

    def sentence(self) -> str:
        worst = next(self.worst_first.query("support > 0").itertuples())
        if worst.f1 == 1:
            return "Every tested document got its class."
        return (
            f"The weakest class is “{worst.label}”, with an F1 of {worst.f1:.1%}: {worst.tp:,} of "
            f"its {counted(worst.support, 'tested document')} got it, and so did {worst.fp:,} of "
            "the others."
        )

    def table(self) -> Table:
        rows = [
            [row.label, int(row.support), 100 * row.precision, 100 * row.recall, 100 * row.f1]
            for row in self.worst_first.itertuples()
        ]
        note = (
            "Support is the class's number of tested documents. Precision is the share of its "
            "predictions that are right, recall the share of its documents that are found, and F1 "
            "combines the two. They are in percent."
        )
        header = ["Class", "Support", "Precision", "Recall", "F1"]
        return Table(
            "classes", f"The classes, weakest first: {self.of_what}.", header, rows, [note]
        )

    def pairs(self) -> Table:
        cells = {(row.label, row.predicted): row.documents for row in self.confusions.itertuples()}
        rows: list[list[Any]] = [
            [one, other, size + back, f"{size}+{back}"]
            for (one, other), size in cells.items()
            if (size, other) > (back := cells.get((other, one), 0), one)
        ]
        rows.sort(key=lambda row: -row[2])
        note = "Each way gives the first class's documents that got the second, then the reverse."
        header = ["Class", "Confused with", "In all", "Each way"]
        caption = f"The pairs of classes that are confused most: {self.of_what}."
        return Table("pairs", caption, header, rows[:PAIRS_SHOWN], [note])


def terms_table(model: Model) -> Table:
    terms = map(", ".join, credible_terms(model.ensemble, TERMS_SHOWN))
    rows = list(zip(model.classes, terms, strict=True))
    caption = "The terms that the saved model weighs most for each class."
    return Table("terms", caption, ["Class", "Terms"], rows)


def opening(text: str) -> str:
    """The start of what a text says. Of a mail's headers, only the subject counts."""
    if headers := MAIL_HEADERS.match(text):
        text = " ".join([*SUBJECT.findall(headers[0]), text[headers.end() :]])
    words = " ".join(text[: 10 * OPENING_LENGTH].split())
    return words if len(words) <= OPENING_LENGTH else words[:OPENING_LENGTH] + "…"


def suspects(files: Files) -> tuple[int, list[Mapping[str, Any]]]:
    """How many rows are flagged, and the first of them. Copies of a document show as one."""
    flagged = list(takewhile(lambda row: row["review"] == "yes", read_csv(files.suspects)))
    if not flagged:
        return 0, []
    documents = pd.read_parquet(
        files.documents,
        columns=["id", "text", "terms_key"],
        filters=[("id", "in", [row["id"] for row in flagged])],
    ).set_index("id")
    shown: dict[object, dict[str, Any]] = {}
    for row in flagged:
        text, key = documents.at[row["id"], "text"], documents.at[row["id"], "terms_key"]
        identity = key or row["id"], row["label"]
        if identity in shown:
            shown[identity]["copies"] += 1
        elif len(shown) < SUSPECTS_SHOWN:
            whole = text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
            start = opening(text)
            has_more = start != " ".join(text.split())
            shown[identity] = {**row, "opening": start, "text": whole * has_more, "copies": 0}
    return len(flagged), list(shown.values())
