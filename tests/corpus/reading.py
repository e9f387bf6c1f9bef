from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.source import Reading


def read(path, **options):
    return read_collection(path, Reading.checked(options))


def contents(path, **options):
    """Each document's id, label and term counts."""
    documents = read(path, **options).documents
    return [
        (
            name,
            label if isinstance(label, str) else None,
            {t: n for t, n in zip(documents.vocabulary, row, strict=True) if n},
        )
        for name, label, row in zip(
            documents.rows["id"], documents.labels, documents.X.toarray(), strict=True
        )
    ]
