from pathlib import Path

from pipelinelib.report import figures
from pipelinelib.report.experiments import convergence, experiment_tables
from pipelinelib.report.render import save_tables
from pipelinelib.report.results import Results
from pipelinelib.workflow.script import Json, Output, run

PICTURES = (".svg", ".pdf")


def main(
    study: Json,
    comparisons: list[Path],
    functions: list[Path],
    searched: list[Path],
    outputs: list[Output],
) -> None:
    """Typeset the searches and the chosen pairs, and draw how the searches converge."""
    seeds = Results.of_seeds(study, comparisons, functions, searched)
    save_tables(experiment_tables(seeds), [file for file in outputs if file.suffix not in PICTURES])
    if outputs[-1].suffix in PICTURES:
        figures.save(convergence(seeds), outputs[-1].with_suffix(""))


if __name__ == "__main__":
    run(main)
