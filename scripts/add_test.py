from pathlib import Path

from pipelinelib.corpus.documents import Documents
from pipelinelib.corpus.fixed_tests import overlap_sentences, with_test_set
from pipelinelib.files.json_files import read_json, write_json
from pipelinelib.workflow.script import Output, run


def main(
    name: str,
    training: list[Path],
    test: list[Path],
    with_links: bool,
    documents: Output,
    account: Output,
) -> None:
    """Put a test set after its training documents. Each is documents, vocabulary and reading."""
    both = with_test_set(Documents.load(*training[:2]), Documents.load(*test[:2]), with_links)
    overlap = overlap_sentences(name, both)
    notes = [*read_json(training[2])["notes"], *read_json(test[2])["notes"], *overlap]
    both.save(documents)
    write_json(account, {"notes": notes, "collection": name, "overlap": overlap})


if __name__ == "__main__":
    run(main)
