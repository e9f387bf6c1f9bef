import platform
from datetime import UTC, datetime

from pipelinelib.workflow.code import versions
from pipelinelib.workflow.job import Job, run, write_json


def main(job: Job) -> None:
    circumstances = {
        "versions": versions(),
        "platform": platform.platform(),
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    write_json(job.output["provenance"], job.settings | circumstances)


if __name__ == "__main__":
    run(main)
