"""The words behind a model's answers."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.decision import Answers
from pipelinelib.classifier.ensemble import Ensemble, Judgement
from pipelinelib.classifier.features import UNLINKED
from pipelinelib.classifier.multi_label import LabelSets
from pipelinelib.classifier.scorers import Linear
from pipelinelib.classifier.weighting import dense, for_entries, with_data
from pipelinelib.corpus.tokenise import phrase


class Claims(NamedTuple):
    """The labels that were given. Where documents have one each, it beat a runner-up."""

    documents: NDArray
    labels: NDArray
    runners_up: NDArray | None

    @classmethod
    def of(cls, answers: Answers | LabelSets) -> "Claims":
        """Document by document, and the likeliest first."""
        if isinstance(answers, Answers):
            return cls(np.arange(len(answers.leaders)), *answers.leaders.T)
        documents, labels = np.nonzero(answers.chosen)
        order = np.lexsort((-answers.scores[documents, labels], documents))
        return cls(documents, labels[order], None)


def leads_of_parts(
    ensemble: Ensemble, judgement: Judgement, claims: Claims, block: str
) -> sparse.csr_array:
    """Shape (claims, parts): what each adds to the label's score, less any runner-up's."""
    features = judgement.blocks[block]
    if ensemble.is_multi_label:
        values, parts = features.values[claims.documents], features.parts[claims.documents]
        features = replace(features, values=values, parts=parts)
    total = np.zeros(features.parts.nnz)
    for panel, rows in ensemble.panels_for(judgement.situations[claims.documents]):
        for scorer, share in zip(panel.scorers, panel.shares, strict=True):
            if isinstance(scorer, Linear) and scorer.block == block:
                lead = scorer.lead(features, claims.labels, claims.runners_up)
                total += for_entries(features.parts, share * rows) * lead
    return with_data(features.parts, total)


def evidence(ensemble: Ensemble, judgement: Judgement) -> sparse.csr_array:
    """As `leads_of_parts`, with a column for each word of the examples and then for each pair."""
    claims = Claims.of(judgement.answers)
    words = leads_of_parts(ensemble, judgement, claims, "terms")
    if "letters" in judgement.blocks:
        words.data += leads_of_parts(ensemble, judgement, claims, "letters").data
    pairs = judgement.examples.pairs
    if pairs is None or "pairs" not in judgement.blocks:
        return words
    first, second = pairs.words.T
    # What a word adds by opening the text is its own.
    columns = np.where(first < 0, second, words.shape[1] + np.arange(len(first), dtype=np.int32))
    leads = leads_of_parts(ensemble, judgement, claims, "pairs")
    shape = words.shape[0], words.shape[1] + len(first)
    leads = sparse.csr_array((leads.data, columns[leads.indices], leads.indptr.copy()), shape)
    leads.sum_duplicates()
    words.resize(shape)
    return words + leads


class TellingTerms:
    """For each of the `Claims`, up to `number` terms that favour its label, strongest first."""

    def __init__(self, ensemble: Ensemble, judgement: Judgement, number: int | None) -> None:
        leads = evidence(ensemble, judgement)
        documents = np.arange(leads.shape[0] + 1)
        favours = np.flatnonzero(leads.data > 0)
        rows = for_entries(leads, documents[:-1])[favours]
        # Positive floats are in the order of their bits, so one key sorts by row and strength.
        bits = leads.data[favours].astype(np.float32).view(np.int32)
        order = favours[np.argsort((rows << 32) - bits, kind="stable")]
        rank = np.arange(len(rows)) - np.searchsorted(rows, documents)[rows]
        is_shown = rank < (number or len(rows))
        self._starts = np.searchsorted(rows[is_shown], documents).tolist()
        self._strengths = leads.data[order[is_shown]]
        self._columns = leads.indices[order[is_shown]]
        self._examples = judgement.examples

    def with_strengths(self) -> list[dict[str, float]]:
        """Each claim's terms, with what each adds to it."""
        terms = list(zip(self._names(" "), self._strengths.tolist(), strict=True))
        return [dict(terms[start:stop]) for start, stop in pairwise(self._starts)]

    def lines(self) -> list[str]:
        """Each claim's terms, with spaces between them and `_` inside a phrase."""
        names = self._names("_")
        return [" ".join(names[start:stop]) for start, stop in pairwise(self._starts)]

    def _names(self, space: str) -> list[str]:
        vocabulary: Any = self._examples.vocabulary
        pairs: Any = self._examples.pairs
        shown, which = np.unique(self._columns, return_inverse=True)
        is_word = shown < len(vocabulary)
        names = [vocabulary[word] for word in shown[is_word].tolist()]
        if not is_word.all():
            words = pairs.words[shown[~is_word] - len(vocabulary)].tolist()
            names += [phrase(vocabulary[one], vocabulary[other], space) for one, other in words]
        return list(map(names.__getitem__, which.tolist()))


def credible_terms(ensemble: Ensemble, number: int) -> list[list[str]]:
    """For each class, the terms that weigh most for it, against the mean of the classes."""
    vocabulary = ensemble.featuriser.terms.vocabulary
    panel = ensemble.panels[UNLINKED]
    weights: Any = sum(
        sparse.csc_array(scorer.weights) * share
        for scorer, share in zip(panel.scorers, panel.shares, strict=True)
        if isinstance(scorer, Linear) and scorer.block == "terms"
    )
    mean = weights.mean(axis=1)
    found = []
    for label in range(weights.shape[1]):
        lead: NDArray = dense(weights[:, [label]])[:, 0] - mean
        favour = np.flatnonzero(lead > 0)
        strongest = favour[np.argsort(-lead[favour], kind="stable")[:number]]
        found.append([vocabulary[term] for term in strongest])
    return found
