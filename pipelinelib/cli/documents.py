"""`credence train` and `suspects`."""

from pathlib import Path
from typing import Any

from pipelinelib.classifier.model_file import save_model
from pipelinelib.classifier.trainer import model_of_collection
from pipelinelib.cli.options import GraphFiles, as_options
from pipelinelib.corpus.collect import Collected, read_collection
from pipelinelib.corpus.source import Reading
from pipelinelib.files.drafts import replacing
from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.review.suspects import suspects_of_collection


def train(file: Path, output: Path, graphs: GraphFiles, seed: int, **options: Any) -> None:
    with replacing(output, file, *graphs) as draft:
        collected = read(file, graphs, options)
        model = model_of_collection(collected.documents, collected.intake, seed)
        save_model(model, draft)
    print(*model.expectation, f"Saved the model as {output}.", sep="\n")


def suspects(file: Path, output: Path, graphs: GraphFiles, seed: int, **options: Any) -> None:
    with replacing(output, file, *graphs) as draft:
        collected = read(file, graphs, options)
        table, advice = suspects_of_collection(collected.documents, collected.intake, seed)
        write_frame(draft, table)
    print(*advice, f"Wrote the ranking to {output}.", sep="\n")


def read(file: Path, graphs: GraphFiles, options: dict[str, Any]) -> Collected:
    collected = read_collection(file, Reading.checked(options), *graphs)
    print(*map(as_options, collected.notes), sep="\n", flush=True)
    return collected
