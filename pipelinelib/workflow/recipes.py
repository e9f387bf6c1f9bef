"""What the rules share: the start of a command, settings as one option, resources, users' paths."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pipelinelib.workflow.code import HOME
from pipelinelib.workflow.fingerprints import STATE, digest, files_at

SPECIAL = re.compile("[{}<>]")  # Snakemake takes these for wildcards and path variables


@dataclass(frozen=True)
class Script:
    """The param `script`, which prints as the start of a command and marks a job as Credence's."""

    path: Path
    environment: Sequence[Path] = ()  # the files that define conda's, if jobs run there
    loaded: tuple[str, ...] = ()  # the import paths of the user's code that the script loads

    def __str__(self) -> str:
        """A Python that finds this very `pipelinelib`, and under conda nothing beside it."""
        variables = {}
        inherited = [] if self.environment else [os.environ.get("PYTHONPATH", "")]
        if (HOME / "Snakefile").exists():
            variables["PYTHONPATH"] = os.pathsep.join(filter(None, [short(HOME), *inherited]))
        elif self.environment:
            variables["PYTHONPATH"] = str(link_to(HOME / "pipelinelib").parent)
        numpy = find_spec("numpy")
        if not self.environment and numpy and not os.path.exists(numpy.cached or ""):
            # Installed without bytecode, as uv does: each job would compile its libraries anew.
            variables |= {
                "PYTHONPYCACHEPREFIX": str(STATE / "bytecode"),
                "PYTHONDONTWRITEBYTECODE": "",
            }
        python = "python" if self.environment else short(Path(sys.executable))
        settings = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
        return " ".join([*settings, shlex.join([python, "-P", short(self.path)])])


class Json(dict[str, Any]):
    """A group of settings, which prints as JSON."""

    def __str__(self) -> str:
        return json.dumps(self, ensure_ascii=False)


def short(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def plain_path(path: str) -> str:
    """The path, or a link to it if Snakemake would misread its name."""
    return str(link_to(Path(path).resolve())) if SPECIAL.search(path) else os.path.normpath(path)


def link_to(target: Path) -> Path:
    link = STATE / "links" / digest(str(target))[:16] / SPECIAL.sub("_", target.name)
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(target)
    return link


def needs(
    mb: float = 500, mb_per_mb: float = 10, minutes: float = 5, minutes_per_mb: float = 0.05
) -> dict[str, Callable[..., int]]:
    """Memory for each thread, and time: a base plus an amount per MB of input, doubled on retry."""

    def scaled(base: float, per_mb: float, inputs: Any, attempt: int) -> int:
        paths = [path for path in map(Path, inputs) if path.exists()]
        size = sum(status.st_size for path in paths for _, _, status in files_at(path))
        return round((base + per_mb * size / 1e6) * 2 ** (attempt - 1))

    return {
        "mem_mb": lambda _, input, threads, attempt: (
            threads * scaled(mb, mb_per_mb, input, attempt)
        ),
        "runtime": lambda _, input, attempt: scaled(minutes, minutes_per_mb, input, attempt),
    }
