from pathlib import Path

from pipelinelib.report.paper import paper_tables
from pipelinelib.report.ranks import rank_tables
from pipelinelib.report.render import save_tables
from pipelinelib.report.results import Results
from pipelinelib.workflow.script import Json, Output, run


def main(
    study: Json,
    comparisons: Path,
    functions: list[Path],
    shared: list[Path],
    searched: list[Path],
    splits: list[Path],
    test_sets: list[Path],
    tables: list[Output],
) -> None:
    """Typeset Tables I to VII."""
    results = Results(study, comparisons, functions, searched, shared, splits, test_sets)
    save_tables([*paper_tables(results), *rank_tables(results, "ranks")], tables)


if __name__ == "__main__":
    run(main)
