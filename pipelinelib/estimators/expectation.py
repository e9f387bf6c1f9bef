"""What accuracy to expect of a model, in sentences."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pipelinelib.corpus.documents import Documents
from pipelinelib.corpus.splits import COPY, duplicate_reasons
from pipelinelib.errors import counted
from pipelinelib.estimators.credence import CredenceClassifier
from pipelinelib.stats.measures import macro_f1

ACCEPTED_SHARES = (0.9, 0.75, 0.5, 0.25)
NEWEST_SHARE = 0.1
FEWEST_TESTED = 10


def held_out_sentences(documents: Documents, classifier: CredenceClassifier) -> list[str]:
    y = np.searchsorted(classifier.classes_, documents.labels)
    distinct = duplicate_reasons(y, documents.rows["terms_key"].to_numpy()) != COPY
    y, probabilities = y[distinct], classifier.held_out_probabilities_[distinct]
    best, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    period = " and of the same years" if documents.rows["year"].notna().any() else ""
    sentences = [
        f"Expect about {np.mean(best == y):.1%} accuracy "
        f"(macro-F1 {macro_f1(y, best[None])[0]:.1%}) "
        f"on documents like these{period}, going by {counted(len(y), 'held-out prediction')}."
    ]
    for share in ACCEPTED_SHARES:
        threshold = np.floor(1000 * np.quantile(confidence, 1 - share)) / 1000
        accepted = confidence >= threshold
        if FEWEST_TESTED <= accepted.sum() < len(y):
            sentences.append(
                f"A confidence of {threshold:.3f} or more accepts {accepted.mean():.0%} "
                f"of documents, with {np.mean(best[accepted] == y[accepted]):.1%} accuracy."
            )
    return list(dict.fromkeys(sentences))


def newest_test(
    documents: Documents, fit: Callable[[Documents, bool], CredenceClassifier]
) -> tuple[bool, list[str]]:
    """Test on the last years that hold a tenth of the documents: does the year help there?"""
    years = documents.rows["year"].to_numpy(float, na_value=np.nan)
    if np.isnan(years).all():
        return False, []
    first = int(np.nanquantile(years, 1 - NEWEST_SHARE, method="higher"))
    older, keys = documents.where(years < first), documents.rows["terms_key"]
    newest = documents.where((years >= first) & ~keys.isin(older.rows["terms_key"]).to_numpy())
    if min(len(older.rows), len(newest.rows)) < FEWEST_TESTED or older.rows["label"].nunique() < 2:
        return False, ["There are too few years or documents for a test on the newest ones."]
    # Citations that the newest documents make or receive had not happened yet.
    future = set(documents.rows["id"][years >= first])
    older.rows["cited_by"] = pd.Series([list(set(ids) - future) for ids in older.rows["cited_by"]])
    newest.rows["cited_by"] = pd.Series([[] for _ in range(len(newest.rows))])
    outcomes = []
    for classifier in (fit(older, False), fit(older, True)):
        probabilities = classifier.predict_proba(newest.X, newest.rows)
        right = classifier.classes_[probabilities.argmax(axis=1)] == newest.labels
        outcomes.append((right.mean(), probabilities.max(axis=1).mean()))
    dated = bool(outcomes[1][0] > outcomes[0][0])
    accuracy, confidence = outcomes[dated]
    return dated, [
        f"Trained on the years before {first} and tested on the {counted(len(right), 'document')} "
        f"since, it got {accuracy:.1%} right at a mean confidence of {confidence:.1%}. "
        "For documents of later years, go by this figure and not those above.",
        f"It {'uses' if dated else 'ignores'} the year: {'without' if dated else 'with'} it, "
        f"that test gave {outcomes[not dated][0]:.1%}.",
    ]
