"""Read a whole labelled collection, and give an account of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pipelinelib.corpus import graphs
from pipelinelib.corpus.documents import Documents, batches, vectorise
from pipelinelib.corpus.labels import resolve_labels, wanted_classes
from pipelinelib.corpus.limits import MAX_HOLDERS
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.tokenise import Tokeniser, stop_list
from pipelinelib.errors import InputError, counted
from pipelinelib.files.formats import FORMATS, open_records
from pipelinelib.files.record import Record
from pipelinelib.files.request import Request
from pipelinelib.hashing import row_signatures
from pipelinelib.progress import progress


@dataclass
class Collected:
    documents: Documents
    intake: dict[str, Any]  # what a model needs in order to read new documents the same way
    notes: list[str]


def read_collection(
    path: Path,
    reading: Reading,
    citation_file: Path | None = None,
    coauthor_file: Path | None = None,
) -> Collected:
    request = Request(reading, labelled=True)
    with open_records(path, request) as (name, records):
        collected = collect(records, path.name, reading, name, citation_file, coauthor_file)
    collected.notes[1:1] = request.remarks.sentences()
    return collected


def collect(
    records: Iterable[Record],
    place: str,
    reading: Reading,
    format_name: str = "table",
    citation_file: Path | None = None,
    coauthor_file: Path | None = None,
) -> Collected:
    kind, stops = FORMATS[format_name], stop_list(reading.language)
    documents = tokenise_all(records, place, Tokeniser(reading.language, stops), kind.counted)
    rows = documents.rows
    refuse_repeated_ids(rows)
    notes = [f"Read {counted(len(rows), 'document')} from {place}."]
    classes, merges = resolve_labels(rows["label"].tolist())
    notes += merges
    rows["label"] = [names[0] if len(names) == 1 else None for names in classes]
    graphs.add_citations(rows, citation_file)
    if coauthor_file:
        graphs.add_coauthors(rows, coauthor_file)
    else:
        notes += [
            f"Ignored the author {name!r}, who has over {MAX_HOLDERS:,} documents."
            for name in graphs.drop_prolific_authors(rows)
        ]

    sizes = np.array([len(names) for names in classes])
    wanted = wanted_classes(reading.classes, set(rows["label"].dropna().unique()), place)
    references = np.array([len(cited) for cited in rows["references"]])
    reasons = {
        "with several classes": sizes > 1,
        "with no class": (sizes == 0) & (not kind.blank_is_question),
        "outside the chosen classes": (sizes == 1) & ~rows["label"].isin(wanted).to_numpy(),
        f"with fewer than {counted(reading.min_references, 'reference')}": (sizes == 1)
        & (references < reading.min_references),
    }
    kept = np.ones(len(rows), bool)
    for reason, dropped in reasons.items():
        if number := np.count_nonzero(dropped & kept):
            notes.append(f"Dropped {counted(number, 'document')} {reason}.")
        kept &= ~dropped
    documents = documents.where(kept).with_sorted_terms()
    if documents.rows["label"].isna().all():
        raise InputError(f"{place} has no document with exactly one label. {' '.join(notes)}")
    if not documents.X.nnz:
        raise InputError(f"{place}: no document has any term. Check `text` and `language`.")
    add_keys(documents)
    intake = {"reading": reading.model_dump(), "format": format_name, "stop_words": stops}
    return Collected(documents, intake, notes + summary(documents))


def tokenise_all(
    records: Iterable[Record], place: str, tokeniser: Tokeniser, is_counted: bool
) -> Documents:
    parts = [
        vectorise(batch, tokeniser, is_counted)
        for batch in progress(batches(records), None, f"reading {place}", "batch")
    ]
    if not parts:
        raise InputError(f"{place} holds no documents.")
    for _, X in parts:
        X.resize(X.shape[0], len(tokeniser.columns))
    rows = pd.concat([rows for rows, _ in parts], ignore_index=True)
    return Documents(rows, sparse.vstack([X for _, X in parts], "csr"), list(tokeniser.columns))


def refuse_repeated_ids(rows: pd.DataFrame) -> None:
    repeated = rows[rows["id"].duplicated(keep=False)]
    if len(repeated):
        name = repeated["id"].iloc[0]
        places = " and ".join(repeated["place"][repeated["id"] == name][:3])
        raise InputError(f"The id {name!r} is used more than once: {places}.")


def add_keys(documents: Documents) -> None:
    """Signatures by which to know a document again, in this collection or in another."""
    term_keys = pd.util.hash_array(np.array(documents.vocabulary, object), categorize=False)
    documents.rows["terms_key"] = row_signatures(documents.X, term_keys)
    # With the whole labelling in it, this matches only the same file read for other columns.
    labelled_places = pd.util.hash_pandas_object(documents.rows[["place", "label"]], index=False)
    documents.rows["place_key"] = labelled_places.to_numpy() + labelled_places.to_numpy().sum()


def summary(documents: Documents) -> list[str]:
    rows = documents.rows
    notes = [
        f"Kept {counted(rows['label'].count(), 'labelled document')} in "
        f"{counted(rows['label'].nunique(), 'class', 'classes')}, "
        f"with {counted(len(documents.vocabulary), 'term')}."
    ]
    if unlabelled := rows["label"].isna().sum():
        notes.append(f"Kept {counted(unlabelled, 'document')} without a label, to classify.")
    if empty := np.count_nonzero(np.diff(documents.X.indptr) == 0):
        notes.append(f"Found no terms in {counted(empty, 'document')}.")
    if cited := [name for names in rows["references"] for name in names]:
        inside = sum(map(set(rows["id"].tolist()).__contains__, cited))
        notes.append(f"Of {counted(len(cited), 'reference')}, {inside:,} point at a kept document.")
    return notes
