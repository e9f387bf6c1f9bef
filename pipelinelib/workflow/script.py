"""What every script shares: options from its `main`'s types, whole files, and plain failures."""

import argparse
import gc
import inspect
import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NewType, NoReturn

from pipelinelib.errors import InputError

# A file to write. `main` gets a draft, which takes the file's place once `main` has returned.
Output = NewType("Output", Path)
Json = dict[str, Any]
OPTIONS: dict[Any, dict[str, Any]] = {
    **{kind: {"type": kind, "required": True} for kind in (str, int, float, Path)},
    Output: {"type": Path, "required": True},
    Json: {"type": json.loads, "required": True},
    Path | None: {"type": Path, "nargs": "?"},
    list[str]: {"nargs": "*", "default": []},
    list[Path]: {"type": Path, "nargs": "*", "default": []},
    list[Output]: {"type": Path, "nargs": "+", "required": True},
    bool: {"action": "store_true"},
}


def run(main: Callable[..., None]) -> NoReturn:
    kinds = {name: p.annotation for name, p in inspect.signature(main).parameters.items()}
    parser = argparse.ArgumentParser(description=main.__doc__)
    for name, kind in kinds.items():
        parser.add_argument("--" + name.replace("_", "-"), **OPTIONS[kind])
    # Jobs make few cycles, and at its usual pace the collector keeps rescanning the libraries.
    gc.freeze()
    gc.set_threshold(100_000)
    try:
        with_drafts(main, vars(parser.parse_args()), kinds)
    except (InputError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    # Unloading numba and Arrow politely takes a tenth of a short job's time.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def with_drafts(main: Callable[..., None], given: dict[str, Any], kinds: dict[str, Any]) -> None:
    folders: dict[Path, Path] = {}
    drafts: dict[Path, Path] = {}

    def draft(path: Path) -> Path:
        # Always under the same name, so that a rerun clears what a killed job left.
        folder = folders.setdefault(path.parent, path.with_name(f".{path.name}.draft"))
        folder.mkdir(parents=True, exist_ok=True)
        return drafts.setdefault(path, folder / path.name)

    try:
        given |= {name: draft(given[name]) for name in given if kinds[name] is Output}
        given |= {
            name: list(map(draft, given[name])) for name in given if kinds[name] == list[Output]
        }
        main(**given)
        for path, written in drafts.items():
            written.replace(path)
    finally:
        for folder in folders.values():
            shutil.rmtree(folder, ignore_errors=True)
