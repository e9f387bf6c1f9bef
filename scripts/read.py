from pathlib import Path

from pipelinelib.corpus.collect import all_rows, collect, read_collection
from pipelinelib.corpus.source import Generated, Reading
from pipelinelib.corpus.synthetic import generate_papers
from pipelinelib.files.record import as_columns
from pipelinelib.workflow.job import Job, run, write_json


def main(job: Job) -> None:
    reading = Reading.checked(job.settings["reading"])
    files = job.input | {role: Path(path) for role, path in job.settings["paths"].items()}
    if job.settings["generate"]:
        papers = generate_papers(Generated.checked(job.settings["generate"]))
        place = "the generator of synthetic papers"
        collected = collect(all_rows(as_columns(papers), place), place, reading)
    else:
        collected = read_collection(files.pop("source"), reading, **files)
    collected.documents.save(job.output["documents"], job.output["vocabulary"])
    write_json(job.output["reading"], {"notes": collected.notes, "intake": collected.intake})


if __name__ == "__main__":
    run(main)
