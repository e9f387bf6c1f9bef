from pathlib import Path

from pipelinelib.files.download import fetch
from pipelinelib.files.location import Location
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    place = Location.checked(job.settings["places"][job.settings["sha256"]])
    mirror = job.settings["mirror"]
    fetch(place, job.output["file"], mirror and Path(mirror))


if __name__ == "__main__":
    run(main)
