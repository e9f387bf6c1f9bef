"""The script's side of a rule: read the job, run it, and publish its files only when whole."""

import json
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from pipelinelib.errors import InputError
from pipelinelib.workflow.fingerprints import file_hash

FAILED = "Failed: "
log = logging.getLogger("credence")


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]
    input: dict[str, Any]  # a path, or a list of paths
    output: dict[str, Any]  # drafts, which replace the real files once the job has succeeded
    threads: int
    results: Path

    def each(self, names: list[str]) -> dict[str, dict[str, Path]]:
        """Inputs that list one file for each of `names`, regrouped by name."""
        lists = {role: paths for role, paths in self.input.items() if isinstance(paths, list)}
        return {
            name: {role: paths[place] for role, paths in lists.items() if paths}
            for place, name in enumerate(names)
        }


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def run(main: Callable[[Job], None]) -> NoReturn:
    """Run `main` on the job that standard input describes."""
    request = json.load(sys.stdin)
    try:
        file = logging.FileHandler(request["log"], "w", encoding="utf-8")
        logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[file])
        logging.captureWarnings(True)
        log.setLevel(logging.INFO)
        log.info("%s with %s", request["title"], json.dumps(request["stamp"]["settings"]))
        execute(main, request)
        log.info("Finished.")
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if not isinstance(error, InputError | OSError):
            log.exception("Traceback:")
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        log.error("%s%s: %s", FAILED, request["title"], cause)
        sys.exit(f"{request['title']}: {cause}")
    # Unloading numba and Arrow politely takes a tenth of a short job's time.
    logging.shutdown()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def each_file(convert: Callable[[str], Path], roles: dict[str, Any]) -> dict[str, Any]:
    return {
        role: list(map(convert, names)) if isinstance(names, list) else convert(names)
        for role, names in roles.items()
    }


def execute(main: Callable[[Job], None], request: dict[str, Any]) -> None:
    results, receipt = Path(request["results"]), Path(request["receipt"])
    inputs = {}

    def use(name: str) -> Path:
        inputs[os.path.relpath(name, results)] = file_hash(name)
        return Path(name)

    drafts_home = receipt.with_suffix(".drafts")
    shutil.rmtree(drafts_home, ignore_errors=True)  # those of a job that was killed
    drafts_home.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=drafts_home))
    drafts: dict[str, Path] = {}

    def draft(name: str) -> Path:
        drafts[name] = folder / f"{len(drafts)}" / Path(name).name
        drafts[name].parent.mkdir()
        return drafts[name]

    try:
        settings = request["stamp"]["settings"] | request["hints"]
        given, wanted = each_file(use, request["input"]), each_file(draft, request["output"])
        main(Job(settings, given, wanted, request["threads"], results))
        outputs = sorted(os.path.relpath(name, results) for name in drafts)
        record = {"stamp": request["stamp"], "inputs": inputs, "outputs": outputs}
        write_json(draft(str(receipt)), record)
        for name, path in drafts.items():  # the receipt comes last
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                shutil.rmtree(name, ignore_errors=True)
            shutil.move(path, name)
    finally:
        shutil.rmtree(drafts_home, ignore_errors=True)
