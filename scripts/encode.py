from pathlib import Path

from pipelinelib.corpus.source import check_encodable
from pipelinelib.encoders.stored import unpacked, write_vectors
from pipelinelib.files import parquet
from pipelinelib.files.json_files import read_json
from pipelinelib.workflow.script import Output, run


def main(documents: Path, reading: Path, encoder: Path, threads: int, vectors: Output) -> None:
    """Write a vector for each of a collection's documents."""
    check_encodable(read_json(reading)["intake"]["format"], None)
    table = parquet.read(documents, ["id", "text"])
    with unpacked(encoder) as (named, folder):
        found = named.found_at(folder).encode(table["text"].to_pylist(), threads, cached=False)
    write_vectors(vectors, table["id"], found, named)


if __name__ == "__main__":
    run(main)
