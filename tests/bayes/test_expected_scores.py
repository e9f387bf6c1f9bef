"""Scores on the authors' data that were computed independently."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from pipelinelib import CredibilityNB, score_formulas
from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.splits import set_aside

MEASURES = ["micro_f1", "macro_f1"]


def test_reuters(data):
    documents = read_collection(data / "collections/authors/reuters.tar.gz", Reading()).documents
    folds = pd.read_csv(data / "expected/reuters_folds.csv", dtype={"id": str}, index_col="id")
    fold, X, y = folds["fold"][documents.rows["id"]].to_numpy(), documents.X, documents.labels
    expected = pd.read_csv(data / "expected/reuters_scores.csv", dtype={"formula": str})
    assert len(expected) == 68
    for options, rows in expected.groupby(["definitions", "unseen_terms"]):
        found = [
            score_formulas(
                rows.formula, X[fold != k], y[fold != k], X[fold == k], y[fold == k], *options
            )[MEASURES]
            for k in np.unique(fold)
        ]
        np.testing.assert_allclose(100 * np.mean(found, axis=0), rows[MEASURES], atol=0.05)


def test_acm_with_and_without_the_graph_factors(data):
    files = (
        data / "collections/authors" / name
        for name in ("acm.tar.gz", "citation.txt", "authorship.txt")
    )
    documents = read_collection(next(files), Reading(min_references=4), *files).documents
    reasons, _ = set_aside(documents.labels, documents.rows["terms_key"].to_numpy(), "keep", 20, 10)
    documents = documents.where(reasons == "")
    assert (len(documents.rows), len(set(documents.labels))) == (5981, 8)
    fold = documents.rows["id"].astype(int).to_numpy() % 10
    columns = {
        "citations": ["id", "references", "cited_by"],
        "authors": ["authors", "author_count"],
    }
    for row in pd.read_csv(data / "expected/acm_scores.csv").itertuples():
        formula, *factors = row.method.split("+")
        used, found = [name for factor in factors for name in columns[factor]], []
        for k in range(10):
            train, test = documents.where(fold != k), documents.where(fold == k)
            model = CredibilityNB(
                "0.1" if formula == "nb" else formula, "authors", unseen_terms="count"
            )
            model.fit(train.X, train.labels, links=train.rows[used] if used else None)
            predicted = model.predict(test.X, test.rows[used] if used else None)
            found.append(
                [f1_score(test.labels, predicted, average=kind) for kind in ("micro", "macro")]
            )
        assert 100 * np.mean(found, axis=0) == pytest.approx([row.micro_f1, row.macro_f1], abs=0.05)
