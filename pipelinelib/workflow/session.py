"""What one invocation of Snakemake sets up before any rule is read."""

import atexit
import fcntl
import os
import shlex
import shutil
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pipelinelib.errors import InputError
from pipelinelib.files.walk import walk
from pipelinelib.workflow.code import PACKAGE, estimator_hash
from pipelinelib.workflow.fingerprints import Fingerprints, digest, file_hash
from pipelinelib.workflow.job import FAILED
from pipelinelib.workflow.receipts import Receipts
from pipelinelib.workflow.study import Study

STATE = Path(".snakemake/credence")


class Session:
    def __init__(self, config: dict[str, Any], root: Path, is_main: bool, uses_conda: bool) -> None:
        """Stops with a plain message, before any job, if the settings or raw files are wrong."""
        self.root, self.is_main, self.started = root, is_main, time.time()
        STATE.mkdir(parents=True, exist_ok=True)
        fingerprints = Fingerprints(STATE / "hashes.json")
        try:
            self.study = Study.checked(config)
            self.raw_hashes = {
                path: raw_hash(path, key, fingerprints) for key, path in self._raw_paths()
            }
            self.estimator_hashes = {
                b.name: estimator_hash(b.estimator) for b in self.study.baselines
            }
        except InputError as error:
            sys.exit(str(error))
        self.results = Path(self.study.results)
        self.flags = STATE / "flags" / digest(self.study.results)[:16]
        if "{" in self.study.results or "}" in self.study.results:  # Snakemake would see wildcards
            self.results.mkdir(parents=True, exist_ok=True)
            self.results = link_to(self.results.resolve(), "results")
        self.environment = [file_hash(f) for f in sorted((root / "envs").iterdir()) if uses_conda]
        self.python = python_command(uses_conda)
        self.receipts = Receipts(self.results, fingerprints)
        if is_main:
            self._lock = clear_stale_locks()
            self.receipts.review()
            atexit.register(fingerprints.save)

    def _raw_paths(self) -> list[tuple[str, str]]:
        return [
            (f"Collection {collection.name}", path)
            for collection in self.study.collections
            for path in (
                *(place.path for place in collection.locations.values()),
                collection.unlabelled,
                collection.stop_file,
            )
            if path
        ]

    @staticmethod
    @cache
    def raw_size(path: str) -> int:
        return (
            sum(s.st_size for *_, s in walk(path)) if os.path.isdir(path) else os.path.getsize(path)
        )

    def closing_message(self) -> str:
        home = Path(self.study.results)
        lines = [f"Done. The results are in {home}/"]
        if (home / "tables/table3.md").exists():
            lines.append(f"  Tables I to VII: {home / 'tables'}/")
        if (home / "report.html").exists():
            lines.append(f"  Start with {home / 'report.html'}")
        return "\n".join(lines)

    def failures(self) -> str:
        """The cause of each job that failed in this run, from its log."""
        causes = []
        for log in sorted(self.results.glob("logs/*/*.log")):
            if log.stat().st_mtime >= self.started - 1:
                _, failed, cause = log.read_text(errors="replace").rpartition(f"\n{FAILED}")
                causes += [f"{FAILED}{cause.strip()}\n  (log: {log})"] if failed else []
        return "\n".join(
            [*causes, "Finished jobs are kept: the same command carries on from here."]
        )


def raw_hash(path: str, key: str, fingerprints: Fingerprints) -> str:
    try:
        return fingerprints.of(Path(path), is_raw=True)
    except OSError as error:
        where = "" if os.path.isabs(path) else f" Paths start from {Path.cwd()}."
        raise InputError(f"{key}: cannot read {error.filename}: {error.strerror}.{where}") from None


def link_to(target: Path, name: str) -> Path:
    link = STATE / "links" / digest(str(target))[:16] / name
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(target)
    return link


def python_command(uses_conda: bool) -> str:
    """A Python that finds this very `pipelinelib`, and none of the packages installed beside it."""
    is_checkout = (PACKAGE.parent / "Snakefile").exists()
    home = PACKAGE.parent if is_checkout else link_to(PACKAGE, PACKAGE.name).parent.resolve()
    inherited = [] if uses_conda else [os.environ.get("PYTHONPATH", "")]
    own = [str(home)] if is_checkout or uses_conda else []
    variables = {"PYTHONPATH": os.pathsep.join(filter(None, [*own, *inherited]))}
    numpy = find_spec("numpy")
    if not uses_conda and numpy and not os.path.exists(numpy.cached or ""):
        # Installed without bytecode, as uv does: each job would compile its libraries anew.
        variables |= {"PYTHONPYCACHEPREFIX": str(STATE / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    settings = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    return " ".join([*settings, "python" if uses_conda else shlex.quote(sys.executable), "-P"])


def clear_stale_locks() -> Any:
    """Snakemake's lock outlives `kill -9`, but the kernel's does not: it shows who is alive."""
    alive = (STATE / "alive").open("a+")
    with suppress(OSError):
        fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(STATE.parent / "locks", ignore_errors=True)
    with suppress(OSError):
        fcntl.flock(alive, fcntl.LOCK_SH)
    return alive
