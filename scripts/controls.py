from pathlib import Path

from pipelinelib.report.controls import control_tables
from pipelinelib.report.render import save_tables
from pipelinelib.report.results import Results
from pipelinelib.workflow.script import Json, Output, run


def main(
    study: Json,
    comparisons: Path,
    searched: list[Path],
    link_values: list[Path],
    tables: list[Output],
) -> None:
    """Typeset the evolved links and SVMs beside their controls."""
    results = Results(study, comparisons, searched=searched)
    save_tables(control_tables(results, link_values), tables)


if __name__ == "__main__":
    run(main)
