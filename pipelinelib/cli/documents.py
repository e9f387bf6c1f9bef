"""`credence train` and `suspects`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pipelinelib.classifier.labelled import Labelled
from pipelinelib.classifier.model_file import save_model
from pipelinelib.classifier.trainer import encoder_would_help, model_of_collection
from pipelinelib.cli.options import GraphFiles
from pipelinelib.cli.output import answer_file, say
from pipelinelib.corpus.collect import collect, read_rows
from pipelinelib.corpus.labels import all_labels
from pipelinelib.corpus.source import Reading, check_encodable
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.files.drafts import replacing
from pipelinelib.files.kept import Kept, kept_names, whole_rows
from pipelinelib.files.sheets import writer_for
from pipelinelib.files.spreadsheet import frame_cells
from pipelinelib.review.corrections import corrected, with_new_rows
from pipelinelib.review.sheets import columns_of, read_corrections, refuse_to_overwrite
from pipelinelib.review.suspects import suspects_of_collection

SUGGESTION = (
    "Text like this is usually classified better with `--encoder`, which goes by meaning too."
)


def train(
    file: Path,
    output: Path,
    graphs: GraphFiles,
    seed: int,
    encoder: str | None,
    corrections: list[Path],
    **options: Any,
) -> None:
    with replacing(output, file, *graphs, *corrections) as draft:
        labelled, intake = read(file, graphs, encoder, corrections, options)
        model = model_of_collection(labelled, intake, seed)
        save_model(model, draft)
    advice = [SUGGESTION] * encoder_would_help(model, labelled.examples)
    print(*model.expectation, *advice, f"Saved the model as {output}.", sep="\n")


def suspects(
    file: Path,
    output: Path,
    graphs: GraphFiles,
    seed: int,
    encoder: str | None,
    corrections: list[Path],
    keep: list[str] | None,
    **options: Any,
) -> None:
    write = writer_for(output)
    with answer_file(output, "the ranking", file, *graphs, *corrections) as draft:
        refuse_to_overwrite(output)
        labelled, intake = read(file, graphs, encoder, corrections, options, keep is not None)
        rows = labelled.rows
        names = []
        if keep is not None:
            names = kept_names(keep, whole_rows(rows.get("cells"), rows["text"]), file.name)
        table, advice = suspects_of_collection(labelled, intake, seed)
        columns = columns_of(table, sorted(set(all_labels(rows["labels"]))))
        kept = Kept(names, columns, Reading.checked(options))
        cells = frame_cells(table) + kept.cells(rows.loc[table.index])
        say(*advice, *write(draft, columns + kept.columns, [cells]))


def read(
    file: Path,
    graphs: GraphFiles,
    encoder: str | None,
    sheets: list[Path],
    options: dict[str, Any],
    keeps_cells: bool = False,
) -> tuple[Labelled, dict[str, Any]]:
    """The documents to learn from, with the corrections in `sheets`, and the intake."""
    reading = Reading.checked(options)
    # These can fail, so they come before the long work.
    chosen = Encoder.named(encoder) if encoder else None
    corrections = read_corrections(sheets)
    rows, format_name, notes = read_rows(file, reading, keeps_cells)
    if corrections:
        rows = with_new_rows(rows, corrections, file.name)
    collected = collect(rows, file.name, reading, format_name, notes, *graphs)
    say(*collected.notes)
    documents = collected.documents
    if sheets:
        rows, notes = corrected(
            documents.rows, corrections, reading.multi_label, not reading.classes
        )
        documents = replace(documents, rows=rows)
        say(*notes)
    labelled = Labelled.of(documents, collected.intake)
    if chosen:
        check_encodable(format_name, reading.vectors)
        labelled = labelled._replace(examples=labelled.examples.encoded(chosen, say=say))
    return labelled, collected.intake
