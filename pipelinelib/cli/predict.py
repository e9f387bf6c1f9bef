"""`credence predict`, which starts without the libraries that training needs."""

from pathlib import Path
from typing import Any

from pipelinelib.classifier.model_file import read_model
from pipelinelib.classifier.new_file import NewFile
from pipelinelib.classifier.predictions import Predictor
from pipelinelib.cli.options import GraphFiles
from pipelinelib.cli.output import answer_file, say
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.files.sheets import writer_for


def predict(
    model: Path,
    file: Path,
    output: Path,
    graphs: GraphFiles,
    encoder: str | None,
    keep: list[str] | None,
    min_accuracy: float | None,
    **options: Any,
) -> None:
    write = writer_for(output)
    with answer_file(output, "the predictions", model, file, *graphs) as draft:
        predictor = Predictor(read_model(model).with_encoder_at(encoder), min_accuracy)
        source = NewFile(predictor.model, file, options, Graphs(*graphs))
        kept = source.keep(keep, predictor.columns)
        notes = write(draft, predictor.columns + kept.columns, predictor.of_file(source, kept))
        say(*predictor.notes(), *notes)
