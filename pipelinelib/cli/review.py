"""`credence evaluate` and `next`."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pipelinelib.classifier.abstaining import check_min_accuracy
from pipelinelib.classifier.model_file import read_model
from pipelinelib.classifier.new_file import NewFile
from pipelinelib.cli.options import GraphFiles
from pipelinelib.cli.output import answer_file, say
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.corpus.labels import resolve_labels
from pipelinelib.errors import InputError, counted
from pipelinelib.files.json_files import write_json
from pipelinelib.files.sheets import writer_for
from pipelinelib.files.spreadsheet import frame_cells
from pipelinelib.review.evaluation import Evaluation, evaluation, graded
from pipelinelib.review.next_labels import COLUMNS, Picker
from pipelinelib.review.sheets import columns_of, read_corrections, refuse_to_overwrite
from pipelinelib.review.wording import sentences

MISTAKE_COLUMNS = ["id", "label", "predicted", "confidence", "text", "place"]


def evaluate(
    model: Path,
    file: Path,
    output: Path | None,
    graphs: GraphFiles,
    encoder: str | None,
    against: Path | None,
    min_accuracy: float | None,
    **options: Any,
) -> None:
    if output and output.suffix.lower() not in (".html", ".json"):
        writer_for(output)  # fail now, not after the work
    inputs = model, against, file, *graphs
    with answer_file(output, "the evaluation", *inputs) if output else nullcontext() as draft:
        own = read_model(model).with_encoder_at(encoder)
        check_min_accuracy(own.ensemble, min_accuracy)
        source = NewFile(own, file, options, Graphs(*graphs), labelled=True)
        rows = all_graded(source, min_accuracy)
        reading = source.reading
        typed = rows["labels"].tolist()
        labels, notes = resolve_labels(typed, reading.label_separator, reading.multi_label)
        if reading.blank_labels == "none":
            labels = [names or () for names in labels]
        others = None
        if against:
            other = read_model(against)
            other = other.with_encoder_at(encoder if other.ensemble.featuriser.encoder else None)
            # Each reads its own text and links, but the labels are the same for both.
            about_labels = reading.model_dump(include={"label", "multi_label", "blank_labels"})
            theirs = NewFile(other, file, about_labels | options, source.graphs, labelled=True)
            others = other, all_graded(theirs, None)
        say(*source.notes, *notes)
        found = evaluation(own, rows, labels, min_accuracy, others)
        say(*sentences(found))
        if output and draft:
            write_evaluation(found, output, draft, f"{model.name} on {file.name}")


def all_graded(source: NewFile, min_accuracy: float | None) -> pd.DataFrame:
    batches = list(source.judged(partial(graded, source.model, min_accuracy=min_accuracy)))
    if not batches:
        raise InputError(f"{source.path.name} holds no documents.")
    return pd.concat(batches, ignore_index=True)


def write_evaluation(found: Evaluation, output: Path, draft: Path, title: str) -> None:
    """Any table is of the mistakes."""
    if output.suffix.lower() == ".json":
        write_json(draft, found)
    elif output.suffix.lower() == ".html":
        from pipelinelib.report.evaluation import evaluation_page  # noqa: PLC0415  (matplotlib)

        draft.write_text(evaluation_page(found, title), encoding="utf-8")
    else:
        cells = frame_cells(pd.DataFrame(found["mistakes"], columns=MISTAKE_COLUMNS))
        say(*writer_for(output)(draft, columns_of(MISTAKE_COLUMNS, []), [cells]))


def next_rows(
    model: Path,
    file: Path,
    output: Path,
    graphs: GraphFiles,
    encoder: str | None,
    number: int,
    keep: list[str] | None,
    corrections: list[Path],
    **options: Any,
) -> None:
    write = writer_for(output)
    with answer_file(output, "the rows to label", model, file, *graphs, *corrections) as draft:
        refuse_to_overwrite(output)
        own = read_model(model).with_encoder_at(encoder)
        picker = Picker(own, number, {one.row_key for one in read_corrections(corrections)})
        source = NewFile(own, file, options, Graphs(*graphs))
        columns = columns_of(COLUMNS, own.classes)
        kept = source.keep(keep, columns)
        table = picker.chosen(source.judged(picker.candidates))
        cells = frame_cells(table[COLUMNS]) + kept.cells(table)
        say(*source.notes, *write(draft, columns + kept.columns, [cells]))
        if len(table) < number:
            say(
                f"Found only {counted(len(table), 'row')} that the model has not seen, less copies."
            )
        say("Fill in `corrected`, and give the file to `credence train` as `corrections`.")
