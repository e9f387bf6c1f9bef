from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.source import Reading
from pipelinelib.files.formats import open_records
from pipelinelib.files.request import Request

DROPPED = "Dropped 1 document with several classes. To keep them, set `multi_label: true`."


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


def texts(path, **options):
    return list(read(path, **options).documents.rows["text"])


def new_texts(path, **options):
    """The texts as `predict` reads them."""
    with open_records(path, Request(Reading.checked(options), labelled=False)) as (_, records):
        return [text for some in records for text in some.text]
