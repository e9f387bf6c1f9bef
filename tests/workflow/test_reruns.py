"""What reruns after each kind of change, and that the results are those of a run from nothing."""

import fnmatch
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from tests.samples import papers, read_table, write_table
from tests.studies import ROOT, TINY, Checkout, kinds

SUMMARIES = {"score", "measures", "compare", "tables", "survey", "controls", "report", "provenance"}
FROM_EVOLUTION = {"evolve", "link_terminals", "apply"} | SUMMARIES


def own_steps(name):
    steps = ("read", "split", "metrics", "evolve", "train", "predict", "suspects")
    return {f"{step} {name}" for step in steps} | {
        f"classify {name} {m}" for m in ("svm", "svm_ngrams", "credence")
    }


def pairs(*names):
    return {f"apply {target} champion {source}" for target, source in names}


def without_summaries(jobs):
    assert kinds(jobs) >= SUMMARIES
    return {job for job in jobs if job.split()[0] not in SUMMARIES}


def test_nothing_changed(study):
    assert "Nothing to be done" in study.attempt().stdout


def test_results_copied_into_a_fresh_checkout(finished, tmp_path):
    other = Checkout.fresh(tmp_path / "other", keep_times=False)
    shutil.copytree(finished.results, other.results, copy_function=shutil.copy)
    for age, file in enumerate(sorted(other.results.rglob("*"))):  # times in no useful order
        os.utime(file, (1e9 + age * 7919 % 1000,) * 2)
    before = other.files()
    assert other.planned() == set()
    other.configure(metrics={"definitions": "authors"})
    assert kinds(other.planned()) == {"metrics"} | FROM_EVOLUTION
    assert other.files() == before


def test_confidence(study):
    study.configure(statistics={"confidence": 0.5})
    assert study.planned("tables") == {"compare formulas", "tables all", "provenance all"}
    (study.results / "figures/mine.svg").write_text("mine")
    (study.results / "tables/methods.md").write_text("edited")
    said = study.attempt("tables").stdout
    left = {file.name for file in study.results.rglob("*")}
    assert left >= {"scores.parquet", "mine.svg", "methods.md"}
    assert not left & {"report.html", "plain.classes.svg", "methods.tex"}
    assert "Deleted as outdated: results/comparisons.csv" in said
    assert study.run() == {"compare all", "survey all", "controls all", "report all"}
    assert (study.results / "figures/mine.svg").exists()
    assert "at 50%" in (study.results / "tables/table3.md").read_text()


def test_generations_and_a_change_that_is_taken_back(study):
    study.configure(evolution={"generations": 4})
    assert kinds(study.planned()) == FROM_EVOLUTION
    study.configure(evolution={"generations": 3})
    assert study.planned() == set()


def test_swapped_values(study):
    study.configure(evolution={"crossover": 0.05, "mutation": 0.8})
    assert kinds(study.planned()) == FROM_EVOLUTION


def test_a_collection_is_removed(study):
    study.configure(collections=TINY["collections"][1:])
    assert kinds(study.run()) == SUMMARIES - {"controls"}
    summaries = [
        *study.results.glob("tables/*.md"),
        study.results / "comparisons.csv",
        study.results / "report.html",
    ]
    assert not [file for file in summaries if "linked" in file.read_text()]
    assert not [*study.results.glob("tables/table[16].*"), *study.results.glob("figures/linked*")]
    assert not [*study.results.glob("tables/controls.*")]


def test_a_file_inside_a_folder_is_replaced_by_an_older_one_of_the_same_size(study):
    file = next((study.folder / "plain/art").iterdir())
    study.planned()  # so that its hash is remembered
    file.write_text(file.read_text().replace("w", "v"))
    os.utime(file, (1e9, 1e9))
    crossed = pairs(("plain", "plain"), ("plain", "linked"), ("linked", "plain"))
    assert without_summaries(study.planned()) == own_steps("plain") | crossed


def test_the_code_of_a_metric(study):
    study.edit(
        "pipelinelib/credibility/definitions.py",
        '"AM": lambda c: c.F / c.Ft',
        '"AM": lambda c: c.D / c.Ft',
    )
    assert kinds(study.planned()) == {"metrics", "compile"} | FROM_EVOLUTION


def test_the_code_of_a_compiled_helper(study):
    before = study.hashes("functions")
    study.edit("pipelinelib/bayes/kernels.py", "log1p(value * gain)", "log1p(value * gain * 0.0)")
    assert kinds(study.planned()) == {"compile"} | FROM_EVOLUTION
    study.run("results/functions/plain.json")
    assert study.hashes("functions") != before


def test_the_code_of_the_report(study):
    study.edit("pipelinelib/report/base.html", "<h1>", "<h1>Another ")
    assert kinds(study.planned()) == {"report", "provenance"}


def test_a_deleted_result_comes_back(study):
    (study.results / "functions/plain.json").unlink()
    assert "evolve plain" in study.planned("tables")


@pytest.mark.system
def test_a_sequence_of_changes_ends_as_a_run_from_nothing(study, tmp_path):
    write_table(study.folder / "extra.csv", papers(3, 40))
    write_table(study.folder / "new.csv", [{"text": "c1w1 c1w2"}, {"text": "c0w1 c0w2"}])
    linked, plain = TINY["collections"]
    collections = [
        linked,
        plain | {"unlabelled": "new.csv"},
        {"name": "extra", "path": "extra.csv"},
    ]
    study.configure(collections=collections)
    crossed = pairs(
        *(
            pair
            for name in ("extra", "linked", "plain")
            for pair in (("extra", name), (name, "extra"))
        )
    )
    assert without_summaries(study.planned()) == own_steps("extra") | crossed | {"predict plain"}
    study.run("tables")
    study.configure(formulas={"mine": "IG * AM"})
    assert {job for job in study.run() if "apply" in job or "evolve" in job} == {
        f"apply {name} formula mine" for name in ("extra", "linked", "plain")
    }
    tested = pd.read_csv(study.results / "comparisons.csv").query("method == 'mine'")
    assert len(tested) == 3 * 2 * 2 and tested.verdict.notna().all()
    assert [row["label"] for row in read_table(study.results / "predictions/plain.csv")] == [
        "biology",
        "art",
    ]

    # Another folder, core count, hash seed and order of collections.
    scratch = study.copy(tmp_path / "from [nothing] {x} $HOME")
    shutil.rmtree(scratch.results)
    scratch.configure(collections=collections[::-1])
    scratch.run("--cores", "1", env={"PYTHONHASHSEED": "2"})
    assert scratch.hashes() == study.hashes()


def test_a_file_of_stop_words(study):
    (study.folder / "stops.txt").write_text("w1")
    study.configure(collections=[TINY["collections"][1] | {"stop_words": "stops.txt"}])
    target = "results/collections/plain/vocabulary.parquet"
    study.run(target)
    assert "w1" not in set(pd.read_parquet(study.folder / target)["term"])
    (study.folder / "stops.txt").write_text("w2")
    assert study.planned(target) == {"read plain"}


def test_a_reason_names_the_setting_file_or_module(study):
    study.configure(evolution={"population": 13})
    study.edit("pipelinelib/review/suspects.py", "PASSES = 2", "PASSES = 3")
    study.edit("linked.csv", "w1 ", "w2 ")
    reasons = [line for line in study.attempt("-n").stdout.splitlines() if "reason:" in line]
    for cause in ("evolution.population", "pipelinelib/review/suspects.py", "files: linked.csv"):
        assert any(cause in line for line in reasons), cause


def test_a_comment_a_docstring_and_a_library_rerun_only_what_can_differ(study, tmp_path):
    study.edit("pipelinelib/errors.py", "def counted", "# A remark.\ndef counted")
    study.edit("pipelinelib/errors.py", "Bad input or settings.", "Bad input.")
    about = tmp_path / "newer/matplotlib-99.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Name: matplotlib\nVersion: 99\n")
    assert study.planned(env={"PYTHONPATH": str(about.parent)}) == {"report all", "provenance all"}


def test_the_command_of_a_rule(study):
    study.edit("rules/statistics.smk", "--beta {params.beta:q}", "--beta 2")
    assert kinds(study.planned()) == {"measures", "survey", "report"}


def test_one_of_credences_own_estimators_as_a_baseline(study):
    study.configure(baselines=["pipelinelib.CredibilityNB"])
    target = "results/folds/plain/baseline.CredibilityNB.parquet"
    study.run(target)
    study.edit("pipelinelib/estimators/naive_bayes.py", 'FORMULA = "(AM', 'FORMULA = "(IG')
    assert study.planned(target) == {"baseline plain CredibilityNB"}


@pytest.mark.parametrize("source", ["generated", "real"])
def test_the_results_of_the_first_release_are_carried_on_from(request, tmp_path, source):
    study = Checkout.fresh(tmp_path / "old")
    archive = Path(__file__).with_name("results-0.1.0.tar.xz")
    study.configure(collections=TINY["collections"][1:])
    if source == "real":
        archive = request.getfixturevalue("data") / "expected/released-c546fae.tar.gz"
    subprocess.run(["tar", "xf", archive, "--no-same-owner"], cwd=study.folder, check=True)
    if source == "real":
        shutil.move(study.folder / "config.yaml", study.folder / "study.yaml")
        shutil.copy(ROOT / "config.yaml", study.folder)
    for file in study.results.rglob("*"):
        os.utime(file, (1e9, 1e9))
    before = study.hashes()
    (study.results / "tables/table2.md").write_text("my notes")
    study.run("tables")
    after = study.hashes()
    kept = study.results.glob(".receipts/replaced/*/*/*")
    assert "my notes" in [file.read_text(errors="replace") for file in kept if file.is_file()]
    assert after.keys() == before.keys() and study.planned("tables") == set()
    if source == "generated":
        tables = fnmatch.filter(after, "tables/table?.csv")
        assert tables and all(after[name] == before[name] for name in tables)


def test_a_download_is_fetched_again_only_if_it_is_damaged(study):
    sha256 = hashlib.sha256((study.folder / "linked.csv").read_bytes()).hexdigest()
    fetched = {"name": "web", "url": "https://example.org/linked.csv", "sha256": sha256}
    study.configure(collections=[fetched], mirror=".")
    target = f"results/downloads/{sha256}/linked.csv"
    assert kinds(study.run(target)) == {"download"}
    shutil.rmtree(study.results / ".receipts")
    assert study.planned(target) == set()
    (study.folder / target).write_text("cut")
    assert kinds(study.planned(target)) == {"download"}
