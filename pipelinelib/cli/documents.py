"""`credence train` and `suspects`."""

from functools import partial
from pathlib import Path
from typing import Any

from pipelinelib.classifier.labelled import Labelled
from pipelinelib.classifier.model_file import save_model
from pipelinelib.classifier.trainer import encoder_would_help, model_of_collection
from pipelinelib.cli.options import GraphFiles, as_options
from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.source import Reading, check_encodable
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.files.drafts import replacing
from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.review.suspects import suspects_of_collection

SUGGESTION = (
    "Text like this is usually classified better with `--encoder`, which goes by meaning too."
)


def train(
    file: Path, output: Path, graphs: GraphFiles, seed: int, encoder: str | None, **options: Any
) -> None:
    with replacing(output, file, *graphs) as draft:
        labelled, intake = read(file, graphs, encoder, options)
        model = model_of_collection(labelled, intake, seed)
        save_model(model, draft)
    advice = [SUGGESTION] * encoder_would_help(model, labelled.examples)
    print(*model.expectation, *advice, f"Saved the model as {output}.", sep="\n")


def suspects(
    file: Path, output: Path, graphs: GraphFiles, seed: int, encoder: str | None, **options: Any
) -> None:
    with replacing(output, file, *graphs) as draft:
        table, advice = suspects_of_collection(*read(file, graphs, encoder, options), seed)
        write_frame(draft, table)
    print(*advice, f"Wrote the ranking to {output}.", sep="\n")


def read(
    file: Path, graphs: GraphFiles, encoder: str | None, options: dict[str, Any]
) -> tuple[Labelled, dict[str, Any]]:
    """The documents to learn from, and the intake of `Collected`."""
    say = partial(print, sep="\n", flush=True)
    reading = Reading.checked(options)
    chosen = Encoder.named(encoder) if encoder else None  # fail now, not after the reading
    collected = read_collection(file, reading, *graphs)
    say(*map(as_options, collected.notes))
    labelled = Labelled.of(collected.documents, collected.intake)
    if chosen:
        check_encodable(collected.intake["format"], reading.vectors)
        labelled = labelled._replace(examples=labelled.examples.encoded(chosen, say=say))
    return labelled, collected.intake
