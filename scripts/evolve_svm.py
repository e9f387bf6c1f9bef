from pathlib import Path

from pipelinelib.classifier.formula_svm import TerminalSource
from pipelinelib.classifier.svm_search import evolve_svm
from pipelinelib.corpus.stored import load_half
from pipelinelib.evolve.settings import NamedSearch
from pipelinelib.files.json_files import write_json
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.script import Json, Output, run


def main(
    names: list[str],
    documents: list[Path],
    splits: list[Path],
    shared: bool,
    seed: int,
    definitions: str,
    evolution: Json,
    own_metrics: Json,
    threads: int,
    function: Output,
) -> None:
    """Evolve the formula that scales an SVM's terms, on the named collections."""
    halves = [load_half(*files, "evolution") for files in zip(documents, splits, strict=True)]
    stream = stream_seed(seed, *names, "evolve svm")
    source = TerminalSource(definitions, own_metrics, seed=stream)
    found = evolve_svm(halves, source, NamedSearch.checked(evolution), stream, threads, shared)
    write_json(function, {"evolved_on": names} | found)


if __name__ == "__main__":
    run(main)
