"""`credence run` and `credence replicate`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pipelinelib.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled/Snakefile").exists() else PACKAGE.parent
DRY_RUN = re.compile(r"--dry-?run|-[pqkrF]*n[a-zA-Z0-9]*")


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
    # Imported here, so that `run` starts without them.
    from pipelinelib.cli.seeds import gather, load_study  # noqa: PLC0415

    study = load_study([WORKFLOW / "config.yaml", *map(Path, map(shipped, configfile))], config)
    require_writable_folder()
    is_dry = any(DRY_RUN.fullmatch(argument) for argument in arguments)
    folders = {seed: Path(study.results, f"seed-{seed}") for seed in seeds}
    for seed, folder in folders.items():
        # The downloads are the same for every seed.
        first = Path(study.results, f"seed-{seeds[0]}", "downloads")
        if not is_dry and first.exists() and not (folder / "downloads").exists():
            shutil.copytree(first, folder / "downloads")
        settings = ["--config", *config, f"seed={seed}", f"results={folder}"]
        if subprocess.call(snakemake([target, "--configfile", *configfile, *settings, *arguments])):
            raise InputError(
                f"The run for seed {seed} failed. The same command carries on from there."
            )
    if not is_dry:
        gather(study, list(folders.values()), target)
