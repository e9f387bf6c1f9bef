import pandas as pd

from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.stats.comparisons import compare, document_keys, overlap_notes
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    keys = {name: document_keys(**paths) for name, paths in job.each(job.settings["names"]).items()}
    scores, confidence = (
        pd.read_parquet(job.input["scores"]),
        job.settings["statistics"]["confidence"],
    )
    write_frame(job.output["comparisons"], compare(scores, confidence, overlap_notes(keys)))


if __name__ == "__main__":
    run(main)
