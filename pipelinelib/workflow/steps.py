"""The rule's side of a job: its flag, receipt, log, command and resources."""

import json
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pipelinelib.workflow.code import script_hash, versions
from pipelinelib.workflow.session import Session

BOOKKEEPING = ("flag", "receipt")


class Step:
    """One script. `key` names a job by its wildcards, and the functions take those as keywords.

    Everything that decides a job's result must be in `settings`, `raw` or the rule's inputs.
    `memory` (MB for each thread) and `minutes` are each a base, and an amount per MB of input.
    """

    command = "{params.command}"

    def __init__(
        self,
        session: Session,
        script: str,
        key: str = "all",
        settings: Callable[..., dict[str, Any]] = lambda **_: {},
        raw: Callable[..., list[str]] = lambda **_: [],
        hints: dict[str, Any] | None = None,
        memory: tuple[float, float] = (500, 10),
        minutes: tuple[float, float] = (5, 0.05),
    ) -> None:
        self.session, self.name, self.key = session, script, key
        self.script = session.root / "scripts" / f"{script}.py"
        self.settings, self.raw, self.hints = settings, raw, hints or {}
        self.receipt = str(session.receipts.folder / script / f"{key}.json")
        self.log = str(session.results / "logs" / script / f"{key}.log")
        self.memory, self.minutes = memory, minutes
        self._flagged: set[Path] = set()

    def stamp(self, wildcards: dict[str, str]) -> dict[str, Any]:
        return {
            "settings": wildcards | self.settings(**wildcards),
            "raw": [self.session.raw_hashes[path] for path in self.raw(**wildcards)],
            "code": script_hash(self.script),
            "libraries": versions(),
            "environment": self.session.environment,
        }

    def flag(self, wildcards: Any) -> str:
        named = dict(wildcards.items())
        flag = self.session.flags / self.name / self.key.format(**named)
        if self.session.is_main and flag not in self._flagged:
            self._flagged.add(flag)
            receipt = Path(self.receipt.format(**named))
            self.session.receipts.set_flag(flag, receipt, self.stamp(named))
        return str(flag)

    def withdraw_if_stale(self) -> None:
        """For a step without wildcards."""
        self.session.receipts.withdraw_if_stale(Path(self.receipt), self.stamp({}))

    def shell(self, wildcards: Any, input: Any, output: Any, threads: int) -> str:
        """A command that also runs by hand. Users' text travels in it only as quoted JSON."""
        named = dict(wildcards.items())
        request = {
            "title": f"{self.name} {self.key.format(**named)}".removesuffix(" all"),
            "stamp": self.stamp(named),
            "hints": self.hints,
            "input": files_of(input),
            "output": files_of(output),
            "threads": threads,
            "results": str(self.session.results),
            "receipt": self.receipt.format(**named),
            "log": self.log.format(**named),
        }
        script, job = shlex.quote(str(self.script)), shlex.quote(json.dumps(request))
        return f"{self.session.python} {script} <<< {job}"

    def mem_mb(self, wildcards: Any, input: Any, threads: int, attempt: int) -> int:
        return threads * self._scaled(*self.memory, wildcards, input, attempt)

    def runtime(self, wildcards: Any, input: Any, attempt: int) -> int:
        return self._scaled(*self.minutes, wildcards, input, attempt)

    def _scaled(self, base: float, per_mb: float, wildcards: Any, input: Any, attempt: int) -> int:
        size = sum(path.stat().st_size for path in map(Path, input) if path.is_file())
        size += sum(map(self.session.raw_size, self.raw(**dict(wildcards.items()))))
        return round((base + per_mb * size / 1e6) * 2 ** (attempt - 1))


def files_of(named: Any) -> dict[str, Any]:
    return {
        role: str(files) if isinstance(files, str) else list(map(str, files))
        for role, files in named.items()
        if role not in BOOKKEEPING
    }
