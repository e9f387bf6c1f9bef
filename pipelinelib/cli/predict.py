"""`credence predict`, which starts without the libraries that training needs."""

from pathlib import Path
from typing import Any

from pipelinelib.classifier.model_file import read_model
from pipelinelib.classifier.predictions import HEADER, Predictor
from pipelinelib.cli.options import GraphFiles, as_options
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.files.drafts import replacing
from pipelinelib.files.spreadsheet import write_batches


def predict(
    model: Path, file: Path, output: Path, graphs: GraphFiles, encoder: str | None, **options: Any
) -> None:
    with replacing(output, model, file, *graphs) as draft:
        predictor = Predictor(read_model(model).with_encoder_at(encoder))
        write_batches(draft, HEADER, predictor.of_file(file, options, Graphs(*graphs)))
    print(*map(as_options, predictor.notes()), f"Wrote the predictions to {output}.", sep="\n")
