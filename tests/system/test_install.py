"""Credence installed outside its checkout."""

import os
import subprocess
import sys
import sysconfig

import pandas as pd
import pytest

from tests.studies import ROOT, UNPRIVILEGED

pytestmark = pytest.mark.system
PIP = [sys.executable, "-m", "pip"]


def read_only_install(source, folder):
    """A `credence` command whose libraries are this environment's, and an empty folder for it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    subprocess.run(
        [*PIP, "--python", folder / "env", "install", "-q", "--no-deps", source], check=True
    )
    packages = next(folder.glob("env/lib/*/site-packages"))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run(["chmod", "-R", "a-w", packages], check=True)
    assert subprocess.run(
        [*UNPRIVILEGED, "touch", packages / "probe"], capture_output=True
    ).returncode
    (folder / "empty").mkdir()

    def credence(*arguments):
        command = [*UNPRIVILEGED, folder / "env/bin/credence", *arguments]
        environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "PYTHONPATH": ""}
        done = subprocess.run(
            command, cwd=folder / "empty", env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-6000:]
        return done.stdout + done.stderr

    return credence


def test_the_wheel_runs_the_default_study(tmp_path):
    subprocess.run([*PIP, "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
    credence = read_only_install(next(tmp_path.glob("*.whl")), tmp_path)
    assert "Start with results/report.html" in credence("run", "--cores", "2")
    assert "Nothing to be done" in credence("run", "--cores", "2")
    results = tmp_path / "empty/results"
    sizes = [
        len(pd.read_parquet(file))
        for file in sorted(results.glob("collections/*/documents.parquet"))
    ]
    assert sizes == [18_821, 7674, 2000]
    assert "is synthetic" in (results / "tables/table1.md").read_text()


def test_a_git_url_brings_the_workflow_and_its_studies(tmp_path):
    credence = read_only_install(f"git+{ROOT.as_uri()}", tmp_path)
    planned = credence("run", "tables", "-n", "--configfile", "studies/paper.yaml")
    assert "results-paper/functions/ohsumed.json" in planned and "pipelinelib/bundled" in planned
