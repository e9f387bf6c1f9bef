"""Searches, seeds, the user's metrics and fixed test sets, in the real Snakemake."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from tests.samples import papers, read_table, tagged, write_table
from tests.studies import ROOT, TINY, Checkout, kinds

pytestmark = pytest.mark.system
SUMMARIES = {"score", "compare", "tables", "provenance", "gather", "experiments"}
METRIC = "import numpy as np\ndef rf(c):\n    return np.log2(2 + c.D / np.maximum(1, c.Dt - c.D))\n"


def own_work(jobs):
    return {job for job in jobs if job.split()[0] not in SUMMARIES}


def test_the_ready_study_and_what_changes_to_it_rerun(tmp_path):
    study = Checkout.fresh(tmp_path / "study")
    ready = yaml.safe_load((ROOT / "studies/experiments.yaml").read_text())
    (study.folder / "mine.py").write_text(METRIC)
    study.configure(**ready)
    study.configure(
        results="results", collections=TINY["collections"][:1], terminals={"Mine": "mine.rf"}
    )
    study.configure(evolution=TINY["evolution"])
    ran = study.run("tables")
    assert [job for job in ran if job.startswith("read")] == ["read linked"]
    assert len([job for job in ran if job.startswith("metrics")]) == 3
    assert "classify" not in kinds(ran) and study.planned("tables") == set()

    table = pd.read_csv(study.results / "seeds/searches.csv").set_index("Method")
    assert set(table.index) == {"gp", "RF", "Mine", *ready["searches"]}
    seeds = [pd.read_parquet(study.results / f"seed-{n}/tables/scores.parquet") for n in range(3)]
    means = pd.concat(seeds).groupby("method").micro_f1.mean()
    assert table.loc["no_max", "Micro-F1 mean"] == pytest.approx(100 * means["no_max"])
    assert means["RF"] == means["Mine"] and not seeds[0].equals(seeds[1])
    assert all(
        f">{name}<" in (study.results / "seeds/searches.svg").read_text()
        for name in ready["searches"]
    )
    assert len(read_table(study.results / "seeds/compared.csv")) == 3 * 2
    for file in [*study.results.glob("seed*/*.md"), *study.results.glob("seed-0/tables/*.md")]:
        assert "definitions: textbook" in file.read_text(), file
    for search, has_max, has_rf in (("no_max", False, False), ("with_rf", True, True)):
        file = study.results / f"seed-1/functions/searches/{search}/linked.json"
        usage = json.loads(file.read_text())["terminal_usage"]
        assert ("MaxIG" in usage, "RF" in usage) == (has_max, has_rf)

    study.configure(searches={"mine": {"only": ["Mine", "IG"], "operators": ["log", "max"]}})
    of_search = {
        f"{step} linked search mine (seed {n})" for step in ("evolve", "apply") for n in range(3)
    }
    assert own_work(study.run("tables")) == of_search
    study.edit("mine.py", "2 +", "3 +")
    of_metric = {f"apply linked terminal Mine (seed {n})" for n in range(3)}
    assert own_work(study.planned("tables")) == of_search | of_metric
    study.edit("mine.py", "3 +", "2 +")
    study.configure(seeds=[0, 1, 2, 7])
    assert all(job.endswith("(seed 7)") for job in own_work(study.planned("tables")))

    study.configure(seeds=[0, 1, 2], results="moved")
    study.results = study.results.rename(study.folder / "moved")
    assert study.planned("tables") == set()


def test_a_seed_and_a_search_give_what_a_study_of_their_own_would(study, finished):
    study.configure(seed=5, searches={"usual": TINY["evolution"]}, evolution={"population": 4})
    command = [sys.executable, "-c", "from pipelinelib.cli.main import main; main()", "replicate"]
    options = ["--seeds", "0", "1", "--target", "scores", "--configfile", "study.yaml", "-c2"]
    subprocess.run([*command, *options], cwd=study.folder, check=True, capture_output=True)
    ours = study.hashes()
    theirs = finished.hashes()
    assert ours["seed-0/functions/searches/usual/plain.json"] == theirs["functions/plain.json"]
    for file in ("folds/linked/classifier.credence.parquet", "collections/plain/documents.parquet"):
        assert ours[f"seed-0/{file}"] == theirs[file]
    assert "credence" in (study.results / "seeds/means.md").read_text()
    assert "tables/table3.md" not in ours  # it was of other settings
    study.run()
    assert "Means over" not in (study.results / "report.html").read_text()
    study.configure(seeds=[0, 1])
    assert kinds(study.run()) == {"report"}
    assert "Means over 2 seeds" in (study.results / "report.html").read_text()


def test_a_fixed_test_set(tmp_path):
    study = Checkout.fresh(tmp_path / "study")
    training = papers(3, 90)
    test = [row | {"id": f"t{row['id']}"} for row in papers(4, 50)] + training[:3]
    write_table(study.folder / "train.csv", training)
    write_table(study.folder / "test.csv", test)
    for seed, name in enumerate(("tags.csv", "test_tags.csv")):
        rows = [{"text": text, "label": own} for text, own in zip(*tagged(seed, 120), strict=True)]
        write_table(study.folder / name, rows)
    links = {"authors": "authors", "references": "references"}
    fixed = {"name": "fixed", "path": "train.csv", "test": "test.csv", **links}
    tags = {"name": "tags", "path": "tags.csv", "test": "test_tags.csv", "multi_label": True}
    study.configure(collections=[fixed, tags])
    study.run()

    scores = pd.read_parquet(study.results / "scores.parquet").query("collection == 'fixed'")
    assert set(scores.fold) == {0} and scores.method.is_unique
    words = CountVectorizer().fit(row["text"] for row in training)
    X, X_test = (words.transform(row["text"] for row in rows) for rows in (training, test))
    bayes = MultinomialNB().fit(X, [row["label"] for row in training])
    expected = bayes.score(X_test, [row["label"] for row in test])
    assert scores.set_index("method").micro_f1["nb"] == pytest.approx(expected)
    for file in ("comparisons.csv", "multi_label/comparisons.csv"):
        compared = pd.read_csv(study.results / file)
        assert compared.p_holm.notna().all() and set(compared.test) <= {"McNemar", "jackknife"}
    for file in ("tables/table3.md", "report.html", "collections/fixed/account.txt"):
        assert "53 test documents of fixed, 3 also occur" in (study.results / file).read_text()
    assert len(read_table(study.results / "suspects/fixed.csv")) == 90

    # Other labels for all the test documents, and other text for half of them.
    before = study.hashes("functions", "models")
    shutil.copytree(study.results / "folds", tmp_path / "folds")
    labels = np.random.default_rng(0).permutation([row["label"] for row in test])
    for number, (row, label) in enumerate(zip(test[:50], labels, strict=False)):
        row |= {"label": label, "text": row["text"] if number < 25 else f"aaa {test[0]['text']}"}
    write_table(study.folder / "test.csv", test)
    assert not kinds(study.run("scores")) & {"read", "train", "suspects"}
    assert study.hashes("functions", "models") == before
    for file in (tmp_path / "folds/fixed").iterdir():
        then, now = (
            pd.read_parquet(path).groupby("method").head(25).predicted
            for path in (file, study.results / "folds/fixed" / file.name)
        )
        assert then.equals(now), file.name


def test_a_faulty_metric_stops_the_run_with_its_cause(study):
    study.configure(terminals={"RF": "mine.rf"})
    assert "terminals.RF: there is no module 'mine'" in study.attempt("tables").stdout
    (study.folder / "mine.py").write_text("def rf(c):\n    return -c.D\n")
    said = study.attempt("tables").stdout
    assert "terminals.RF: mine.rf gives -1 where" in said and "Traceback" not in said


def test_evolved_links_and_svms_see_no_validation_document(tmp_path):
    study = Checkout.fresh(tmp_path / "study")
    (study.folder / "mine.py").write_text(METRIC)
    linked, plain = TINY["collections"]
    searches = {
        "gp_svm": {"classifier": "svm", "terminals": ["RF", "Relief"]},
        "paper_factors": {"classifier": "links", "only": ["Content", "Citations", "Authors"]},
    }
    study.configure(collections=[linked | {"venue": "year"}, plain], transfer=True)
    study.configure(searches=searches, terminals={"RF": "mine.rf"})
    assert not [job for job in study.planned("tables") if "search" in job]
    study.run()
    controls = pd.read_csv(study.results / "tables/controls.csv")
    assert set(controls.query("Collection == 'plain'").Search) == {"gp_svm", "gp_svm:others"}
    assert set(controls.query("Search == 'gp_links'").Against) == {
        "gp_links:control",
        "gp:linked+citations+authors",
        "svm+citations+authors",
    }
    assert "Content and Venue" in (study.results / "tables/factor_errors.md").read_text()
    for number in range(1, 8):
        table = (study.results / f"tables/table{number}.md").read_text()
        assert not any(name in table for name in ("gp_links", *searches))
    shared = study.results / "functions/shared/gp_svm/without.linked.json"
    assert json.loads(shared.read_text())["evolved_on"] == ["plain"]

    before = study.hashes("functions")
    splits = pd.read_parquet(study.results / "collections/linked/splits.parquet")
    validation = set(splits.query("half == 'validation'").id)
    rows = read_table(study.folder / "linked.csv")
    for row, other in zip(rows, papers(9, 120), strict=True):
        if row["id"] in validation:
            row |= {"text": f"aaa {other['text']}", "authors": other["authors"], "year": 1990}
    write_table(study.folder / "linked.csv", rows)
    assert "evolve linked search gp_links" in study.run("scores")
    assert study.hashes("functions") == before
