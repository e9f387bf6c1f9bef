"""The credibility of each example: how likely its label is right, on out-of-fold evidence."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from pipelinelib.corpus.documents import Documents
from pipelinelib.corpus.splits import inner_folds
from pipelinelib.errors import counted
from pipelinelib.estimators.blend import blended, fit_blend
from pipelinelib.estimators.blocks import Graph
from pipelinelib.estimators.voters import held_out_votes, voters_for
from pipelinelib.randomness import stream_seed
from pipelinelib.spreadsheet import write_frame

FOLDS = 5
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
        y[:, None] == np.arange(len(classes)),
    )
    names = [name for name in voters_for(blocks) if name != "credibility_svm"]  # slow, and no help
    trusted, passes = np.ones(len(y), bool), []
    for number in range(PASSES):
        folds = inner_folds(X, y, FOLDS, stream_seed(seed, "suspects", number))
        passes.append(held_out_votes(names, blocks, member, folds, trusted))
        held_out = np.mean(passes, axis=0)
        probability = softmax(blended(held_out, *fit_blend(names, held_out, member)), axis=1)
        posterior = true_class_posterior(probability, member)
        # Nothing held out can speak for a class's only document, so it is not accused.
        credibility = np.where(member.sum(axis=0)[y] > 1, posterior[member], 1)
        trusted = credibility >= 0.5
    suggested = classes[np.where(member, -1, posterior).argmax(axis=1)]
    return Suspects(credibility, suggested, round((1 - credibility).sum()))


def true_class_posterior(probability: NDArray, member: NDArray) -> NDArray:
    """P(true class | document, label), with rates of mislabelling fitted by EM."""
    classes, y = member.shape[1], member.argmax(axis=1)

    def posterior(rates: NDArray) -> NDArray:
        joint = probability * rates.T[y]
        return joint / joint.sum(axis=1, keepdims=True)

    rates, by_label = 0.9 * np.eye(classes) + 0.1 / classes, sparse.csr_array(member.T, dtype=float)
    for _ in range(20):
        counts = (by_label @ posterior(rates)).T
        rates = counts + 10 * np.eye(classes) + 1 / classes
        rates /= rates.sum(axis=1, keepdims=True)
    return posterior(mislabelling_rates(counts))


def mislabelling_rates(counts: NDArray) -> NDArray:
    """P(label | true class): one rate for slips, and one of its own for each clear confusion.

    A free rate for every pair would learn the classifier's own mistakes and call them noise.
    """
    sizes, wrong = counts.sum(axis=1, keepdims=True) + 1, ~np.eye(len(counts), dtype=bool)

    def shared_rate(pairs: NDArray) -> float:
        return (counts[pairs].sum() + 1) / ((sizes * pairs).sum() + len(counts))

    by_chance = sizes * shared_rate(wrong)
    confused = wrong & (counts > by_chance + 3 * np.sqrt(by_chance) + 2) & (counts > 0.03 * sizes)
    rates = np.where(confused, counts / sizes, shared_rate(wrong & ~confused)) * wrong
    return rates + np.diag(np.maximum(1 - rates.sum(axis=1), 0.05))


def write_suspects(path: Path, documents: Documents, linked: bool, seed: int) -> str:
    """Write every labelled document, least credible first, and return where to stop reading."""
    documents = documents.for_training()
    found = rank_suspects(documents.X, documents.labels, documents.links(linked), seed)
    ranked = documents.rows.assign(suggested=found.suggested, credibility=found.credibility)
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
