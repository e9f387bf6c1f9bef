"""A collection's fixed test set: reading it, and putting it after the training documents."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pipelinelib.corpus.batches import objects
from pipelinelib.corpus.collect import Collected, read_collection
from pipelinelib.corpus.copies import merged_groups, near_copy_groups
from pipelinelib.corpus.documents import Documents, strings
from pipelinelib.corpus.labels import all_labels, class_key, sole_labels
from pipelinelib.corpus.source import Reading
from pipelinelib.errors import InputError, counted
from pipelinelib.files.request import COUNTED_FORMATS

UNSEEN_LISTED = 5


def read_test_set(
    path: Path,
    intake: Mapping[str, Any],
    options: Mapping[str, Any],
    citation_file: Path | None,
    coauthor_file: Path | None,
) -> Collected:
    """`intake` is how the training file was read, and `options` what differs for this one."""
    reading = Reading.checked({**intake["reading"], **options})
    test = read_collection(path, reading, citation_file, coauthor_file, is_test=True)
    if (test.intake["format"] in COUNTED_FORMATS) != (intake["format"] in COUNTED_FORMATS):
        raise InputError(
            f"{path} is in the format {test.intake['format']}, and the training file in "
            f"{intake['format']}: one holds text, the other numbered terms."
        )
    return test


def with_test_set(training: Documents, test: Documents, has_links: bool) -> Documents:
    """The training documents keep their rows and columns. `is_test` marks the others."""
    if has_links:
        test.rows["id"] = separate_ids(training.rows, test.rows)
    spelling = {class_key(name): name for name in all_labels(label_tuples(training.rows))}
    labels = [
        names and tuple(dict.fromkeys(spelling.get(class_key(name), name) for name in names))
        for names in label_tuples(test.rows)
    ]
    own = test.rows.assign(labels=objects(labels), label=strings(sole_labels(labels)), is_test=True)
    rows = pd.concat([training.rows.assign(is_test=False), own], ignore_index=True)
    rows = rows[[name for name in own if name in training.rows or name == "is_test"]]

    vocabulary = pd.Index(dict.fromkeys([*training.vocabulary, *test.vocabulary]))
    columns = vocabulary.get_indexer(test.vocabulary)[test.X.indices]
    parts = [
        sparse.csr_array((X.data, indices, X.indptr), (X.shape[0], len(vocabulary)))
        for X, indices in ((training.X, training.X.indices), (test.X, columns))
    ]
    return Documents(rows, sparse.vstack(parts, "csr").sorted_indices(), vocabulary.tolist())


def label_tuples(rows: pd.DataFrame) -> list[tuple[str, ...] | None]:
    return [None if names is None else tuple(names) for names in rows["labels"].tolist()]


def separate_ids(training: pd.DataFrame, test: pd.DataFrame) -> pd.Series:
    """In a graph, one id must mean one document."""
    ids = test["id"].where(test["has_id"], "test " + test["id"])
    shared = test.assign(id=ids).merge(training, on="id", suffixes=("", "_trained"))
    for row in shared[shared["terms_key"] != shared["terms_key_trained"]].itertuples():
        raise InputError(
            f"The id {row.id!r} names two different documents: {row.place_trained} and "
            f"{row.place}. Links need ids that differ between the training and the test file."
        )
    return ids


def overlap_sentences(name: str, documents: Documents) -> list[str]:
    """What the test documents of `with_test_set` share with the training documents, and lack."""
    documents = documents.where(documents.are_labelled)
    rows = documents.rows
    is_test = rows["is_test"].to_numpy()
    keys = rows["terms_key"].to_numpy()
    is_copy = np.isin(keys[is_test], keys[~is_test]) & (keys[is_test] != 0)
    groups = merged_groups(near_copy_groups(documents.X), rows["group"].tolist())
    is_near = np.isin(groups[is_test], groups[~is_test]) & ~is_copy
    kin = "a near-copy or a row of their group" if rows["group"].notna().any() else "a near-copy"
    sentences = [
        f"Of the {counted(is_test.sum(), 'test document')} of {name}, {is_copy.sum():,} also "
        f"occur in training, and {is_near.sum():,} more have {kin} there. All are scored."
    ]
    known = set(all_labels(label_tuples(rows[~is_test])))
    tested = list(all_labels(label_tuples(rows[is_test])))
    unseen = Counter(label for label in tested if label not in known)
    if tested and known.isdisjoint(tested):
        raise InputError(
            f"No class of the test file of {name} is in its training file. "
            f"The first has {next(iter(unseen))!r}, and the second {min(known)!r}."
        )
    if unseen:
        listed = ", ".join(
            f"{label!r} {size:,}" for label, size in unseen.most_common(UNSEEN_LISTED)
        )
        sentences.append(
            f"The training file of {name} lacks {counted(len(unseen), 'class', 'classes')} of its "
            f"test file, which every method therefore misses: {listed}."
        )
    return sentences
