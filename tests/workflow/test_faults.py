import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.studies import ROOT, TINY, UNPRIVILEGED, kinds, wait_for

STAGES = ("functions", "tables")


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT], ids=lambda blow: blow.name)
def test_the_same_command_finishes_an_interrupted_run(study, finished, blow):
    shutil.rmtree(study.results / "functions")
    with study.start("tables") as running:
        wait_for(lambda: list(study.results.glob("folds/*/.*.draft")), running)
        os.killpg(running.pid, blow)
        said = running.stdout.read()
    if blow == signal.SIGINT:
        assert "Traceback" not in said and "Failed" not in said and "Interrupted." in said, said
    again = kinds(study.run("tables"))
    assert "apply" in again and not again & {"read", "split", "metrics"}
    assert study.hashes(*STAGES).items() <= finished.hashes(*STAGES).items()
    assert {"functions/linked.json", "tables/table7.csv"} <= study.hashes().keys()
    assert not list(study.results.rglob("*.draft"))


def test_a_failed_write_leaves_no_result(study, finished):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    report = study.results / "report.html"
    report.unlink()
    failed = study.attempt(preexec_fn=small_files)
    assert (
        failed.returncode and "Failed: report: " in failed.stdout and "too large" in failed.stdout
    )
    assert not report.exists()
    assert kinds(study.run()) == {"report"}
    assert study.hashes() == finished.hashes()


def test_a_users_mistake_is_a_sentence(study):
    study.configure(collections=[TINY["collections"][0] | {"text": "txet"}])
    failed = study.attempt("tables")
    assert failed.returncode and "Traceback" not in failed.stdout
    assert "there is no column 'txet'. Did you mean 'text'?" in failed.stdout[-1500:]


def test_a_bad_setting_or_a_missing_file_stops_before_any_job(study):
    failed = study.attempt("--config", "evolution={generatons: 3}")
    assert failed.returncode and "Traceback" not in failed.stdout and "rule " not in failed.stdout
    assert "evolution: unknown key 'generatons'. Did you mean 'generations'?" in failed.stdout
    (study.folder / "linked.csv").unlink()
    assert "Collection linked: cannot read linked.csv" in study.attempt().stdout


def test_a_crash_during_imports_reaches_the_jobs_log(study):
    study.edit("scripts/score.py", "from pathlib", "import not_installed\nfrom pathlib")
    failed = study.attempt("tables")
    assert (
        "No module named 'not_installed'" in (study.results / "logs/score/formulas.log").read_text()
    )
    assert failed.returncode and "(log: results/logs/score/formulas.log)" in failed.stdout


def test_a_result_that_is_cut_in_half_is_made_again_and_kept(study, finished):
    names = ("tables/table3.md", "folds/plain/champion.linked.parquet")
    for file in (study.results / name for name in names):
        file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    cut = (study.results / names[0]).read_bytes()
    done = study.attempt("tables")
    assert study.hashes("tables", "folds") == finished.hashes("tables", "folds")
    (kept,) = study.results.glob(".receipts/replaced/*/tables/table3.md")
    assert kept.read_bytes() == cut and str(kept.relative_to(study.folder)) in done.stdout


@pytest.mark.parametrize("when", ["during the job", "after the run"])
def test_an_input_that_is_edited_during_a_run_and_then_restored(study, when):
    raw = study.folder / "linked.csv"
    target = "results/collections/linked/documents.parquet"
    original = raw.read_text()
    pause = "    Path('waits{0}').touch()\n    while not Path('go{0}').exists():\n        pass\n"
    for number, line in enumerate(("    collected = read", "    collected.save")):
        study.edit("scripts/read.py", line, pause.format(number) + line)
    with study.start(target) as running:
        edited = original.replace("w1 ", "edited ")
        for number, text in enumerate((edited, original if when == "during the job" else edited)):
            wait_for((study.folder / f"waits{number}").exists, running)
            raw.write_text(text)
            (study.folder / f"go{number}").touch()
        running.communicate()
    raw.write_text(original)
    assert running.returncode == 0 and study.planned(target) == {"read linked"}


def test_a_second_run_on_the_same_results_is_refused_from_any_folder(study, tmp_path):
    other = study.copy(tmp_path / "other")
    other.configure(results=str(study.results), seed=1)
    study.edit(
        "scripts/score.py", "    fold_scores(", "    __import__('time').sleep(60)\n    fold_scores("
    )
    with study.start("tables") as running:
        try:
            wait_for(lambda: list(study.results.glob("tables/.*.draft")), running)
            before = study.files()
            refused = other.attempt("tables")
            assert study.planned("tables")  # a dry run may look on
            assert study.files() == before
        finally:
            os.killpg(running.pid, signal.SIGKILL)
    assert refused.returncode and "Another run is writing to" in refused.stdout


@pytest.mark.parametrize(
    "command",
    [["snakemake", "-s", ROOT / "Snakefile"], ["credence", "run"]],
    ids=["snakemake", "credence"],
)
def test_a_working_folder_that_is_read_only(tmp_path, command):
    tmp_path.chmod(0o555)
    program = Path(sys.executable).with_name(command[0])
    done = subprocess.run(
        [*UNPRIVILEGED, program, *command[1:], "--cores", "1"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode and "Traceback" not in done.stderr and "Cannot write to" in done.stderr
