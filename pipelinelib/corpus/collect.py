"""Read a whole labelled collection, and give an account of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus import graphs
from pipelinelib.corpus.authors import apparent_separator, separate_authors
from pipelinelib.corpus.batches import (
    BATCH_CHARACTERS,
    are_blank,
    batches,
    objects,
    stacked_vectors,
    stated_counts,
)
from pipelinelib.corpus.documents import Documents, as_table, strings
from pipelinelib.corpus.fingerprints import row_keys
from pipelinelib.corpus.labels import (
    all_labels,
    class_sizes_sentence,
    label_counts_sentence,
    misspellings,
    refuse_non_labels,
    resolve_labels,
    sole_labels,
    wanted_classes,
)
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.stop_lists import stop_list
from pipelinelib.corpus.tokenise import Tokeniser, Tokens
from pipelinelib.errors import InputError, counted
from pipelinelib.files.formats import FORMATS, Format, open_records
from pipelinelib.files.json_files import write_json
from pipelinelib.files.record import Records
from pipelinelib.files.request import COUNTED_FORMATS, Request
from pipelinelib.hashing import row_signatures
from pipelinelib.progress import progress


@dataclass
class Collected:
    documents: Documents
    intake: dict[str, Any]  # what a model needs in order to read new documents the same way
    notes: list[str]

    def save(self, documents: Path, vocabulary: Path, reading: Path) -> None:
        self.documents.save(documents, vocabulary)
        write_json(reading, {"notes": self.notes, "intake": self.intake})


def read_collection(
    path: Path,
    reading: Reading,
    citation_file: Path | None = None,
    coauthor_file: Path | None = None,
    is_test: bool = False,
) -> Collected:
    rows, format_name, notes = read_rows(path, reading)
    graph_files = citation_file, coauthor_file
    return collect(rows, path.name, reading, format_name, notes, *graph_files, is_test)


def read_rows(
    path: Path, reading: Reading, keeps_cells: bool = False
) -> tuple[pd.DataFrame, str, list[str]]:
    """All the rows of a file, the name of its format, and notes on the reading."""
    request = Request(reading, labelled=True, keeps_cells=keeps_cells)
    with open_records(path, request) as (name, records):
        rows = all_rows(records, path.name)
    if name in COUNTED_FORMATS:  # their text is not kept
        rows["row_key"] = row_keys(rows)
    read = f"Read {counted(len(rows), 'document')} from {path.name}."
    return rows, name, [read, *request.remarks.sentences()]


def all_rows(records: Iterable[Records], place: str) -> pd.DataFrame:
    parts = list(progress(batches(records), None, f"reading {place}", "batch"))
    if not parts:
        raise InputError(f"{place} holds no documents.")
    return as_table(parts)


def collect(
    rows: pd.DataFrame,
    place: str,
    reading: Reading,
    format_name: str = "table",
    remarks: Sequence[str] = (),
    citation_file: Path | None = None,
    coauthor_file: Path | None = None,
    is_test: bool = False,
) -> Collected:
    """From all the rows of a file to the documents that can be learnt from or classified.

    A test file may have few documents of each class, and need not have every class.
    """
    kind = FORMATS[format_name]
    notes = list(remarks)
    refuse_repeated_ids(rows)
    notes += settle_labels(rows, place, reading, is_test)
    if reading.authors and reading.author_separator is None:
        separator = apparent_separator(rows["authors"].tolist())
        reading = reading.model_copy(update={"author_separator": separator})
        notes += [f"Took {separator!r} for what separates authors."] * (separator != ";")
    separate_authors(rows, reading.author_separator)
    graphs.refuse_joined_references(rows)
    if (citation_file or coauthor_file) and format_name in ("svmlight", "fasttext"):
        rows["has_id"] = True  # these formats have no other way to name a document
    references = rows["references"].tolist()
    graphs.Graphs(citation_file, coauthor_file).add_to(rows, place)
    graphs.add_citers_among(rows, references)
    if not coauthor_file:
        notes += graphs.drop_prolific_authors(rows)

    kept = np.ones(len(rows), bool)
    is_outside = keep_chosen_classes(rows, place, reading, is_test)
    for reason, dropped in reasons_to_drop(rows, is_outside, reading, kind).items():
        if number := np.count_nonzero(dropped & kept):
            notes.append(f"Dropped {counted(number, 'document')} {reason}.")
        kept &= ~dropped
    rows = rows[kept].reset_index(drop=True)
    if not any(rows["labels"].tolist()):
        wanted = "a label" if reading.multi_label else "exactly one label"
        raise InputError(f"{place} has no document with {wanted}. {' '.join(notes)}")
    if "vector" in rows:
        rows["vector"] = objects(stacked_vectors(rows))
    stops = stop_list(reading.stop_words, reading.language)
    tokeniser = Tokeniser(reading.language, stops)
    if reading.language and not tokeniser.stemmer:
        notes.append(f"There is no stemmer for {reading.language}, so words stay as they are.")
    documents = tokenise_all(rows, place, tokeniser, format_name in COUNTED_FORMATS)
    if not documents.X.nnz:
        raise InputError(f"{place}: no document has any term. Check `text` and `stop_words`.")
    add_keys(documents)
    intake = {"reading": reading.model_dump(), "format": format_name, "stop_words": stops}
    if not is_test:
        notes += summary(documents, reading)
    elif unlabelled := np.count_nonzero(~documents.are_labelled):
        notes.append(f"Left {counted(unlabelled, 'document')} without a label out of the test.")
    return Collected(documents, intake, notes)


def settle_labels(
    rows: pd.DataFrame, place: str, reading: Reading, is_test: bool = False
) -> list[str]:
    """Set the rows' `labels` and `label`, as in `Documents`. Returns notes on how."""
    typed = rows["labels"].tolist()
    classes, notes = resolve_labels(typed, reading.label_separator, reading.multi_label)
    if not reading.classes and not is_test:
        refuse_non_labels(classes, place, ", ".join(reading.label))
    if not reading.multi_label:
        classes = [names or None for names in classes]
    elif reading.blank_labels == "none":
        pairs = zip(classes, are_blank(rows).tolist(), strict=True)
        classes = [names if is_blank else names or () for names, is_blank in pairs]
    rows["labels"] = objects(classes)
    rows["label"] = strings(sole_labels(classes))
    return notes


def keep_chosen_classes(rows: pd.DataFrame, place: str, reading: Reading, is_test: bool) -> NDArray:
    """Take the others off the rows' `labels`. Returns which rows had only those."""
    if not reading.classes:
        return np.zeros(len(rows), bool)
    before = rows["labels"].tolist()
    present = set(all_labels(before) if reading.multi_label else rows["label"].dropna().unique())
    wanted = wanted_classes(reading.classes, present, place, may_lack=is_test)
    if not reading.multi_label:
        return (rows["label"].notna() & ~rows["label"].isin(wanted)).to_numpy()
    rows["labels"] = objects(
        names and tuple(filter(wanted.__contains__, names)) for names in before
    )
    return np.array([bool(names) and wanted.isdisjoint(names) for names in before])


def reasons_to_drop(
    rows: pd.DataFrame, is_outside: NDArray, reading: Reading, kind: Format
) -> dict[str, NDArray]:
    is_labelled = rows["labels"].notna().to_numpy()
    has_several = is_labelled & rows["label"].isna().to_numpy() & (not reading.multi_label)
    references = np.fromiter(map(len, rows["references"].tolist()), int)
    fewest = counted(reading.min_references, "reference")
    return {
        "with no text and no label": ~is_labelled & are_blank(rows) & ~rows["has_id"].to_numpy(),
        "with several classes. To keep them, set `multi_label: true`": has_several,
        "with no class": ~is_labelled & (not kind.blank_is_question),
        "outside the chosen classes": is_outside,
        f"with fewer than {fewest}": is_labelled & (references < reading.min_references),
    }


def tokenise_all(
    rows: pd.DataFrame, place: str, tokeniser: Tokeniser, is_counted: bool
) -> Documents:
    batch_of_row = rows["text"].str.len().cumsum() // BATCH_CHARACTERS
    groups = rows[["text", "place"]].groupby(batch_of_row)
    parts = progress(groups, len(groups), f"counting the terms of {place}", "batch")
    if not is_counted:
        tokens = Tokens.joined([tokeniser.tokens(batch["text"].tolist()) for _, batch in parts])
        return Documents(rows, tokens.counts(), tokens.vocabulary, tokens).with_sorted_terms()
    counts = [stated_counts(batch, tokeniser) for _, batch in parts]
    for X in counts:
        X.resize(X.shape[0], len(tokeniser.columns))
    rows["text"] = ""
    return Documents(
        rows, sparse.vstack(counts, "csr"), list(tokeniser.columns)
    ).with_sorted_terms()


def refuse_repeated_ids(rows: pd.DataFrame) -> None:
    if not rows["has_id"].any() or rows["id"].is_unique:
        return
    repeated = rows[rows["id"].duplicated(keep=False)]
    name = repeated["id"].iloc[0]
    holders = repeated[repeated["id"] == name]
    cause = ""
    if holders["text"].nunique() == 1:
        cause = " Their text is the same, as when an export has a row for each annotator."
    raise InputError(
        f"The id {name!r} is used more than once: {' and '.join(holders['place'][:3])}.{cause} "
        'Set `id` to a column that tells the rows apart, or number them with `id: ""`.'
    )


def add_keys(documents: Documents) -> None:
    """A signature of each document's terms, equal for its copies in any collection."""
    term_keys = pd.util.hash_array(np.array(documents.vocabulary, object), categorize=False)
    documents.rows["terms_key"] = row_signatures(documents.X, term_keys)


def summary(documents: Documents, reading: Reading) -> list[str]:
    rows = documents.rows
    labelled = rows["labels"].dropna().tolist()
    sizes = Counter(all_labels(labelled))
    notes = [
        f"Kept {counted(len(labelled), 'labelled document')} in "
        f"{counted(len(sizes), 'class', 'classes')}, "
        f"with {counted(len(documents.vocabulary), 'term')}.",
        class_sizes_sentence(sizes),
    ]
    notes += [
        f"The rare label {typo!r} may be a misspelling of {meant!r}."
        for typo, meant in misspellings(sizes).items()
    ]
    if reading.multi_label:
        notes.append(label_counts_sentence(labelled))
    if unlabelled := len(rows) - len(labelled):
        advice = " If a blank means that no label applies, set `blank_labels: none`."
        notes.append(
            f"Kept {counted(unlabelled, 'document')} without a label, to classify."
            + advice * reading.multi_label
        )
    if empty := np.count_nonzero(np.diff(documents.X.indptr) == 0):
        notes.append(f"Found no terms in {counted(empty, 'document')}.")
    if cited := list(chain.from_iterable(rows["references"].tolist())):
        inside = sum(map(set(rows["id"].tolist()).__contains__, cited))
        notes.append(f"Of {counted(len(cited), 'reference')}, {inside:,} point at a kept document.")
    return notes
