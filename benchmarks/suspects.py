"""Finding wrong labels, beside cleanlab, under three kinds of noise."""

from collections import defaultdict
from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np
from cleanlab.rank import get_label_quality_scores
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.inputs import Inputs, whole
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.terms import Terms
from pipelinelib.review.suspects import rank_suspects

WRONG_SHARE = 0.1
DRAWS = 3
CLEANLAB_COSTS = (1, 10)
CLEANLAB_SCORES = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")


def held_out_probabilities(model: Any, X: Any, y: NDArray) -> NDArray:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_predict(model, X, y, cv=folds, method="predict_proba")


def plausibility(X: Any, y: NDArray) -> NDArray:
    """Of each class for each document, by nearest neighbours, which neither contestant uses."""
    votes = held_out_probabilities(
        KNeighborsClassifier(30, weights="distance", metric="cosine"), X, y
    )
    return softmax(np.log(votes + 0.01 / votes.shape[1]), axis=1)


def noisy_labels(y: NDArray, plausible: NDArray, draw: int) -> dict[str, NDArray]:
    """A tenth wrong: at random; towards each class's most confusable one; and on hard documents.

    A hard document is chosen as often as other classes are plausible, and gets one of those.
    """
    rng = np.random.default_rng(draw)
    documents, classes = plausible.shape
    number = round(WRONG_SHARE * documents)
    is_flipped = rng.permutation(documents) < number
    mistakes = confusion_matrix(y, plausible.argmax(axis=1))
    np.fill_diagonal(mistakes, -1)
    others = np.where(np.arange(classes) == y[:, None], 0, plausible)
    hardness = others.sum(axis=1)
    hard = y.copy()
    for row in rng.choice(documents, number, replace=False, p=hardness / hardness.sum()):
        hard[row] = rng.choice(classes, p=others[row] / hardness[row])
    return {
        "random": np.where(is_flipped, (y + rng.integers(1, classes, documents)) % classes, y),
        "confusable": np.where(is_flipped, mistakes.argmax(axis=1)[y], y),
        "hard": hard,
    }


def collections(inputs: Inputs) -> Iterator[tuple[str, Examples, Any, NDArray]]:
    """Each one's name, its documents for Credence and as tf-idf, and its labels."""
    for folder in inputs.folders():
        documents = whole(folder)
        documents = documents.where(documents.rows["label"].notna())
        X = TfidfTransformer(sublinear_tf=True).fit_transform(documents.X)
        yield folder.name, Examples.of_counts(documents.X), X, documents.labels
    for name in (inputs.only or inputs.task_names()[1:]) if inputs.tasks else ():
        rows = inputs.task(name)
        X = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=2).fit_transform(
            rows["text"]
        )
        yield name, Examples(texts=rows["text"].tolist()), X, rows["label"].to_numpy()


def suspects(inputs: Inputs) -> None:
    """Mean average precision. cleanlab has its best cost and score for each kind of noise."""
    for name, examples, X, labels in collections(inputs):
        y = np.unique(labels, return_inverse=True)[1]
        plausible = plausibility(X, y)
        ours = defaultdict(list)
        theirs: dict[str, Any] = defaultdict(lambda: defaultdict(list))
        took = np.zeros(2)
        for draw in range(DRAWS):
            for kind, given in noisy_labels(y, plausible, draw).items():
                start = perf_counter()
                found = rank_suspects(examples, given, Terms(), draw)
                middle = perf_counter()
                precision = average_precision_score(given != y, -found.credibility)
                ours[kind].append((precision, found.likely_wrong / len(y)))
                for setting, quality in cleanlab_scores(X, given):
                    theirs[kind][setting].append(average_precision_score(given != y, -quality))
                took += middle - start, (perf_counter() - middle) / len(CLEANLAB_COSTS)
        for kind, draws in ours.items():
            precision, flagged = np.mean(draws, axis=0)
            best = max(map(np.mean, theirs[kind].values()))
            print(f"{name:10} {kind:11} {precision:.3f}  cleanlab {best:.3f}  flags {flagged:.1%}")
        print(
            f"{name:10} cleanlab's classifier takes {took[1] / took[0]:.1f} times as long",
            flush=True,
        )


def cleanlab_scores(X: Any, y: NDArray) -> Iterator[tuple[Any, NDArray]]:
    for cost in CLEANLAB_COSTS:
        probabilities = held_out_probabilities(LogisticRegression(C=cost, max_iter=1000), X, y)
        for score in CLEANLAB_SCORES:
            yield (cost, score), get_label_quality_scores(y, probabilities, method=score)
