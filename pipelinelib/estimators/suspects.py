"""The credibility of each example: how likely its label is right, on out-of-fold evidence."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.documents import Documents, excerpts
from pipelinelib.corpus.splits import inner_folds
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.errors import counted
from pipelinelib.estimators.blend import blended, fit_blend
from pipelinelib.estimators.blocks import Graph
from pipelinelib.estimators.noise import label_credibility, true_class_posterior, without_noise
from pipelinelib.estimators.voters import held_out_votes, membership, voters_for
from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.randomness import stream_seed

FOLDS = 3
PASSES = 2


class Suspects(NamedTuple):
    credibility: NDArray
    suggested: NDArray  # the likeliest class other than the label
    likely_wrong: int


def rank_suspects(
    X: sparse.csr_array, labels: NDArray, links: Any = None, seed: int = 0
) -> Suspects:
    """Judge each label by voters that never saw it; the second pass learns without the suspects."""
    classes, y = np.unique(labels, return_inverse=True)
    blocks, member = (
        Graph.learn(links, len(y)).blocks(X, links),
        membership(X, y),
    )
    names = [name for name in voters_for(blocks) if name != "credibility_svm"]  # slow, and no help
    trusted, passes = np.ones(len(y), bool), []
    for number in range(PASSES):
        folds = inner_folds(X, y, FOLDS, stream_seed(seed, "suspects", number))
        passes.append(held_out_votes(names, blocks, member, folds, trusted))
        held_out = np.mean(passes, axis=0)
        scores = blended(held_out, *fit_blend(names, held_out, member))
        posterior = true_class_posterior(without_noise(scores, member), member)
        credibility = label_credibility(posterior, member)
        trusted = credibility >= 0.5
    suggested = classes[np.where(member, -1, posterior).argmax(axis=1)]
    return Suspects(credibility, suggested, round((1 - credibility).sum()))


def write_suspects(path: Path, documents: Documents, seed: int) -> str:
    """Write every labelled document, least credible first, and return where to stop reading."""
    documents = documents.for_training()
    found = rank_suspects(documents.X, documents.labels, documents.rows[GRAPH_COLUMNS], seed)
    ranked = documents.rows.assign(
        excerpt=excerpts(documents.rows), suggested=found.suggested, credibility=found.credibility
    )
    ranked = ranked.sort_values("credibility", kind="stable")
    ranked["credibility"] = [float(f"{value:.6g}") for value in ranked["credibility"]]
    ranked["review"] = np.where(np.arange(len(ranked)) < found.likely_wrong, "yes", "no")
    write_frame(
        path, ranked[["id", "label", "suggested", "credibility", "review", "excerpt", "place"]]
    )
    if not found.likely_wrong:
        return f"None of the {len(ranked):,} labels looks wrong."
    return (
        f"About {found.likely_wrong:,} of the {len(ranked):,} labels may be wrong. Read the first "
        f"{counted(found.likely_wrong, 'row')}, which have `review` set to yes, and stop there."
    )
