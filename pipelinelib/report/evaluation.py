"""An evaluation as one page that needs no other file."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from pipelinelib.report import figures
from pipelinelib.report.table import Table
from pipelinelib.report.templates import rendered
from pipelinelib.review.evaluation import Evaluation
from pipelinelib.review.wording import sentences

MISTAKES_SHOWN = 500
TEXT_SHOWN = 400
SHARES = ("precision", "recall", "f1", "coverage", "accuracy")


def evaluation_page(found: Evaluation, title: str) -> str:
    def drawn(part: str, across: str, title: str) -> Markup:
        x, y = ([row[key] for row in found[part]] for key in (across, "accuracy"))
        figure = figures.curve(x, y, (title, "right (%)"), diagonal=part == "calibration")
        return figures.inline(figure, part)

    return rendered(
        "evaluation.html",
        title=title,
        sentences=sentences(found),
        coverage=drawn("coverage", "coverage", "accepted (%)"),
        calibration=drawn("calibration", "confidence", "confidence (%)"),
        tables=tables(found),
    )


def tables(found: Evaluation) -> dict[str, Table]:
    mistakes = [
        row | {"text": row["text"][:TEXT_SHOWN] + "…" * (len(row["text"]) > TEXT_SHOWN)}
        for row in found["mistakes"][:MISTAKES_SHOWN]
    ]
    shown = (
        f"The first {len(mistakes):,} of the" if len(mistakes) < len(found["mistakes"]) else "The"
    )
    thresholds = [row | {"confidence": f"{row['confidence']:.4f}"} for row in found["coverage"]]
    return {
        "classes": table(
            "classes",
            "Each class in percent, the worst first.",
            found["classes"],
            {
                "label": "Class",
                "precision": "Precision",
                "recall": "Recall",
                "f1": "F1",
                "support": "Support",
            },
        ),
        "pairs": table(
            "pairs",
            "The most confused pairs.",
            found["confused_pairs"],
            {
                "label": "Class",
                "taken_for": "Taken for",
                "documents": "Documents",
                "the_other_way": "The other way",
            },
        ),
        "coverage": table(
            "coverage",
            "Accuracy against coverage.",
            thresholds,
            {"confidence": "Least confidence", "coverage": "Accepted (%)", "accuracy": "Right (%)"},
        ),
        "calibration": table(
            "calibration",
            "Calibration.",
            found["calibration"],
            {"confidence": "Mean confidence", "documents": "Documents", "accuracy": "Right (%)"},
        ),
        "mistakes": table(
            "wrong",
            f"{shown} {len(found['mistakes']):,} mistakes, the most confident first.",
            mistakes,
            {
                "id": "Id",
                "label": "Label",
                "predicted": "Predicted",
                "confidence": "Confidence",
                "text": "Text",
            },
        ),
    }


def table(name: str, caption: str, rows: list[Any], titles: Mapping[str, str]) -> Table:
    cells = [[100 * row[key] if key in SHARES else row[key] for key in titles] for row in rows]
    return Table(name, caption, list(titles.values()), cells)
