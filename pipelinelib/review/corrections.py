"""A person's corrections, applied to the documents in memory. Their own file is never changed.

Corrected rows of `Documents` gain the columns `checked`; `picked`, if `next` chose the row; and
`overruled`, which has the earlier labels where a correction took the suggestion.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pipelinelib.corpus.batches import as_rows, objects
from pipelinelib.corpus.documents import as_table
from pipelinelib.corpus.fingerprints import fingerprints, label_key, row_keys
from pipelinelib.corpus.labels import (
    SEMICOLON,
    all_labels,
    class_key,
    class_sizes_sentence,
    parts_of,
    resembled,
    sole_labels,
)
from pipelinelib.errors import InputError, counted
from pipelinelib.files.cells import FLAGS
from pipelinelib.files.record import Record, as_columns
from pipelinelib.review.sheets import Correction

ANY_SEPARATOR = re.compile("[;,|]")
REMARKS = {
    *FLAGS,
    "ok",
    "okay",
    "correct",
    "right",
    "wrong",
    "keep",
    "same",
    "skip",
    "delete",
    "?",
    "-",
}


def with_new_rows(
    rows: pd.DataFrame, corrections: Sequence[Correction], source: str | None
) -> pd.DataFrame:
    """With an unlabelled row for each document that `next` took from a file other than `source`."""
    rows = rows.assign(row_key=row_keys(rows))
    present = set(rows["row_key"])
    own_places = (f"{source},", f"{source}/") if source else ()
    new = {
        one.row_key: Record(one.origin or one.place, one.row_key, None, one.text)
        for one in corrections
        if one.is_from_next and one.row_key not in present and not one.origin.startswith(own_places)
    }
    if not new:
        return rows
    for record in new.values():
        if not record.text:
            raise InputError(f"{record.place}: the corrections have no `text` for this document.")
    added = as_table([as_rows(list(as_columns(new.values())), 1)])
    added = added.assign(has_id=False, row_key=list(new))
    for name in rows.columns.difference(added.columns):  # links, cells or vectors
        added[name] = objects([None if name in ("cells", "vector") else ()] * len(added))
    return pd.concat([rows, added], ignore_index=True)


def corrected(
    rows: pd.DataFrame, corrections: Sequence[Correction], multi_label: bool, is_open: bool = True
) -> tuple[pd.DataFrame, list[str]]:
    """The rows with their new labels, and notes. Of two corrections to a row, the later counts.

    Unless the set of classes `is_open`, a correction may not bring a new one.
    """
    earlier = [None if names is None else tuple(names) for names in rows["labels"].tolist()]
    classes = Classes(set(all_labels(earlier)), multi_label, is_open)
    finder = RowFinder(rows)
    labels = list(earlier)
    suggestions: dict[int, list[set[str]]] = {}
    picked = np.zeros(len(rows), bool)
    last: dict[int, Correction] = {}
    for one in corrections:
        row = finder.row_of(one)
        labels[row] = classes.named_by(one)
        last[row] = one
        picked[row] |= one.is_from_next and earlier[row] is None
        if one.suggested is not None:
            suggestions.setdefault(row, []).append(
                set(map(class_key, classes.split(one.suggested)))
            )

    overruled: list[Any] = [None] * len(rows)
    changed = 0
    for row, one in last.items():
        was = label_key(earlier[row])
        if was == label_key(labels[row]):
            continue
        if one.label_key not in ("", was):
            raise InputError(
                f"{one.place}: the label of {finder.places[row]} has changed since this sheet was "
                "made. Make the two agree, or empty this `corrected`."
            )
        changed += earlier[row] is not None
        if {class_key(str(name)) for name in labels[row] or ()} in suggestions.get(row, []):
            overruled[row] = earlier[row]

    rows = rows.assign(
        fingerprint=fingerprints(rows), checked=np.isin(np.arange(len(rows)), list(last))
    )
    rows = rows.assign(picked=picked, overruled=objects(overruled), labels=objects(labels))
    rows["label"] = pd.Series(sole_labels(labels), rows.index, object)
    new = sum(earlier[row] is None for row in last)
    notes = [
        f"Applied {counted(len(last), 'correction')}: {changed:,} changed, "
        f"{len(last) - changed - new:,} confirmed, and {new:,} newly labelled.",
        *(f"The corrections bring a new class, {name!r}." for name in classes.new),
        class_sizes_sentence(Counter(map(str, all_labels(labels)))),
    ]
    return rows, notes


class RowFinder:
    def __init__(self, rows: pd.DataFrame) -> None:
        self.places = rows["place"].tolist()
        self._by_key = {key: row for row, key in enumerate(row_keys(rows))}
        self._by_id = {name: row for row, name in enumerate(rows["id"].tolist())}
        self._has_id = rows["has_id"].tolist()

    def row_of(self, one: Correction) -> int:
        if one.row_key in self._by_key:
            return self._by_key[one.row_key]
        row = self._by_id.get(one.id)
        if not one.fingerprint:
            if row is not None and self._has_id[row]:
                return row
            raise InputError(
                f"{one.place}: there is no `fingerprint`, nor an id of the documents' own, to tell "
                "which document is meant. Keep that column as `suspects` or `next` wrote it."
            )
        elsewhere = (
            " In a study, `next` must have read the collection's own file." * one.is_from_next
        )
        raise InputError(
            f"{one.place}: the document {one.id!r}, from {one.origin or 'its file'}, has changed, "
            "moved or gone since this sheet was made, so nothing was corrected. Read the same file "
            "with the same `text` and `id`, give every round's sheet, or empty this `corrected`."
            + elsewhere
        )


class Classes:
    """The classes that corrections name, under the spellings that the documents have."""

    def __init__(self, present: Collection[Any], multi_label: bool, is_open: bool) -> None:
        self._by_key = {class_key(str(name)): name for name in present}
        self._multi_label = multi_label
        self._is_open = is_open and all(isinstance(name, str) for name in present)
        self.new: list[str] = []

    def split(self, typed: Iterable[str]) -> list[str]:
        """A semicolon always lists, and another separator does if all the parts are classes."""
        names = []
        for cell in typed:
            parts = parts_of(cell, ANY_SEPARATOR)
            if class_key(cell) in self._by_key:
                parts = [cell]
            elif not all(class_key(part) in self._by_key for part in parts):
                parts = parts_of(cell, SEMICOLON)
            names += parts
        return names

    def named_by(self, one: Correction) -> tuple[Any, ...]:
        names = tuple(
            dict.fromkeys(self._class(name, one.place) for name in self.split(one.labels))
        )
        if len(names) != 1 and not self._multi_label:
            raise InputError(
                f"{one.place}: `corrected` has {counted(len(names), 'label')}, and a document "
                "needs exactly one, unless you set `multi_label: true`."
            )
        return names

    def _class(self, name: str, place: str) -> Any:
        key = class_key(name)
        if key in self._by_key:
            return self._by_key[key]
        meant = resembled(name, map(str, self._by_key.values()))
        if meant or key in REMARKS or not self._is_open:
            hint = f"Did you mean {meant!r}?" if meant else "To confirm a label, write that label."
            raise InputError(f"{place}: `corrected` has {name!r}, which is no class. {hint}")
        self.new.append(name)
        return self._by_key.setdefault(key, name)
