"""Metric tables and graph factors as Parquet files, a row group per fold."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipelinelib.corpus.stored import Half
from pipelinelib.credibility.features import FEATURE_METRICS
from pipelinelib.credibility.names import CELL_TERMINALS, LINK_TERMINALS, TERM_TERMINALS
from pipelinelib.credibility.table import MetricTable
from pipelinelib.files import arrow, parquet

Paths = Mapping[str, Path]


def write_tables(tables: Iterable[MetricTable], terms: Path, profiles: Path, cells: Path) -> None:
    with (
        closing(parquet.GroupWriter(terms)) as of_terms,
        closing(parquet.GroupWriter(profiles)) as of_profiles,
        closing(parquet.GroupWriter(cells)) as of_cells,
    ):
        for fold, table in enumerate(tables):
            known = np.flatnonzero(table.profile_of_term >= 0).astype(np.int32)
            of_terms.append(fold, {"term": known, "profile": table.profile_of_term[known]})
            numbers = np.arange(table.cell_profile[-1] + 1, dtype=np.int32)
            of_profiles.append(fold, {"profile": numbers, **table.of_profiles})
            keys = {
                "profile": table.cell_profile.astype(np.int32),
                "class": table.classes[table.cell_class].astype(np.int32),
            }
            of_cells.append(fold, {**keys, "F": table.F, **table.of_cells})


def read_columns(path: Path, names: list[str], fold: int | None) -> dict[str, NDArray]:
    table = parquet.read(path, names, fold)
    return {name: arrow.to_numpy(table[name]) for name in names}


def read_table(
    paths: Paths, fold: int, names: Iterable[str], training_labels: NDArray, width: int
) -> MetricTable:
    """One fold's table with the terminals among `names`, for counts with `width` columns."""
    terms = read_columns(paths["terms"], ["term", "profile"], fold)
    profile_of_term = np.full(width, -1, np.int32)
    profile_of_term[terms["term"]] = terms["profile"]
    wanted = [name for name in names if name in CELL_TERMINALS]
    cells = read_columns(paths["cells"], ["profile", "class", "F", *wanted], fold)
    classes, sizes = np.unique(training_labels, return_counts=True)
    position = np.zeros(classes[-1] + 1, np.intp)
    position[classes] = np.arange(len(classes))
    return MetricTable(
        classes,
        sizes.astype(float),
        profile_of_term,
        cells.pop("profile").astype(np.intp),
        position[cells.pop("class")],
        cells.pop("F"),
        cells,
        read_columns(paths["profiles"], [name for name in names if name in TERM_TERMINALS], fold),
    )


def write_features(folds: Iterable[dict[str, NDArray]], path: Path) -> None:
    """Terms that score 0 on all four are left out."""
    with closing(parquet.GroupWriter(path)) as writer:
        for fold, columns in enumerate(folds):
            terms = np.flatnonzero(np.any(list(columns.values()), axis=0)).astype(np.int32)
            writer.append(fold, {"term": terms} | {name: v[terms] for name, v in columns.items()})


def read_features(paths: Paths, fold: int, names: Iterable[str], width: int) -> dict[str, NDArray]:
    columns = {name: np.zeros(width, np.float32) for name in names if name in FEATURE_METRICS}
    if columns:
        stored = read_columns(paths["features"], ["term", *columns], fold)
        for name, values in columns.items():
            values[stored["term"]] = stored[name]
    return columns


def read_factor(path: Path, fold: int, factor: str, shape: tuple[int, int]) -> NDArray:
    """ln of one factor for a fold's documents and the half's classes."""
    stored = read_columns(path, ["document", "class", factor], fold)
    values = np.zeros(shape)
    values[stored["document"], stored["class"]] = stored[factor]
    return values


def write_link_terminals(half: Half, folds: Iterable[dict[str, NDArray]], path: Path) -> None:
    """A row for each tested document and each class. A terminal is (documents, classes)."""
    classes = np.arange(len(half.classes))
    with closing(parquet.GroupWriter(path)) as writer:
        for fold, terminals in enumerate(folds):
            documents = np.flatnonzero(half.fold == fold)
            keys = {
                "id": half.ids.take(arrow.to_arrow(documents.repeat(len(classes)))),
                "class": np.tile(classes, len(documents)),
                "is_true": (half.y[documents, None] == classes).ravel().astype(np.int8),
            }
            writer.append(fold, keys | {name: values.ravel() for name, values in terminals.items()})


def read_link_terminals(path: Path, fold: int | None = None) -> tuple[dict[str, NDArray], NDArray]:
    """Of one fold or of all: each terminal as (documents, classes), and the true classes."""
    columns = read_columns(path, ["class", "is_true", *LINK_TERMINALS], fold)
    classes = columns.pop("class").max() + 1
    terminals = {name: values.reshape(-1, classes) for name, values in columns.items()}
    return terminals, terminals.pop("is_true").argmax(axis=1)
