"""The tiny study on a real Slurm and in a real conda environment."""

import os
import re
import shutil
import subprocess

import pytest

from tests.studies import ROOT, TINY, Checkout

pytestmark = pytest.mark.system


def test_slurm_gives_the_same_bytes(finished, tmp_path):
    assert shutil.which("slurmctld") and os.geteuid() == 0, "needs root, slurm-wlm and munge"
    study = Checkout.fresh(tmp_path / "slurm")
    told = "    print(threads, file=sys.stderr)\n    stored = ["
    study.edit("scripts/evolve.py", "    stored = [", told)
    study.edit("scripts/evolve.py", "from pathlib", "import sys\nfrom pathlib")
    command = [ROOT / "tests/system/slurm.sh", *study.command("--profile", "profiles/slurm")]
    done = subprocess.run(command, cwd=study.folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr[-6000:]
    assert 0 < done.stderr.count("has been submitted with SLURM jobid") < len(study.logs())
    assert study.hashes() == finished.hashes()
    assert study.planned() == set()
    reserved = re.search(r"rule evolve:.*?threads: (\d+)", done.stderr, re.DOTALL)[1]
    used = (study.results / "logs/evolve/plain.log").read_text().split()[0]
    assert int(reserved) == TINY["split"]["folds"]
    # The test's Slurm claims more CPUs than the machine may have, and Snakemake knows better.
    assert int(used) == min(int(reserved), len(os.sched_getaffinity(0)))


def test_conda(finished, tmp_path):
    assert shutil.which("conda"), "needs conda 24.7.1 or later on PATH"
    study = Checkout.fresh(tmp_path / "conda")
    where = "import numpy; print('NumPy from', numpy.__file__)\n"
    study.edit("scripts/split.py", "def main", f"{where}def main")
    done = study.attempt("--sdm", "conda")
    assert done.returncode == 0, done.stdout[-6000:]
    assert f"NumPy from {study.folder}/.snakemake/conda/" in done.stdout
    assert study.hashes("tables", "functions") == finished.hashes("tables", "functions")
