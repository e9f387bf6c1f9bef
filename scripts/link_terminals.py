from pathlib import Path

from pipelinelib.bayes.stored import StoredFolds
from pipelinelib.classifier.link_terminals import fold_terminals
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.credibility.names import read_formula
from pipelinelib.credibility.store import write_link_terminals
from pipelinelib.files.json_files import read_json
from pipelinelib.formula.tree import terminals_of
from pipelinelib.progress import progress
from pipelinelib.workflow.script import Json, Output, run


def main(
    half: str,
    function: Path,
    documents: Path,
    splits: Path,
    metrics: list[Path],
    features: Path | None,
    with_venue: bool,
    classifier: Json,
    own_metrics: Json,
    terminals: Output,
) -> None:
    """Write what each factor says of each document of one half, learnt from the other folds."""
    content = read_formula(read_json(function)["formula"], own_metrics)
    stored = StoredFolds.open(
        half, documents, splits, metrics, features, None, own_metrics, **classifier
    )
    part = stored.half
    columns = part.columns(documents, [*GRAPH_COLUMNS, "coauthors", *["venue"] * with_venue])
    folds = (
        fold_terminals(
            part, fold, columns, stored.evaluator(fold, terminals_of([content])), content
        )
        for fold in range(part.folds)
    )
    write_link_terminals(part, progress(folds, part.folds, "link terminals"), terminals)


if __name__ == "__main__":
    run(main)
