"""Short codes by which a correction finds its row again, and sees whether that has changed."""

import hashlib
from collections.abc import Iterable
from functools import cache
from typing import Any

from pipelinelib.corpus.batches import Rows
from pipelinelib.corpus.labels import class_key


def code(text: str, digits: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]


def row_key(name: str, text: str) -> str:
    """Of a row's id and text. With a letter first, no spreadsheet takes it for a number."""
    return "k" + code(f"{name}\n{' '.join(text.split())}", 14)


def row_keys(rows: Rows) -> list[str]:
    if "row_key" in rows:
        return rows["row_key"].tolist()
    return list(map(row_key, rows["id"].tolist(), rows["text"].tolist()))


def label_key(labels: Iterable[Any] | None) -> str:
    keys = None if labels is None else sorted(class_key(str(label)) for label in labels)
    return code(repr(keys), 4)


def fingerprints(rows: Rows) -> list[str]:
    """Each row's key, and that of the labels which it has in its own file."""
    if "fingerprint" in rows:
        return rows["fingerprint"].tolist()
    of_labels = cache(label_key)
    labels = (None if names is None else tuple(names) for names in rows["labels"].tolist())
    return [f"{key}-{of_labels(own)}" for key, own in zip(row_keys(rows), labels, strict=True)]
