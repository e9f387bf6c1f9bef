"""What the parts beyond the paper achieve, on a finished study's collections."""

import json
from collections.abc import Iterator
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
from cleanlab.rank import get_label_quality_scores
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from benchmarks.inputs import Inputs, whole
from pipelinelib import CredenceClassifier, score_formulas
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import Featuriser
from pipelinelib.classifier.rivals import linear_svm
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.voters import chosen_voters
from pipelinelib.corpus.stored import Half, load_half
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.estimators.svm import TunedSVM
from pipelinelib.review.suspects import rank_suspects
from pipelinelib.stats.measures import MEASURES, measure
from pipelinelib.stats.significance import paired_test

CLEANLAB_SCORES = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")


def held_out(model: Any, X: Any, y: NDArray, method: str) -> NDArray:
    pipeline, folds = (
        make_pipeline(TfidfTransformer(sublinear_tf=True), model),
        StratifiedKFold(5, shuffle=True, random_state=0),
    )
    return cross_val_predict(pipeline, X, y, cv=folds, method=method)


def noisy_labels(X: Any, y: NDArray) -> list[NDArray]:
    """A tenth flipped at random, and a tenth flipped to each class's most confusable neighbour."""
    rng, classes = np.random.default_rng(0), y.max() + 1
    flipped = rng.permutation(len(y)) < len(y) // 10
    mistakes = confusion_matrix(y, held_out(linear_svm(0.3, "balanced"), X, y, "predict"))
    np.fill_diagonal(mistakes, -1)
    targets = ((y + rng.integers(1, classes, len(y))) % classes, mistakes.argmax(axis=1)[y])
    return [np.where(flipped, target, y) for target in targets]


def rankings(X: Any, y: NDArray) -> Iterator[dict[str, NDArray]]:
    """Scores that are low for a suspect, grouped by the fit that they share."""
    found = rank_suspects(Examples.of_counts(X), y, Terms(), 0)
    print(f"  credence would stop after {found.likely_wrong / len(y):.1%}")
    yield {"credence": found.credibility}
    scores = held_out(linear_svm(0.3, "balanced"), X, y, "decision_function")
    own = y[:, None] == np.arange(scores.shape[1])
    yield {"svm margin": scores[own] - np.where(own, -np.inf, scores).max(axis=1)}
    for cost in (1, 10):
        probabilities = held_out(LogisticRegression(C=cost, max_iter=1000), X, y, "predict_proba")
        yield {
            f"cleanlab C={cost} {s}": get_label_quality_scores(y, probabilities, method=s)
            for s in CLEANLAB_SCORES
        }


def suspects(inputs: Inputs) -> None:
    """Average precision on whole collections: random flips, confusable flips, and their mean."""
    for folder, _ in inputs.real():
        documents = whole(folder)
        documents = documents.where(documents.rows["label"].notna())
        X, y, found = documents.X, np.unique(documents.labels, return_inverse=True)[1], {}
        for labels in noisy_labels(X, y):
            start = perf_counter()
            for group in rankings(X, labels):
                took = perf_counter() - start
                for method, scores in group.items():
                    found.setdefault(method, []).append(
                        (average_precision_score(labels != y, -scores), took)
                    )
                start = perf_counter()
        for method, ((first, took), (second, again)) in found.items():
            figures = f"{first:.3f} {second:.3f} mean {(first + second) / 2:.3f}"
            figures += f" {(took + again) / 2:6.1f} s"
            print(f"{folder.name:10} {method:44} {figures}", flush=True)


def cross_validated(half: Half, links: Any, labels: NDArray, **options: Any) -> str:
    """Trained on `labels`, and tested on the true ones."""
    scores = []
    for test in (half.fold == fold for fold in range(half.folds)):
        model = CredenceClassifier(0, **options)
        model.fit(half.X[~test], labels[~test], links[~test], half.group[~test])
        predicted = model.predict(half.X[test], links[test])[None]
        scores.append([measure(name, half.y[test], predicted)[0] for name in MEASURES])
    return "{:.1f}/{:.1f}".format(*100 * np.mean(scores, axis=0))


def parts(inputs: Inputs) -> None:
    """`credence` on the evolution half, without each of its parts in turn."""
    for folder, half in inputs.real():
        links = whole(folder).rows.iloc[half.rows][[*GRAPH_COLUMNS, "coauthors"]]
        print(folder.name, "whole", cross_validated(half, links, half.y), flush=True)
        examples = Examples.of_counts(half.X, links)
        blocks = Featuriser.learn(examples, Terms()).blocks(examples)
        voters = [voter.kind for voter in chosen_voters(None, blocks)]
        for name in voters:
            scores = cross_validated(half, links, half.y, voters=[v for v in voters if v != name])
            print(folder.name, "without", name, scores, flush=True)
        noisy = noisy_labels(half.X, half.y)[1]
        for title, drop_noisy in (("noisy labels", True), ("noisy, suspects kept", False)):
            scores = cross_validated(half, links, noisy, drop_noisy=drop_noisy)
            print(folder.name, title, scores, flush=True)


def text_only(inputs: Inputs) -> None:
    """`credence` against `svm` on the validation half of linked collections, without links."""
    for folder in inputs.folders():
        if whole(folder).rows["references"].map(len).any():
            half = load_half(folder / "documents.parquet", folder / "splits.parquet", "validation")
            found = []
            for estimator, fold in product((CredenceClassifier, TunedSVM), range(half.folds)):
                X, truth = half.test(fold)
                predicted = estimator(0).fit(*half.training(fold)).predict(X)[None]
                found.append([measure(name, truth, predicted)[0] for name in MEASURES])
            for name, scores in zip(MEASURES, np.transpose(found), strict=True):
                contest(f"{folder.name} {name}", *np.split(scores, 2))


def contest(title: str, ours: NDArray, theirs: NDArray) -> None:
    verdict = paired_test(ours - theirs, 0.99).verdict
    print(f"{title:20} {100 * ours.mean():.1f} against {100 * theirs.mean():.1f}: {verdict}")


def transfer(inputs: Inputs) -> None:
    """Each shared function against `nb_tuned`, on the evolution half of the collection left out."""
    for folder, half in inputs.real():
        functions = folder.parents[1] / "functions"
        formulas = [
            json.loads((functions / f"shared/without.{folder.name}.json").read_text())["formula"],
            json.loads((functions / f"{folder.name}.json").read_text())["control"]["formula"],
        ]
        folds = [
            score_formulas(formulas, *half.training(k), *half.test(k)) for k in range(half.folds)
        ]
        for name in MEASURES:
            contest(f"{folder.name} {name}", *np.transpose([fold[name] for fold in folds]))
