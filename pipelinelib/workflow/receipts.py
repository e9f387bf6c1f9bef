"""Whether a finished job still stands.

A job's receipt has its settings and the hashes of all that it read and wrote. It lies with the
results, so it travels with them, and the job stands exactly as long as none of that has changed.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pipelinelib.files.drafts import replacing
from pipelinelib.workflow.code import code_hash, dependencies
from pipelinelib.workflow.fingerprints import digest, fingerprint, status
from pipelinelib.workflow.recipes import Script

PARTS = ("settings", "sources", "outputs")


@dataclass
class Receipt:
    script: Script
    command: str  # as the rule has it, before anything is filled in
    settings: dict[str, Any]
    inputs: list[Path]
    outputs: list[Path]
    log: Path
    is_of_seed: bool  # then `results` is that seed's folder
    at_start: dict[Path, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.results = self.log.parents[2]
        self.study_folder = self.results.parent if self.is_of_seed else self.results
        self.path = self.results / ".receipts" / self.log.parent.name / f"{self.log.stem}.json"
        code, self.libraries = dependencies(self.script.path, self.script.loaded)
        self.code = code | {file.name: file for file in self.script.environment}

    def present(self) -> dict[str, dict[str, Any]]:
        sources = {self.name_of(path): fingerprint(path) for path in self.inputs}
        sources |= {name: code_hash(file) for name, file in self.code.items()}
        sources["the rule's command"] = digest(self.command.split())
        return {
            "settings": dict(flattened(json.loads(json.dumps(self.settings)))) | self.libraries,
            "sources": sources,
            "outputs": {self.name_of(path): fingerprint(path) for path in self.outputs},
        }

    def stored(self) -> dict[str, dict[str, Any]] | None:
        try:
            found = json.loads(self.path.read_text(encoding="utf-8"))
            return {part: dict(found[part]) for part in PARTS}
        except (OSError, ValueError, LookupError, TypeError):  # none, or one from 0.1.0
            return None

    def changes(self) -> dict[str, list[str]] | None:
        """For each of `PARTS`, the names of what has changed; None if there is no receipt."""
        if (then := self.stored()) is None:
            return None
        now = self.present()
        return {
            part: sorted(n for n in then[part] | now[part] if then[part].get(n) != now[part].get(n))
            for part in PARTS
        }

    def begin(self) -> None:
        sources = [*self.inputs, *self.code.values()]
        self.at_start = {path: status(path) for path in sources if path.exists()}

    def write(self, prune: bool) -> list[Path]:
        """Record the finished job. With `prune`, delete and return what it no longer makes."""
        now = self.present()
        if any(not path.exists() or status(path) != was for path, was in self.at_start.items()):
            now["sources"]["a file that changed while the job ran"] = "unknown"
        dropped = self.delete(keep=now["outputs"]) if prune else []
        with replacing(self.path) as draft:
            draft.write_text(json.dumps(now, indent=1), encoding="utf-8")
        return dropped

    def delete(self, keep: Collection[str]) -> list[Path]:
        """The job's files, but only those inside the results that are exactly as it wrote them."""
        paths = [
            path
            for name, written in (self.stored() or {}).get("outputs", {}).items()
            if name not in keep
            and (path := self.results / name).resolve().is_relative_to(self.results.resolve())
            and path.is_file()
            and fingerprint(path) == written
        ]
        for path in paths:
            path.unlink()
        return paths

    def keep_altered(self) -> Iterator[tuple[Path, Path]]:
        """Copy aside the outputs that the job did not leave so, since a rerun overwrites them."""
        for path in self.outputs:
            has_content = path.is_file() and not path.is_symlink() and path.stat().st_size
            if has_content and not self._is_as_written(path):
                version = fingerprint(path)[:8]
                copy = self.results / ".receipts/replaced" / version / self.name_of(path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                yield path, Path(shutil.copy(path, copy))

    def _is_as_written(self, path: Path) -> bool:
        if stored := self.stored():
            return fingerprint(path) == stored["outputs"].get(self.name_of(path))
        # A receipt from 0.1.0 has no hashes of its outputs, but was written with them.
        return self.path.exists() and path.stat().st_mtime < self.path.stat().st_mtime + 2

    def name_of(self, path: Path) -> str:
        is_result = path.is_relative_to(self.study_folder)
        return os.path.relpath(path, self.results) if is_result else str(path)


def flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Under names such as `evolution.population`."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
