"""The files of a finished study."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB

from pipelinelib import score_formulas
from pipelinelib.corpus.stored import load_half
from tests.samples import papers, read_table, write_table
from tests.studies import TINY


def half(study, name, which):
    folder = study.results / "collections" / name
    return load_half(folder / "documents.parquet", folder / "splits.parquet", which)


def test_the_tables_have_the_papers_rows(finished):
    sizes = [len(read_table(finished.results / f"tables/table{n}.csv")) for n in (1, 3, 4, 5, 6, 7)]
    assert sizes == [16, 7, 7, 2, 8, 28]
    scores = pd.read_parquet(finished.results / "scores.parquet")
    assert list(scores.columns) == ["collection", "method", "fold", "micro_f1", "macro_f1"]
    mean = 100 * scores.query("collection == 'plain' and method == 'IG'").macro_f1.mean()
    assert f"| {mean:.2f} ± " in next(
        x for x in (finished.results / "tables/table4.md").open() if x.startswith("| IG")
    )
    assert set(scores.query("collection == 'linked'").method) >= {
        "svm",
        "svm+citations+authors",
        "credence",
        "gp_links",
        "gp_links:control",
    }
    assert "gp_links" not in set(scores.query("collection == 'plain'").method)


def test_a_champions_text_scores_its_recorded_fitness(finished):
    function, evolution = (
        json.loads((finished.results / "functions/linked.json").read_text()),
        half(finished, "linked", "evolution"),
    )
    scores = [
        score_formulas([function["formula"]], *evolution.training(k), *evolution.test(k)).micro_f1[
            0
        ]
        for k in range(3)
    ]
    assert np.mean(scores) == function["fitness"]


def test_the_baseline_is_multinomial_nb(finished):
    validation, expected = half(finished, "linked", "validation"), []
    for fold in range(3):
        (X, y), (X_test, truth) = validation.training(fold), validation.test(fold)
        known = np.flatnonzero(X.sum(axis=0))
        expected.append(
            f1_score(
                truth,
                MultinomialNB().fit(X[:, known], y).predict(X_test[:, known]),
                average="macro",
            )
        )
    scores = pd.read_parquet(finished.results / "tables/scores.parquet")
    assert list(
        scores.query("collection == 'linked' and method == 'nb'").macro_f1
    ) == pytest.approx(expected)


def test_provenance(finished):
    provenance = json.loads((finished.results / "provenance.json").read_text())
    assert provenance["configuration"]["evolution"]["generations"] == 3
    assert set(provenance["inputs"]) == {"linked.csv", "plain"}
    assert provenance["versions"]["numpy"] == np.__version__ and "evolve" in provenance["code"]


def test_the_validation_half_cannot_reach_a_champion(study, finished):
    validation = set(half(study, "linked", "validation").ids.to_pylist())
    rows = read_table(study.folder / "linked.csv")
    for row, other in zip(rows, papers(9, 120), strict=True):
        row["text"] = f"aaa {other['text']}" if row["id"] in validation else row["text"]
    write_table(study.folder / "linked.csv", rows)
    assert "evolve linked" in study.run("results/functions/linked.json")
    assert study.hashes("functions") == finished.hashes("functions")


def test_shuffled_test_labels_leave_the_graph_factors_alone(study):
    folder, target = study.results / "collections/linked", "results/factors/linked.parquet"
    before, splits = (
        pd.read_parquet(study.folder / target),
        pd.read_parquet(folder / "splits.parquet"),
    )
    tested = (splits["half"] == "validation") & (splits["fold"] == 0)
    splits.loc[tested, "class"] = np.random.default_rng(0).permutation(splits["class"][tested])
    splits.to_parquet(folder / "splits.parquet")
    inputs = ["--documents", folder / "documents.parquet", "--splits", folder / "splits.parquet"]
    command = [sys.executable, "scripts/factors.py", *inputs, "--output", target]
    subprocess.run(command, cwd=study.folder, check=True)
    after = pd.read_parquet(study.folder / target)
    pd.testing.assert_frame_equal(*(factors.query("fold == 0") for factors in (before, after)))
    assert not before.equals(after)


def test_a_plainer_cpu_and_a_results_folder_with_braces(study, finished):
    study.configure(results="my {results}")
    study.results = study.folder / "my {results}"
    shutil.copytree(finished.results / "collections", study.results / "collections")
    plain = {"NUMBA_CPU_NAME": "generic", "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__)}
    study.run("tables", env=plain)
    assert study.hashes("functions", "tables").items() <= finished.hashes().items()
    assert len(study.hashes("functions", "tables")) == 2 + 7 * 3 + 2


@pytest.mark.system
def test_options_together(study):
    (study.folder / "mine.py").write_text("from sklearn.naive_bayes import ComplementNB as Mine\n")
    twin = {"name": "twin", "path": "plain", "language": "english"}
    study.configure(
        collections=[TINY["collections"][1], twin],
        evolution={"fitness": "macro_f1", "terminals": ["Relief"]},
        baselines=["rocchio", "mine.Mine", {"estimator": "knn", "params": {"n_neighbors": 5}}],
        measures={"beta": 2},
        transfer=True,
    )
    study.run("scores", "--cores", "4")
    compared = (
        pd.read_csv(study.results / "comparisons.csv")
        .query("collection == 'plain'")
        .set_index("method")
    )
    assert compared.loc[["gp:twin", "gp_others"], "verdict"].isna().all()
    assert compared.loc[["gp:plain", "rocchio", "Mine"], "verdict"].notna().all()
    table = (study.results / "tables/table3.md").read_text()
    assert "† Not an independent test" in table and "two classes, as in plain, twin" in table
    assert "| F2 |" in (study.results / "tables/measures.md").read_text()
    assert len(read_table(study.results / "tables/table7.csv")) == 29
    assert json.loads((study.results / "functions/shared/all.json").read_text())["evolved_on"] == [
        "plain",
        "twin",
    ]
    study.edit("mine.py", "ComplementNB", "BernoulliNB")
    assert {job for job in study.planned("scores") if "baseline" in job} == {
        "baseline plain Mine",
        "baseline twin Mine",
    }


def test_lint_is_clean(study):
    done = study.attempt("--lint")
    assert done.returncode == 0, done.stdout
