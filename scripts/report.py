from pathlib import Path

from pipelinelib.report.page import Page
from pipelinelib.report.results import Results
from pipelinelib.workflow.script import Json, Output, run


def main(
    study: Json,
    comparisons: list[Path],
    functions: list[Path],
    shared: list[Path],
    splits: list[Path],
    scores: Path,
    measures: Path,
    confusions: Path,
    accounts: list[Path],
    models: list[Path],
    suspects: list[Path],
    multi_label: list[Path],
    page: Output,
    figures: list[Output],
) -> None:
    """Write the report, and its figures."""
    results = Results(study, comparisons[0], functions, shared, splits)
    made = Page(
        results,
        scores,
        measures,
        confusions,
        accounts,
        models,
        suspects,
        multi_label,
        figures[0].parent,
    )
    page.write_text(made.html(), encoding="utf-8")


if __name__ == "__main__":
    run(main)
