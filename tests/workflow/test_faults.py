import os
import resource
import shutil
import signal
import subprocess
import time

import pytest

from tests.studies import TINY, kinds

STAGES = ("functions", "tables")


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT], ids=lambda blow: blow.name)
def test_the_same_command_finishes_an_interrupted_run(study, finished, blow):
    shutil.rmtree(study.results / "functions")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        study.command("tables"), cwd=study.folder, start_new_session=True, **quiet
    ) as running:
        while not list(study.results.glob(".receipts/apply/*.drafts")):
            assert running.poll() is None
            time.sleep(0.002)
        os.killpg(running.pid, blow)
    again = kinds(study.run("tables"))
    assert "apply" in again and not again & {"read", "split", "metrics"}
    assert study.hashes(*STAGES) == finished.hashes(*STAGES)


def test_a_failed_write_leaves_no_result(study, finished):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    report = study.results / "report.html"
    report.unlink()
    failed = study.attempt(preexec_fn=small_files)
    assert (
        failed.returncode
        and "Failed: report: OSError" in failed.stdout
        and "too large" in failed.stdout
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
