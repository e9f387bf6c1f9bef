"""`credence train`, `predict` and `suspects`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pipelinelib.cli.options import as_options
from pipelinelib.corpus.collect import Collected, read_collection
from pipelinelib.corpus.source import Reading
from pipelinelib.errors import InputError
from pipelinelib.estimators.model import Model
from pipelinelib.estimators.predictions import HEADER, new_documents, prediction_rows
from pipelinelib.estimators.suspects import write_suspects
from pipelinelib.files.spreadsheet import write_csv


def train(file: Path, output: Path, seed: int, **options: Any) -> None:
    with replacing(output, file) as draft:
        collected = read(file, **options)
        model = Model.train(collected.documents, collected.intake, seed)
        model.save(draft)
    print(*model.expectation, f"Saved the model as {output}.", sep="\n")


def predict(model: Path, file: Path, output: Path, **options: Any) -> None:
    with replacing(output, model, file) as draft:
        loaded = Model.load(model)
        notes: list[str] = []
        documents = new_documents(loaded, file, options, notes)
        write_csv(draft, HEADER, prediction_rows(loaded, documents))
    print(
        *map(as_options, notes),
        *loaded.expectation,
        f"Wrote the predictions to {output}.",
        sep="\n",
    )


def suspects(file: Path, output: Path, seed: int, **options: Any) -> None:
    with replacing(output, file) as draft:
        collected = read(file, **options)
        advice = write_suspects(draft, collected.documents, seed)
    print(advice, f"Wrote the ranking to {output}.", sep="\n")


def read(
    file: Path, citation_file: Path | None, coauthor_file: Path | None, **options: Any
) -> Collected:
    reading = Reading.checked(options)
    collected = read_collection(file, reading, citation_file, coauthor_file)
    print(*map(as_options, collected.notes), sep="\n", flush=True)
    return collected


@contextmanager
def replacing(output: Path, *inputs: Path) -> Iterator[Path]:
    """A draft that becomes `output` only if all goes well."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is also an input. Choose another name for the output.")
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give the name of a file for the output.")
    if output.exists() and not output.is_file():  # a pipe or a device
        yield output
        return
    target = output.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.touch()  # fail now, not after the work
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
