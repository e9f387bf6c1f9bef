"""What files and folders hold, as hashes. File times say only when to look again."""

import atexit
import hashlib
import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pipelinelib.files.drafts import replacing
from pipelinelib.files.walk import walk

STATE = Path(".snakemake/credence")
SETTLED_NS = 2_000_000_000  # a file this fresh could change again within one clock tick
unsettled: set[str] = set()


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def files_at(path: Path) -> list[tuple[str, str, os.stat_result]]:
    return list(walk(path)) if path.is_dir() else [("", str(path), path.stat())]


def status(path: Path) -> str:
    """It differs after any write, even one that is undone: no copy can set the change time back."""
    return digest(
        [(n, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for n, _, s in files_at(path)]
    )


def content_hash(path: Path) -> str:
    hashes = {}
    for name, file, _ in files_at(path):
        with open(file, "rb") as opened:
            hashes[name] = hashlib.file_digest(opened, "sha256").hexdigest()
    return hashes.get("") or digest(hashes)


def fingerprint(path: Path, summarise: Callable[[Path], Any] = content_hash) -> Any:
    """`summarise(path)`, remembered while the path is untouched; None if it is absent."""
    if not path.exists():
        return None
    key = f"{summarise.__name__} {path}"
    now = status(path)
    if remembered().get(key, [None])[0] != now:
        if any(time.time_ns() - s.st_ctime_ns < SETTLED_NS for _, _, s in files_at(path)):
            unsettled.add(key)
        remembered()[key] = [now, summarise(path)]
    return remembered()[key][1]


@cache
def remembered() -> dict[str, Any]:
    file = STATE.absolute() / "fingerprints.json"
    known: dict[str, Any] = {}

    def save() -> None:
        with suppress(OSError), replacing(file) as draft:
            draft.write_text(json.dumps({key: known[key] for key in known.keys() - unsettled}))

    with suppress(OSError, ValueError):
        known |= json.loads(file.read_text())
    atexit.register(save)
    return known
