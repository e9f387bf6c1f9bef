from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.terms import Terms
from pipelinelib.corpus.set_splits import load_label_sets
from pipelinelib.corpus.stored import load_half
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.encoders.stored import read_vectors
from pipelinelib.errors import InputError
from pipelinelib.files.json_files import read_json
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.methods import CREDENCE, ENCODER_LR, NGRAM_SVM
from pipelinelib.workflow.script import Output, run


def svm(_: tuple[int, int], seed: int) -> Any:
    from pipelinelib.estimators.svm import TunedSVM  # noqa: PLC0415

    return TunedSVM(random_state=seed)


def main(
    name: str,
    method: str,
    documents: Path,
    reading: Path,
    vectors: list[Path],
    splits: Path,
    with_links: bool,
    multi_label: bool,
    seed: int,
    threads: int,
    predictions: Output,
) -> None:
    """Cross-validate `credence`, or one of the rivals that every study has."""
    half = (
        load_label_sets(documents, splits)
        if multi_label
        else load_half(documents, splits, "validation")
    )
    reads_text = method in (CREDENCE, NGRAM_SVM, ENCODER_LR)
    # Each kind imports its own solver, which takes most of a second.
    if reads_text or multi_label:
        from pipelinelib.classifier.validation import cross_validated  # noqa: PLC0415

        intake = read_json(reading)["intake"]
        links = half.columns(documents, [*GRAPH_COLUMNS, "coauthors"]) if with_links else None
        examples = Examples.of_counts(half.X, links, half.group)
        if reads_text and intake["format"] not in COUNTED_FORMATS:
            examples = replace(
                examples, counts=None, texts=half.columns(documents, ["text"])["text"]
            )
        if vectors:
            of_files, encoders = zip(*map(read_vectors, vectors), strict=True)
            if len({part.shape[1] for part in of_files}) > 1:
                raise InputError(f"{name}: its test file's vectors have another length.")
            examples = replace(
                examples, vectors=np.vstack(of_files)[half.rows], encoder=encoders[0]
            )
        found = cross_validated(
            method, examples, Terms.of_intake(intake), half, name, seed, threads
        )
    else:
        from pipelinelib.estimators.validation import Validation  # noqa: PLC0415

        links = half.columns(documents, GRAPH_COLUMNS) if with_links else None
        found = Validation(svm, half, links, seed, name).predictions(method, threads)
    found.write(predictions, name)


if __name__ == "__main__":
    run(main)
