from pathlib import Path

from pipelinelib.corpus.stored import HALVES, Half, load_half
from pipelinelib.credibility.store import write_tables
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.progress import over_folds
from pipelinelib.workflow.script import Output, run


def main(
    documents: Path,
    splits: Path,
    definitions: str,
    threads: int,
    evolution: list[Output],
    validation: list[Output],
) -> None:
    """Write each half's terms, profiles and cells."""

    def tabulate(half: Half, files: list[Output]) -> None:
        tables = over_folds(
            lambda fold: metric_table(*half.training(fold), definitions),
            half.folds,
            threads,
            "metrics",
        )
        write_tables(tables, *files)

    for which, files in zip(HALVES, (evolution, validation), strict=True):
        tabulate(load_half(documents, splits, which), files)


if __name__ == "__main__":
    run(main)
