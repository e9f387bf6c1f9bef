"""`credence run` and `credence replicate`."""

import os
import sys
from pathlib import Path

from pipelinelib.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled/Snakefile").exists() else PACKAGE.parent


def shipped(argument: str) -> str:
    """`studies/...` and `profiles/...` mean the installed ones, unless the folder has its own."""
    is_shipped = argument.startswith(("studies/", "profiles/")) and (WORKFLOW / argument).exists()
    return str(WORKFLOW / argument) if is_shipped and not Path(argument).exists() else argument


def snakemake(arguments: list[str]) -> list[str]:
    return [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(WORKFLOW / "Snakefile"),
        *map(shipped, arguments),
    ]


def require_writable_folder() -> None:
    if not os.access(".snakemake" if Path(".snakemake").exists() else ".", os.W_OK):
        raise InputError(f"Cannot write to {Path.cwd()}. Run from another folder.")


def run(arguments: list[str]) -> None:
    if Path("config.yaml").exists() and not any(a.startswith("--configfile") for a in arguments):
        arguments = ["--configfile=config.yaml", *arguments]
    require_writable_folder()
    os.execv(sys.executable, snakemake(arguments))


def replicate(
    arguments: list[str], seeds: list[int], target: str, configfile: list[str], config: list[str]
) -> None:
    listed = f"seeds={list(dict.fromkeys(seeds))}"
    run([target, "--configfile", *configfile, "--config", *config, listed, *arguments])
