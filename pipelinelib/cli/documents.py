"""`credence train`, `predict` and `suspects`."""

from pathlib import Path
from typing import Any

from pipelinelib.classifier.model import Model
from pipelinelib.classifier.model_file import read_model, save_model
from pipelinelib.classifier.predictions import HEADER, Predictor
from pipelinelib.cli.options import as_options
from pipelinelib.corpus.collect import Collected, read_collection
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.corpus.source import Reading
from pipelinelib.files.drafts import replacing
from pipelinelib.files.spreadsheet import write_csv, write_frame
from pipelinelib.review.suspects import suspects_of_collection

GraphFiles = tuple[Path | None, Path | None]  # of citations, and of co-authored pairs


def train(file: Path, output: Path, graphs: GraphFiles, seed: int, **options: Any) -> None:
    with replacing(output, file, *graphs) as draft:
        collected = read(file, graphs, options)
        model = Model.of_collection(collected.documents, collected.intake, seed)
        save_model(model, draft)
    print(*model.expectation, f"Saved the model as {output}.", sep="\n")


def predict(model: Path, file: Path, output: Path, graphs: GraphFiles, **options: Any) -> None:
    with replacing(output, model, file, *graphs) as draft:
        predictor = Predictor(read_model(model))
        write_csv(draft, HEADER, predictor.of_file(file, options, Graphs(*graphs)))
    print(*map(as_options, predictor.notes()), f"Wrote the predictions to {output}.", sep="\n")


def suspects(file: Path, output: Path, graphs: GraphFiles, seed: int, **options: Any) -> None:
    with replacing(output, file, *graphs) as draft:
        table, advice = suspects_of_collection(read(file, graphs, options).documents, seed)
        write_frame(draft, table)
    print(*advice, f"Wrote the ranking to {output}.", sep="\n")


def read(file: Path, graphs: GraphFiles, options: dict[str, Any]) -> Collected:
    collected = read_collection(file, Reading.checked(options), *graphs)
    print(*map(as_options, collected.notes), sep="\n", flush=True)
    return collected
