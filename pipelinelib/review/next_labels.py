"""The documents most worth labelling: those that a model is least sure of, and all unalike."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.classifier.decision import Answers
from pipelinelib.classifier.ensemble import Judgement
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.multi_label import LabelSets
from pipelinelib.classifier.weighting import idf, sublinear, unit_rows
from pipelinelib.corpus.batches import Rows, are_blank, objects
from pipelinelib.corpus.copies import near_copy_groups
from pipelinelib.corpus.fingerprints import row_key
from pipelinelib.errors import InputError
from pipelinelib.review.sheets import CORRECTED, labels_cell

COLUMNS = ["id", "text", "suggested", "confidence", CORRECTED, "place", "fingerprint"]
CANDIDATES_FOR_EACH = 10
FEWEST_CANDIDATES = 2000
VARIETY = 0.5  # the power of a document's distance from those that are already chosen
CROWDING = 0.2  # the power of how often they are in doubt about the same classes
LEAST_WORTH = 1e-12


class Picker:
    """It keeps only the likeliest candidates, so its memory does not grow with the file."""

    def __init__(self, model: Model, number: int, answered: Collection[str] = ()) -> None:
        """`answered` has the row keys of documents that need not be asked about again."""
        if number < 1:
            raise InputError(f"The number of rows to label must be at least 1, not {number}.")
        self.model = model
        self.number = number
        self.answered = answered
        self.most = max(CANDIDATES_FOR_EACH * number, FEWEST_CANDIDATES) + len(answered)

    def candidates(self, rows: Rows, judgement: Judgement) -> pd.DataFrame:
        """Of one batch, leaving out what the model was trained on."""
        answers = judgement.answers
        doubt, contested = doubts(answers)
        signatures = judgement.examples.signatures()
        columns = {
            name: np.asarray(rows[name])
            for name in ("id", "text", "place", "cells")
            if name in rows
        }
        found = pd.DataFrame(columns, dtype=object).assign(
            suggested=objects(self.model.labels_given(judgement)),
            confidence=answers.confidence.round(4),
            # A text with nothing that the model knows is more often junk than a lesson.
            doubt=np.where(judgement.has_evidence, doubt, 0),
            contested=objects(contested.tolist()),
            signature=signatures,
        )
        return self._likeliest(found[~(are_blank(rows) | self.model.has_seen(signatures))])

    def chosen(self, batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """From each batch's `candidates`, the best first. It has `COLUMNS`, and any `cells`."""
        pool = None
        for batch in batches:
            pool = batch if pool is None else self._likeliest(pd.concat([pool, batch]))
        if pool is None or pool.empty:
            return pd.DataFrame(columns=COLUMNS)
        pool = pool.assign(fingerprint=list(map(row_key, pool["id"], pool["text"])))
        terms = self.model.ensemble.featuriser.terms
        counts = terms.counted(Examples(texts=pool["text"].tolist())).counts
        is_open = ~pool["fingerprint"].isin(self.answered).to_numpy()
        table = pool.iloc[varied(pool, counts, is_open, self.number)]
        table = table.assign(
            suggested=list(map(labels_cell, table["suggested"])), **{CORRECTED: ""}
        )
        return table[[*COLUMNS, *["cells"] * ("cells" in table)]]

    def _likeliest(self, found: pd.DataFrame) -> pd.DataFrame:
        found = found.sort_values("doubt", ascending=False, kind="stable")
        return found[~found["signature"].duplicated()][: self.most]


def doubts(answers: Answers | LabelSets) -> tuple[NDArray, NDArray]:
    """How unsure each answer is, from 0 to 1, and the two classes that are most in question."""
    if isinstance(answers, LabelSets):
        return 1 - answers.confidence, Answers(-np.abs(answers.scores)).leaders
    best, second = np.take_along_axis(answers.probabilities, answers.leaders, axis=1).T
    return 1 - (best - second), answers.leaders


def varied(pool: pd.DataFrame, counts: Any, is_open: NDArray, number: int) -> list[int]:
    """Rows in turn, each the most doubtful once its likeness to those before it is allowed for.

    Of a group of near-copies, one at most is taken, and none unless all of them are open.
    """
    doubt = pool["doubt"].to_numpy()
    contested = np.array(pool["contested"].tolist())
    times_contested = np.zeros(contested.max() + 1)
    copies = near_copy_groups(counts)
    is_open = ~np.isin(copies, copies[~is_open])
    rows = unit_rows(sublinear(counts), idf(counts))
    by_term = rows.T.tocsr()
    likeness = np.zeros(len(doubt))
    chosen: list[int] = []
    while len(chosen) < number and is_open.any():
        worth = doubt * (1 - likeness).clip(min=0) ** VARIETY
        worth /= (1 + times_contested[contested].sum(axis=1)) ** CROWDING
        best = int((np.maximum(worth, LEAST_WORTH) * is_open).argmax())
        times_contested[contested[best]] += 1
        chosen.append(best)
        is_open &= copies != copies[best]
        likeness = np.maximum(likeness, (rows[[best]] @ by_term).toarray()[0])
    return chosen
