from contextlib import closing
from pathlib import Path

import numpy as np

from pipelinelib.corpus.stored import load_half
from pipelinelib.credibility.factors import GraphFactors
from pipelinelib.credibility.links import GRAPH_COLUMNS, as_links
from pipelinelib.files import arrow, parquet
from pipelinelib.progress import progress
from pipelinelib.workflow.script import Output, run


def main(documents: Path, splits: Path, output: Output) -> None:
    """Write the graph factors of each validation document."""
    half = load_half(documents, splits, "validation")
    links = as_links(half.columns(documents, GRAPH_COLUMNS), len(half.y))
    with closing(parquet.GroupWriter(output)) as writer:
        for fold in progress(range(half.folds), half.folds, "graph factors"):
            tested = half.fold == fold
            training, test = (
                [links[i] for i in np.flatnonzero(part)] for part in (~tested, tested)
            )
            factors = GraphFactors(training, half.y[~tested], len(half.classes))
            values = {"citations": factors.citations(test), "authors": factors.authors(test)}
            document, label = np.nonzero(values["citations"] + values["authors"])
            keys = {
                "id": arrow.strings(str(test[number].id) for number in document),
                "document": document,
                "class": label,
            }
            writer.append(fold, keys | {name: v[document, label] for name, v in values.items()})


if __name__ == "__main__":
    run(main)
