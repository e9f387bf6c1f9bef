from pathlib import Path

from pipelinelib.bayes.stored import StoredFolds
from pipelinelib.evolve.champion import Search
from pipelinelib.evolve.settings import NamedSearch
from pipelinelib.files.json_files import write_json
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.script import Json, Output, run


def main(
    names: list[str],
    documents: list[Path],
    splits: list[Path],
    metrics: list[Path],
    features: list[Path],
    seed: int,
    classifier: Json,
    evolution: Json,
    own_metrics: Json,
    threads: int,
    function: Output,
) -> None:
    """Evolve one function on the named collections. `metrics` has three files for each."""
    stored = [
        StoredFolds.open(
            "evolution",
            documents[n],
            splits[n],
            metrics[3 * n : 3 * n + 3],
            features[n] if features else None,
            None,
            own_metrics,
            **classifier,
        )
        for n in range(len(names))
    ]
    seeds = [stream_seed(seed, *names, "evolve", fold) for fold in range(stored[0].half.folds)]
    evaluators = [folds.evaluator for folds in stored]
    title = f"evolving on {', '.join(names)}"
    search = Search(evaluators, seeds, NamedSearch.checked(evolution), threads, title)
    write_json(function, {"evolved_on": names} | search.run())


if __name__ == "__main__":
    run(main)
