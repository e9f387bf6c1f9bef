"""Evaluators for the folds of a stored half."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.corpus.stored import Half, load_half
from pipelinelib.credibility.counts import count
from pipelinelib.credibility.own_metrics import OwnMetrics, own_terminals
from pipelinelib.credibility.store import Paths, read_factor, read_features, read_table
from pipelinelib.formula.tree import Tree, terminals_of
from pipelinelib.methods import factor_sets, with_factors
from pipelinelib.stats.measures import log_odds
from pipelinelib.stats.predictions import FoldPredictions


@dataclass(frozen=True)
class StoredFolds:
    paths: Paths
    half: Half
    scale: float
    unseen_terms: str
    own: OwnMetrics

    @classmethod
    def open(
        cls,
        half: str,
        documents: Path,
        splits: Path,
        metrics: Sequence[Path],
        features: Path | None,
        factors: Path | None,
        own: OwnMetrics,
        scale: float,
        unseen_terms: str,
    ) -> "StoredFolds":
        """`metrics` are the half's files of terms, profiles and cells."""
        paths = dict(zip(("terms", "profiles", "cells"), metrics, strict=True))
        optional = {"features": features, "factors": factors}
        paths |= {role: path for role, path in optional.items() if path}
        return cls(paths, load_half(documents, splits, half), scale, unseen_terms, own)

    def evaluator(self, fold: int, names: Iterable[str]) -> Evaluator:
        half = self.half
        width = half.X.shape[1]
        table = read_table(self.paths, fold, names, half.y[half.fold != fold], width)
        if wanted := {name: self.own[name] for name in names if name in self.own}:
            X, y = half.training(fold)
            counts = count(X, np.searchsorted(table.classes, y))
            table = replace(table, of_cells=table.of_cells | own_terminals(wanted, counts))
        features = read_features(self.paths, fold, names, width)
        return Evaluator(table, features, *half.test(fold), self.scale, self.unseen_terms)

    def predictions(self, formulas: dict[str, Tree], factors: Sequence[str]) -> FoldPredictions:
        """Each formula alone, and with every combination of the graph factors."""
        trees, found = list(formulas.values()), FoldPredictions(self.half)
        for fold in range(self.half.folds):
            evaluator = self.evaluator(fold, terminals_of(trees))
            classes, shape = evaluator.table.classes, (len(evaluator.truth), len(self.half.classes))
            offsets = {
                factor: read_factor(self.paths["factors"], fold, factor, shape)[:, classes]
                for factor in factors
            }
            for method, joint in zip(formulas, evaluator.log_joint(trees), strict=True):
                for used in factor_sets(factors):
                    scores = sum((offsets[factor] for factor in used), joint)
                    name = with_factors(method, used)
                    found.add(name, fold, classes, scores.argmax(axis=1), log_odds(scores))
        return found
