from pathlib import Path

from pipelinelib.credibility.store import read_link_terminals
from pipelinelib.evolve.links import LinkEvaluator, evolve_links
from pipelinelib.evolve.settings import NamedSearch
from pipelinelib.files.json_files import write_json
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.script import Json, Output, run


def main(name: str, terminals: Path, seed: int, evolution: Json, function: Output) -> None:
    """Evolve how the factors combine."""
    evaluator = LinkEvaluator.of_sample(*read_link_terminals(terminals))
    stream = stream_seed(seed, name, "evolve links")
    found = evolve_links(evaluator, NamedSearch.checked(evolution), stream)
    write_json(function, {"evolved_on": [name]} | found)


if __name__ == "__main__":
    run(main)
