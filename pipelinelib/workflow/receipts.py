"""Whether a finished job still stands.

A job leaves a receipt: its stamp (settings, code and raw files) and the hashes of its inputs.
It stands exactly as long as those are unchanged. Snakemake thinks in modification times,
so this module translates: each job has a flag among its inputs, which is either ancient or new.
"""

import json
import os
import shutil
import time
import uuid
from pathlib import Path
from typing import Any

from pipelinelib.workflow.fingerprints import Fingerprints
from pipelinelib.workflow.job import read_json


def read_receipt(path: Path) -> Any:
    try:
        return read_json(path)
    except (OSError, ValueError):
        return None


def as_stored(stamp: dict[str, Any]) -> Any:
    return json.loads(json.dumps(stamp))


class Receipts:
    def __init__(self, results: Path, fingerprints: Fingerprints) -> None:
        self.results, self.fingerprints = results, fingerprints
        self.folder = results / ".receipts"
        self.intact: dict[Path, Any] = {}

    def review(self) -> None:
        """Keep the receipts whose inputs are unchanged and whose outputs all exist."""
        for path in self.folder.glob("*/*.json"):
            receipt = read_receipt(path)
            if receipt and self._is_intact(receipt):
                self.intact[path] = receipt
        for _ in self.intact:  # each pass settles at least one more stage
            if not [path for path, receipt in self.intact.items() if self._reorder(path, receipt)]:
                break

    def withdraw_if_stale(self, path: Path, stamp: dict[str, Any]) -> None:
        """Delete a job's outputs if they no longer follow from the settings and their inputs."""
        receipt = read_receipt(path)
        if receipt and not (receipt["stamp"] == as_stored(stamp) and self._is_intact(receipt)):
            for output in (*(self.results / name for name in receipt["outputs"]), path):
                if output.is_dir():
                    shutil.rmtree(output)
                else:
                    output.unlink(missing_ok=True)

    def _is_intact(self, receipt: Any) -> bool:
        files = (self.results / name for name in (*receipt["inputs"], *receipt["outputs"]))
        return all(file.exists() for file in files) and all(
            self.fingerprints.of(self.results / name) == recorded
            for name, recorded in receipt["inputs"].items()
        )

    def set_flag(self, flag: Path, receipt: Path, stamp: dict[str, Any]) -> None:
        flag.parent.mkdir(parents=True, exist_ok=True)
        if self.intact.get(receipt, {}).get("stamp") == as_stored(stamp):
            flag.touch()
            os.utime(flag, (1, 1))
            return
        flag.write_text(uuid.uuid4().hex)  # Snakemake forgives a newer input with the same bytes
        if receipt.exists() and receipt.stat().st_mtime >= flag.stat().st_mtime:
            os.utime(receipt, (time.time() - 60,) * 2)

    def _reorder(self, path: Path, receipt: Any) -> bool:
        """Copying results can leave an output older than the very input that it was made from."""
        newest = max((os.stat(self.results / n).st_mtime_ns for n in receipt["inputs"]), default=0)
        outputs = [path, *(self.results / name for name in receipt["outputs"])]
        outputs += [file for folder in outputs for file in folder.glob(".snakemake_timestamp")]
        older = [output for output in outputs if output.stat().st_mtime_ns < newest]
        for output in older:
            os.utime(output, ns=(newest, newest))
        return bool(older)
