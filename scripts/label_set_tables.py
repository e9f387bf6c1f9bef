from pathlib import Path

from pipelinelib.report.label_sets import label_set_tables
from pipelinelib.report.render import save_tables
from pipelinelib.workflow.script import Json, Output, run


def main(study: Json, summaries: list[Path], test_sets: list[Path], tables: list[Output]) -> None:
    """Typeset the tables of the multi-label collections."""
    comparisons, measures = summaries
    save_tables(label_set_tables(study, comparisons, measures, test_sets), tables)


if __name__ == "__main__":
    run(main)
