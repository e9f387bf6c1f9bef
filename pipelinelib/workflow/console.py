"""What a run prints: a line for each job, and at the end the answer or the causes of failure."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from snakemake_interface_logger_plugins.common import LogEvent

from pipelinelib.files.spreadsheet import read_csv
from pipelinelib.methods import CHAMPION, CREDENCE
from pipelinelib.workflow.study import Study

LOG_LINES = 5


class Console(logging.Filter):
    """A filter for Snakemake's terminal output. Its log file keeps everything."""

    def __init__(self, is_brief: Callable[[], bool]) -> None:
        self.is_brief = is_brief
        self.titles: dict[int, str] = {}
        self.finished = ""
        self.failed_logs: list[str] = []
        self.was_interrupted = False

    def filter(self, record: logging.LogRecord) -> bool:
        about = vars(record)
        event = about.get("event")
        if event == LogEvent.JOB_ERROR:
            self.failed_logs += about["log"][:1]  # a cluster adds its own
        if not self.is_brief():
            return True
        if event == LogEvent.JOB_INFO:
            self.titles[about["jobid"]] = " ".join(map(title, about["log"])) or about["rule_name"]
        elif event == LogEvent.JOB_FINISHED:
            self.finished = self.titles.get(about["job_id"], "")
        elif event == LogEvent.PROGRESS:
            print(f"[{about['done']}/{about['total']}] {self.finished}", flush=True)
        text = str(record.msg)
        self.was_interrupted |= text.startswith("Terminating processes")
        # `failures` says these better.
        if event == LogEvent.JOB_ERROR or "CalledProcessError" in text or "Look above" in text:
            return False
        return record.levelno >= logging.WARNING or text.startswith(("Nothing to", "Terminating"))

    def failures(self) -> str:
        logs = {
            log: Path(log).read_text(errors="replace").strip()
            for log in self.failed_logs
            if Path(log).exists()
        }
        # A cluster's group fails as a whole, and its other jobs have nothing to say.
        logs = {log: said for log, said in logs.items() if said} or logs
        lines = []
        for log, said in logs.items():
            self.was_interrupted |= said.endswith(("KeyboardInterrupt", "Interrupted."))
            cause = "\n  ".join(said.splitlines()[-LOG_LINES:]) or "it was stopped"
            lines.append(f"Failed: {title(log)}: {cause}\n  (log: {log})")
        lines = ["Interrupted."] if self.was_interrupted else lines
        return "\n".join([*lines, "Finished jobs are kept: the same command carries on from here."])


def title(log: str) -> str:
    job = f"{Path(log).parent.name} {Path(log).stem}".removesuffix(" all")
    seed = re.fullmatch(r"seed-(-?\d+)", Path(log).parent.parent.parent.name)
    return f"{job} (seed {seed[1]})" if seed else job


def micro_means(comparisons: list[Path]) -> dict[str, dict[str, float]]:
    """Of each collection's methods, over the files, where the test is independent."""
    found: dict[str, dict[str, dict[Path, float]]] = defaultdict(lambda: defaultdict(dict))
    for file in filter(Path.exists, comparisons):
        for row in read_csv(file):
            if row["measure"] == "micro_f1" and not row["note"]:
                found[row["collection"]][row["method"]][file] = float(row["mean"])
    return {
        name: {method: fmean(means.values()) for method, means in methods.items()}
        for name, methods in found.items()
    }


def answer(study: Study, comparisons: list[Path], of_label_sets: list[Path]) -> str:
    """Each collection's best method. Each list has a file for each seed, or none at all.

    `of_label_sets` has the comparisons of the multi-label collections.
    """
    results = Path(study.results)
    tables = results / study.runs[0] / "tables"
    lines = [f"Done. The results are in {results}/"]
    if means := micro_means(comparisons):
        lines.append("Micro-F1 of the highest method, the evolved function and naive Bayes:")
    for name, scores in means.items():
        shown = dict.fromkeys([max(scores, key=scores.__getitem__), CHAMPION + name, "nb"])
        lines.append(f"  {name}: " + ", ".join(f"{m} {scores[m]:.1%}" for m in shown))
    if set_means := micro_means(of_label_sets):
        lines.append(f"With several labels, on all documents: {tables / 'multi_label.md'}")
    for name, scores in set_means.items():
        lines.append(f"  {name}: credence {scores[CREDENCE]:.1%} micro-F1")
    if study.seeds and (results / "seeds/means.md").exists():
        if study.replication and (results / "seeds/claims.md").exists():
            lines.append((results / "seeds/claims.md").read_text(encoding="utf-8"))
        lines.append(f"The means over the seeds are in {results / 'seeds'}/")
    if (tables / "table3.md").exists():
        lines.append(f"Tables I to VII: {tables}/")
    if (results / "report.html").exists():
        lines.append(f"Start with {results / 'report.html'}")
    return "\n".join(lines)
