"""Hashes of files and folders, by content."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path

from pipelinelib.files.limits import check_size
from pipelinelib.files.walk import walk

SETTLED_NS = 2_000_000_000  # a file this fresh could change again within one clock tick


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_hash(path: str | Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Fingerprints:
    """Remembers hashes under each file's status, whose change time no copy can set back."""

    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.known: dict[str, list[str]] = {}
        with suppress(OSError, ValueError):
            self.known = json.loads(cache.read_text())

    def of(self, path: Path, is_raw: bool = False) -> str:
        files = list(walk(path)) if path.is_dir() else [("", str(path), path.stat())]
        for _, file, status in files if is_raw else ():
            check_size(status.st_size, file)
        state = digest(
            [(n, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for n, _, s in files]
        )
        remembered_state, found = self.known.get(str(path), ("", ""))
        if remembered_state != state:
            hashes = {name: file_hash(file) for name, file, _ in files}
            found = hashes[""] if "" in hashes else digest(hashes)
            if all(time.time_ns() - status.st_ctime_ns > SETTLED_NS for _, _, status in files):
                self.known[str(path)] = [state, found]
        return found

    def save(self) -> None:
        with suppress(OSError):
            draft = self.cache.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(self.known))
            draft.replace(self.cache)
