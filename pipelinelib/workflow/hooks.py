"""Everything undocumented that Credence uses of Snakemake. tests/workflow/test_hooks.py guards it.

Snakemake judges a job by file times, and by notes that stay in the working folder. So copied
results all rerun, or stay when they should not; and it sees neither an edited module nor a damaged
output. It has no way to be asked first, so four of its methods are wrapped, to let receipts answer.
"""

import fcntl
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from snakemake.dag import DAG
from snakemake.jobs import Job
from snakemake.logging import logger
from snakemake.persistence import PersistenceBase

from pipelinelib.errors import InputError
from pipelinelib.workflow.fingerprints import fingerprint
from pipelinelib.workflow.receipts import Receipt
from pipelinelib.workflow.recipes import Script

standing: set[Job] = set()  # the jobs whose receipts hold


def is_module(workflow: Any) -> bool:
    return not workflow.modifier.is_main_snakefile()


def targets(workflow: Any) -> set[str]:
    """The rules or files that the command line asks for. Known once the rules have been read."""
    return set(workflow.dag_settings.targets)


def uses_conda(workflow: Any) -> bool:
    return any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)


def local_cores(workflow: Any) -> int | None:
    """The cores that the jobs share; None on a cluster, where each has its own."""
    is_local = workflow.local_exec and workflow.is_main_process
    return workflow.resource_settings.cores if is_local else None


def is_executing(workflow: Any) -> bool:
    return workflow.is_main_process and workflow.executor_plugin is not None and not workflow.dryrun


def wants_brevity(workflow: Any) -> bool:
    """For a run on this machine, unless a flag says how much to print."""
    asked = workflow.output_settings
    is_quieted = {about.name for about in asked.quiet or ()} - {"HOST"}
    has_flag = asked.printshellcmds or asked.verbose or is_quieted
    return is_executing(workflow) and workflow.local_exec and not has_flag


def up_to_date(workflow: Any, files: Sequence[str]) -> list[Path]:
    """Those of `files` that the finished run's target needed."""
    outputs = {str(output) for job in workflow.dag.jobs for output in job.output}
    return [Path(file) for file in files if file in outputs]


@cache
def receipt_of(job: Any) -> Receipt | None:
    """None for another workflow's job."""
    settings = dict(job.params.items()) if "script" in dict(job.rule.params.items()) else {}
    script = settings.pop("script", None)
    if not isinstance(script, Script):
        return None
    inputs = list(map(Path, job.input))
    outputs = list(map(Path, job.output))
    log = Path(job.log[0])
    is_of_seed = bool(job.wildcards.get("run"))
    return Receipt(script, job.rule.shellcmd, settings, inputs, outputs, log, is_of_seed)


def judge(dag: DAG, job: Job, receipt: Receipt) -> None:
    """Give Snakemake the reasons to run the job, if there are any."""
    reason = dag.reason(job)
    changes = receipt.changes()
    if expected := job.wildcards.get("sha256"):  # a download is right whatever code fetched it
        is_right = fingerprint(receipt.outputs[0]) == expected
        changes = {"settings": [], "sources": [], "outputs": [] if is_right else list(job.output)}
    if changes is None:
        absent = [file for file in job.output if not Path(file).exists()]
        reason.missing_output.update(absent or [str(receipt.path)])
    elif any(changes.values()):
        reason.params_changed = ", ".join(changes["settings"])
        reason.updated_input.update(changes["sources"])
        reason.missing_output.update(changes["outputs"])
    else:
        standing.add(job)


@cache
def lock(results: Path) -> IO[str]:
    """The kernel's lock. Unlike Snakemake's, it ends with its process and holds in any folder."""
    (results / ".receipts").mkdir(parents=True, exist_ok=True)
    file = (results / ".receipts/lock").open("a")
    with suppress(OSError):  # a file system without locks
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(
                f"Another run is writing to {results}. Wait for it, or choose other `results`."
            )
    return file


def withdraw_outdated(workflow: Any, summaries: Sequence[Any], runs: Iterable[str]) -> None:
    """Delete what these rules made in the folders `runs`, if it has been left outdated."""
    jobs = [
        workflow.dag.new_job(summary.rule, wildcards_dict=wildcards)
        for summary in ([] if workflow.touch else summaries)
        for wildcards in ([{"run": run} for run in runs] if summary.rule.wildcard_names else [None])
    ]
    for job in jobs:
        receipt = receipt_of(workflow.async_run(job))
        changes = receipt and receipt.changes()
        if receipt and changes and (changes["settings"] or changes["sources"]):
            say_deleted(receipt.delete(keep=[]), "outdated")


def keep_altered(jobs: Iterable[Job]) -> None:
    for receipt in filter(None, map(receipt_of, jobs)):
        for path, copy in receipt.keep_altered():
            logger.warning(f"{path} was altered, and is made again. It is kept as {copy}")


def say_deleted(paths: list[Path], why: str) -> None:
    if paths:
        logger.warning(f"Deleted as {why}: {', '.join(map(str, paths))}")


@cache
def install() -> None:
    update_needrun = DAG.update_needrun
    output_mintime = Job.output_mintime.fget
    started = PersistenceBase.started
    finished = PersistenceBase.finished

    async def judge_first(dag: DAG, *arguments: Any, **options: Any) -> None:
        try:
            for job in dag.jobs:
                if not dag.finished(job) and (receipt := receipt_of(job)):
                    if is_executing(dag.workflow):
                        lock(receipt.study_folder.resolve())
                    judge(dag, job, receipt)
        except (InputError, OSError) as error:
            sys.exit(str(error))
        await update_needrun(dag, *arguments, **options)
        if is_executing(dag.workflow) and not dag.workflow.touch:
            keep_altered(dag.needrun_jobs())

    async def ignore_times(job: Job) -> float | None:
        return float("inf") if job in standing else await output_mintime(job)

    def note_start(persistence: Any, job: Job, *arguments: Any, **options: Any) -> None:
        if receipt := receipt_of(job):
            receipt.begin()
        started(persistence, job, *arguments, **options)

    async def write_receipt(persistence: Any, job: Job) -> None:
        await finished(persistence, job)
        if receipt := receipt_of(job):
            dropped = receipt.write(prune=not persistence.dag.workflow.touch)
            say_deleted(dropped, "no longer part of the study")

    DAG.update_needrun = judge_first
    Job.output_mintime = property(ignore_times)
    PersistenceBase.started = note_start
    PersistenceBase.finished = write_receipt
