"""Snakemake's own features, and each of its methods that `workflow.hooks` relies on."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile

from tests.studies import TINY, Checkout, wait_for

OUTER = """
config = {{"my_own_setting": 1, **{settings!r}}}

rule mine:
    input: "inner/results/functions/plain.json"
    output: "mine.txt"
    shell: "cp {{input}} {{output}}"

module credence:
    snakefile: {snakefile!r}
    config: config
    prefix: "inner/"

use rule * from credence as credence_*
"""


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "--cores", "2", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout + done.stderr


def test_touch_deletes_nothing_and_leaves_nothing_to_do(study, finished):
    study.configure(statistics={"confidence": 0.5})
    assert study.run("--touch") == set()
    assert study.hashes() == finished.hashes() and study.planned() == set()


def test_forcing_a_rule_reruns_what_follows(study):
    assert study.planned("tables", "-R", "compare_formulas") == {
        "compare formulas",
        "tables all",
        "provenance all",
    }


def test_another_workflows_lock_is_left_alone(study):
    rule = 'rule slow:\n    output: "slow.txt"\n    shell: "sleep 60"\n'
    (study.folder / "other").mkdir()
    (study.folder / "other/slow.smk").write_text(rule)
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-c1",
        "-s",
        "other/slow.smk",
        "--workflow-profile",
        "none",
    ]
    locks = study.folder / ".snakemake/locks"
    with subprocess.Popen(
        command, cwd=study.folder, start_new_session=True, stdout=subprocess.PIPE
    ) as other:
        try:
            wait_for(lambda: list(locks.glob("*.output.lock")), other)
            (study.results / "provenance.json").unlink()
            assert study.planned() == study.run() == {"provenance all"}
            assert list(locks.glob("*.output.lock"))
        finally:
            os.killpg(other.pid, signal.SIGKILL)


def test_a_receipt_cannot_name_files_outside_the_results(study):
    mine = study.folder / "mine"
    mine.mkdir()
    page = (study.results / "report.html").read_bytes()
    (mine / "page").write_bytes(page)
    (study.results / "link").symlink_to(mine)
    file = study.results / ".receipts/report/all.json"
    receipt = json.loads(file.read_text())
    for name in ("../mine", "../mine/page", "link/page", str(mine / "page")):
        receipt["outputs"][name] = receipt["outputs"]["report.html"]
    file.write_text(json.dumps(receipt))
    study.configure(measures={"beta": 2})
    study.run("tables")
    assert (mine / "page").read_bytes() == page and not (study.results / "report.html").exists()


def test_as_a_module_with_a_prefix(finished, tmp_path):
    settings = TINY | {"collections": [{"name": "plain", "path": "plain"}]}
    (tmp_path / "plain").symlink_to(finished.folder / "plain")
    outer = OUTER.format(settings=settings, snakefile=str(finished.folder / "Snakefile"))
    (tmp_path / "Snakefile").write_text(outer)
    snakemake(tmp_path)
    assert (tmp_path / "mine.txt").read_bytes() == (
        finished.results / "functions/plain.json"
    ).read_bytes()
    assert "Nothing to be done" in snakemake(tmp_path)
    (tmp_path / "Snakefile").write_text(outer.replace("'generations': 3", "'generations': 4"))
    assert "evolution.generations" in snakemake(tmp_path, "-n")


def test_snakemakes_report_has_the_tables_and_figures(study):
    study.run("--report", "all.zip")
    names = {
        name.rpartition("/")[2] for name in zipfile.ZipFile(study.folder / "all.zip").namelist()
    }
    assert names >= {"table3.md", "methods.csv", "plain.confusion.svg", "report.html"}


def test_raw_files_are_in_the_graph(study):
    assert "linked.csv" in study.attempt("--filegraph").stdout


def test_a_printed_command_can_be_retyped(study, finished):
    (study.results / "collections/plain/splits.parquet").unlink()
    printed = study.attempt("results/collections/plain/splits.parquet", "-n", "-p").stdout
    command = re.search(r"Shell command:(.*?\.log)\n", printed, re.DOTALL)[1]
    assert "--seed 0" in command and "--documents results/collections/plain/" in command
    subprocess.run(["bash", "-c", command], cwd=study.folder, check=True, capture_output=True)
    assert study.hashes("collections") == finished.hashes("collections")


def test_a_run_shows_its_progress_and_ends_with_the_answer(study):
    (study.results / "provenance.json").unlink()
    lines = study.attempt("tables").stdout.splitlines()
    assert "[1/2] provenance" in lines and len(lines) < 15
    assert re.fullmatch(r"  plain: .*nb \d+\.\d%.*", lines[-3]) and lines[-1].startswith(
        "Start with"
    )
    (study.results / "provenance.json").unlink()
    assert "localrule provenance:" in study.attempt("tables", "-p").stdout


def test_a_dry_replication_writes_no_result(tmp_path):
    study = Checkout.fresh(tmp_path / "study")
    command = [sys.executable, "-c", "from pipelinelib.cli.main import main; main()", "replicate"]
    options = ["-n", "--seeds", "0", "--configfile", "study.yaml"]
    done = subprocess.run([*command, *options], cwd=study.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "results/seed-0/functions/plain.json" in done.stdout and not study.results.exists()
