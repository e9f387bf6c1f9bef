"""The Python interface."""

import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.inputs import SIZES, Inputs, seconds, show, write_generated
from benchmarks.peers import DenseFold
from benchmarks.rivals import SVM
from pipelinelib import (
    CredenceClassifier,
    CredibilityNB,
    EvolvedCredibilityNB,
    TextClassifier,
    load_model,
    score_formulas,
)
from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.source import Reading
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.estimators.baselines import BASELINES
from pipelinelib.estimators.svm import TunedSVM
from pipelinelib.evolve.search import evolve
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.text import to_text
from pipelinelib.formula.tree import Tree

PEER_SAMPLE = 30


def one_run(X: Any, y: NDArray, X_test: Any, truth: NDArray, generations: int = 50) -> list[Tree]:
    """The distinct trees that a run meets."""
    evaluator, met = Evaluator(metric_table(X, y, "textbook"), {}, X_test, truth, 10, "ignore"), []

    def fitness(trees: Sequence[Tree]) -> NDArray:
        met.extend(trees)
        return evaluator.scores(trees, "micro_f1")[0]

    evolve(fitness, Evolution(generations=generations), 0)
    return met


def fitness(inputs: Inputs) -> None:
    """NumPy's time is scaled up from a sample of the trees."""
    for name, *fold in inputs.matrices():
        trees = one_run(*fold)
        sample, dense = trees[:: len(trees) // PEER_SAMPLE], DenseFold(*fold)
        theirs = sum(seconds(dense.numpy_score, tree) for tree in sample) * len(trees) / len(sample)
        ours = seconds(score_formulas, list(map(to_text, trees)), *fold)
        show(f"{name}, {len(trees)} formulas", ours, numpy=theirs)


def evolution(inputs: Inputs) -> None:
    for name, *fold in inputs.matrices():
        one_run(*fold, 1)
        deap = seconds(DenseFold(*fold).deap_run, 100, 3)
        show(f"{name}, 3 generations", seconds(one_run, *fold, 3), deap=deap)
        show(
            f"{name}, the whole estimator",
            seconds(EvolvedCredibilityNB(random_state=0).fit, *fold[:2]),
        )


def fit_and_predict(estimator: Any, X: Any, y: NDArray, X_test: Any, _: NDArray) -> None:
    estimator.fit(X, y).predict(X_test)


def naive_bayes(inputs: Inputs) -> None:
    for name, *fold in inputs.matrices():
        ours, theirs = (
            seconds(fit_and_predict, e, *fold, repeats=7)
            for e in (CredibilityNB("IG"), MultinomialNB())
        )
        show(name, ours, MultinomialNB=theirs)


def classifiers(inputs: Inputs) -> None:
    """The cost of fitting alone."""
    warnings.filterwarnings("ignore", "Stochastic Optimizer")
    CredenceClassifier().fit(np.eye(4), [0, 1, 0, 1])  # which loads the solver
    for name, X, y, *_ in inputs.matrices():
        ours = seconds(CredenceClassifier(0, n_jobs=1).fit, X, y)
        theirs = seconds(TunedSVM(0).fit, X, y)
        show(f"{name}, credence", ours, svm=theirs)
        for baseline, make in BASELINES.items():
            show(f"{name}, {baseline}", seconds(make(*X.shape).fit, sparse.csr_matrix(X), y))


def reading(_: Inputs) -> None:
    def with_pandas(path: Path) -> None:
        CountVectorizer().fit_transform(pd.read_csv(path)["text"])

    short_texts = (100_000, 20_000, 50, 10)
    for name, size in (SIZES | {"short texts": short_texts}).items():
        with tempfile.TemporaryDirectory() as folder:
            path = write_generated(Path(folder, "a.csv"), *size)
            theirs = seconds(with_pandas, path, repeats=3)
            for language in (None, "english"):
                ours = seconds(read_collection, path, Reading(language=language), repeats=3)
                show(f"{name}, language {language}", ours, CountVectorizer=theirs)


def one_text(_: Inputs) -> None:
    """A loaded model, called for one string at a time."""
    with tempfile.TemporaryDirectory() as folder:
        rows = pd.read_csv(write_generated(Path(folder, "a.csv"), 10_000, 20_000, 50, 10))
        TextClassifier().fit(rows["text"], rows["label"]).save(Path(folder, "model"))
        model = load_model(Path(folder, "model"))
    script = make_pipeline(SVM().features(), LinearSVC()).fit(rows["text"], rows["label"])

    def one_by_one(classifier: Any) -> None:
        for text in rows["text"][:1000]:
            classifier.predict([text])

    theirs = seconds(one_by_one, script, repeats=3)
    show("1,000 calls", seconds(one_by_one, model, repeats=3), scikit_learn=theirs)
