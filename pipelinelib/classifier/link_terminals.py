"""What each factor says of a document and a class, as terminals of a formula that joins them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.graph import Links
from pipelinelib.classifier.lesson import Lesson
from pipelinelib.classifier.scorers import total_score
from pipelinelib.classifier.voters import Bayes, overlap_factor
from pipelinelib.classifier.weighting import Block, Blocks, sublinear
from pipelinelib.corpus.label_sets import as_matrix
from pipelinelib.corpus.stored import Half
from pipelinelib.credibility.factors import STRENGTH, GraphFactors, log_factor
from pipelinelib.credibility.links import incidence
from pipelinelib.credibility.names import LINK_TERMINALS
from pipelinelib.credibility.table import bounded
from pipelinelib.formula.tree import Tree
from pipelinelib.stats.measures import ratio

TERMINAL_OF_BLOCK = {
    "neighbours": "Amsler",
    "references": "Coupling",
    "cited_by": "Cocitation",
    "authors": "Coauthors",
    "coauthors": "Coauthors",
    "venue": "Venue",
}
LEAST_SIMILARITY = 0.001  # so that a class with no word in common is not ruled out


class ReferenceBayes(Bayes):
    blocks = ("references",)


def fold_terminals(
    half: Half, fold: int, columns: Mapping[str, Any], bayes: Evaluator, content: Tree
) -> dict[str, NDArray]:
    """Each has shape (the fold's documents, classes), and is learnt from the other folds' labels.

    `columns` has the half's links and venues. `bayes` is this fold's, and scores `content`.
    """
    is_tested = half.fold == fold
    shape = int(is_tested.sum()), len(half.classes)
    logs = {name: np.zeros(shape) for name in LINK_TERMINALS}
    logs |= text_logs(bayes, content, shape)

    examples = Examples.of_counts(half.X, columns)
    training = examples.where(~is_tested)
    tested = examples.where(is_tested).all_links()
    factors = GraphFactors(training.all_links(), half.y[~is_tested], shape[1])
    logs["Citations"] = factors.citations(tested)
    logs["Authors"] = factors.authors(tested)

    blocks = Links.learn(training).blocks(examples)
    if venues := sorted(set(filter(None, columns.get("venue", ())))):
        numbers = {venue: number for number, venue in enumerate(venues)}
        blocks["venue"] = Block.of(incidence(([venue] for venue in columns["venue"]), numbers))
    blocks["terms"] = Block.of(sublinear(half.X))
    members = as_matrix(half.y, shape[1])
    lesson = Lesson(blocks, np.flatnonzero(~is_tested), members, np.ones(len(half.y)), {}, 1)
    tested_blocks = {name: block[np.flatnonzero(is_tested)] for name, block in blocks.items()}
    logs |= overlap_logs(lesson, tested_blocks, np.exp(logs["Prior"]))
    if "references" in blocks:
        evidence = total_score(ReferenceBayes().fit(lesson), tested_blocks)
        logs["References"] = evidence - evidence.max(axis=1, keepdims=True)
    return {name: bounded(np.exp(values)) for name, values in logs.items()}


def overlap_logs(lesson: Lesson, blocks: Blocks, prior: NDArray) -> dict[str, NDArray]:
    """A large class overlaps with everything, so some of these divide by the class's share."""

    def overlap(block: str) -> NDArray:
        return overlap_factor(lesson, block).credibility.score(blocks[block])

    similarity = ratio(overlap("terms"), prior) + LEAST_SIMILARITY
    logs = {"Similarity": np.log(similarity / similarity.max(axis=1, keepdims=True))}
    for block in blocks.keys() & TERMINAL_OF_BLOCK.keys():
        terminal = TERMINAL_OF_BLOCK[block]
        values = overlap(block)
        logs[terminal] = log_factor(values)
        if f"{terminal}Share" in LINK_TERMINALS:
            evened = STRENGTH * ratio(values, prior)
            logs[f"{terminal}Share"] = np.log1p(evened / (1 + evened.sum(axis=1, keepdims=True)))
    return logs


def text_logs(bayes: Evaluator, content: Tree, shape: tuple[int, int]) -> dict[str, NDArray]:
    """Naive Bayes takes every word for new evidence, so it is damped by the root of the length."""
    table = bayes.table
    likelihood = bayes.log_joint([content])[0] - table.log_prior
    likelihood -= likelihood.max(axis=1, keepdims=True)
    lengths = np.maximum(bayes.X.sum(axis=1), 1)
    logs = {name: np.full(shape, -np.inf) for name in ("Content", "Prior")}
    logs["Content"][:, table.classes] = likelihood / np.sqrt(lengths)[:, None]
    logs["Prior"][:, table.classes] = table.log_prior
    return logs
