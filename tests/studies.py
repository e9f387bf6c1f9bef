"""A copy of the project with a tiny study in it, run by the real Snakemake."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml

from tests.samples import AWKWARD, papers, write_table

ROOT = Path(__file__).resolve().parents[1]
PARTS = (
    "Snakefile",
    "config.yaml",
    "envs",
    "pipelinelib",
    "profiles",
    "rules",
    "scripts",
    "studies",
)
# Root may write anywhere unless it gives that up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (
    os.geteuid() == 0
)
TINY = {
    "collections": [
        {
            "name": "linked",
            "path": "linked.csv",
            "authors": "authors",
            "references": "references",
            "year": "year",
        },
        {"name": "plain", "path": "plain"},
    ],
    "split": {"folds": 3},
    "evolution": {"population": 12, "generations": 3},
}


class Checkout:
    def __init__(self, folder):
        self.folder, self.results = folder, folder / "results"

    @classmethod
    def fresh(cls, folder, keep_times=True):
        folder.mkdir(parents=True)
        copy = shutil.copy2 if keep_times else shutil.copy
        for part in PARTS:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, folder / part, copy_function=copy)
            else:
                copy(ROOT / part, folder / part)
        rows = papers(1, 120, AWKWARD)
        rows[7]["label"] = ""
        write_table(folder / "linked.csv", rows)
        for row in papers(2, 60, ("art", "biology")):
            (folder / "plain" / row["label"]).mkdir(parents=True, exist_ok=True)
            (folder / "plain" / row["label"] / f"{row['id']}.txt").write_text(row["text"])
        (folder / "study.yaml").write_text(yaml.safe_dump(TINY))
        return cls(folder)

    def copy(self, folder):
        return Checkout(Path(shutil.copytree(self.folder, folder)))

    def configure(self, **changes):
        config = yaml.safe_load((self.folder / "study.yaml").read_text())
        for key, value in changes.items():
            config[key] = config.get(key, {}) | value if isinstance(value, dict) else value
        (self.folder / "study.yaml").write_text(yaml.safe_dump(config))

    def edit(self, file, old, new):
        path = self.folder / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def command(self, *arguments):
        cores = [] if "--cores" in arguments or "--profile" in arguments else ["--cores", "2"]
        return [sys.executable, "-m", "snakemake", *arguments, *cores, "--configfile", "study.yaml"]

    def attempt(self, *arguments, env=None, **options):
        return subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
            **options,
        )

    def run(self, *arguments, **options):
        """The jobs that ran, such as "read plain"."""
        before = self.logs()
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done.stdout[-6000:]
        return {job for job, written in self.logs().items() if before.get(job) != written}

    def planned(self, *arguments, **options):
        """The jobs that a dry run would run."""
        done = self.attempt(*arguments, "--dry-run", **options)
        assert done.returncode == 0, done.stdout[-6000:]
        logs = [line.split("log: ", 1)[1] for line in done.stdout.splitlines() if "  log: " in line]
        return {job_name(Path(log)) for log in logs}

    def start(self, *arguments):
        """A run in a process group of its own, which the caller must end."""
        return subprocess.Popen(
            self.command(*arguments),
            cwd=self.folder,
            start_new_session=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def files(self):
        """Every file under the results, with its bytes and its time."""
        found = (file for file in self.results.rglob("*") if file.is_file())
        return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in found}

    def logs(self):
        return {
            job_name(log): log.stat().st_mtime_ns for log in self.results.glob("**/logs/*/*.log")
        }

    def hashes(self, *folders):
        files = [
            f
            for folder in folders or [""]
            for f in (self.results / folder).rglob("*")
            if f.is_file()
        ]
        names = {str(file.relative_to(self.results)): file for file in files}
        return {
            name: hashlib.sha256(file.read_bytes()).hexdigest()
            for name, file in names.items()
            if not {"logs", ".receipts", "provenance.json"} & set(name.split("/"))
        }


def wait_for(condition, running):
    while not condition():
        assert running.poll() is None, running.stdout.read()
        time.sleep(0.002)


def job_name(log):
    folder = log.parents[2].name
    seed = f" (seed {folder.removeprefix('seed-')})" if folder.startswith("seed-") else ""
    return f"{log.parent.name} {log.stem}{seed}"


def kinds(jobs):
    return {job.split()[0] for job in jobs}
