"""The default formula of `CredibilityNB`: how it was found, and how it does on unseen documents."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from benchmarks.inputs import Inputs
from pipelinelib import CredibilityNB
from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.corpus.splits import inner_folds
from pipelinelib.corpus.stored import load_half
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.evolve.search import evolve
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.text import to_text
from pipelinelib.formula.tree import Tree
from pipelinelib.stats.label_sets import both_f1s

# These need no pass over the classes that lack a term, so the default is quick to fit.
QUICK_TERMINALS = ["TF", "DF", "sumTF", "sumDF", "AM", "DOM", "P", "NotP"]
FOLDS = 3
FEW_DOCUMENTS = 900
PLAIN = (0.1,)
TOLERATED_LOSS = 0.005
HARM = 5  # how many times as much a larger loss counts as a gain

Problem = tuple[str, Any, NDArray, Any, NDArray]  # a name; counts and labels to train, and to test


def problems(inputs: Inputs) -> Iterator[Problem]:
    """A study's halves, as it counted them and as `CountVectorizer` does; then the tasks."""

    def counted(name: str, texts: Any, y: Any, test_texts: Any, truth: Any) -> Problem:
        words = CountVectorizer(dtype=float)
        return name, words.fit_transform(texts), y, words.transform(test_texts), truth

    for folder, half in inputs.real():
        documents = folder / "documents.parquet"
        other = load_half(documents, folder / "splits.parquet", "validation")
        name = f"{folder.parents[1].name} {folder.name}"
        known = np.unique(half.X.indices)
        yield name, half.X[:, known], half.y, other.X[:, known], other.y
        texts, test_texts = (part.columns(documents, ["text"])["text"] for part in (half, other))
        if any(texts):
            yield counted(f"{name}, plain counts", texts, half.y, test_texts, other.y)
    for name in inputs.task_names():
        training = inputs.task(name)
        test = pd.read_csv(inputs.task_file(name, "test"), keep_default_na=False)
        labels = pd.factorize(pd.concat([training["label"], test["label"]]), sort=True)[0]
        y, truth = np.split(labels, [len(training)])
        yield counted(name, training["text"], y, test["text"], truth)


def fold_evaluators(X: sparse.csr_array, y: NDArray) -> list[Evaluator]:
    """Of shuffled folds, and of folds in the file's order, which often differ more."""
    in_order = pd.Series(y).groupby(y).rank(method="first", pct=True).to_numpy() * FOLDS
    splits = inner_folds(X, y, FOLDS, seed=0), np.ceil(in_order) - 1
    evaluators = []
    for held in (folds == fold for folds in splits for fold in range(FOLDS)):
        table = metric_table(X[~held], y[~held], "textbook", QUICK_TERMINALS)
        evaluators.append(Evaluator(table, {}, X[held], y[held], 10, "ignore"))
    return evaluators


def find_default(inputs: Inputs) -> None:
    """On folds of the training sides alone, whole, and cut down to few documents or two classes."""
    cases = []
    for _, counts, y, *_ in problems(inputs):
        X = sparse.csr_array(counts, dtype=float).sorted_indices()
        few = np.random.default_rng(0).permutation(len(y))[:FEW_DOCUMENTS]
        cases += [fold_evaluators(X, y), fold_evaluators(X[few], y[few])]
        two = np.isin(y, np.argsort(-np.bincount(y), kind="stable")[:2])
        cases += [fold_evaluators(X[two], y[two])] if two.sum() > FEW_DOCUMENTS else []

    def scores(trees: Sequence[Tree]) -> NDArray:
        """Shape (cases, trees)."""
        of_folds = [[fold.scores(trees, "micro_f1")[0] for fold in case] for case in cases]
        return np.mean(of_folds, axis=1)

    plain = scores([PLAIN])

    def fitness(trees: Sequence[Tree]) -> NDArray:
        gains = scores(trees) - plain
        return gains.mean(axis=0) + HARM * np.minimum(gains.min(axis=0) + TOLERATED_LOSS, 0)

    shares = {"crossover": 0.3, "mutation": 0.1, "refinement": 0.6}
    settings = Evolution(only=QUICK_TERMINALS, generations=40, parsimony=0.0005, **shares)
    run = evolve(fitness, settings, seed=0, starts=[PLAIN, (0.3,), ("+", "AM", 0.2)])
    gains = 100 * (scores([run.winner]) - plain)
    print(f"{to_text(run.winner)}: {gains.mean():+.1f} on average, {gains.min():+.1f} at worst")


def check_default(inputs: Inputs) -> None:
    """Micro/macro-F1 of `MultinomialNB`, then the points that the default and IG add to it."""
    gains = []
    for name, X, y, X_test, truth in problems(inputs):
        estimators = MultinomialNB(), CredibilityNB(), CredibilityNB("IG")
        predicted = (estimator.fit(X, y).predict(X_test) for estimator in estimators)
        plain, *ours = (100 * np.array(both_f1s(truth, guesses)) for guesses in predicted)
        gains.append(np.ravel(ours - plain))
        print(
            "{:40} {:.1f}/{:.1f}  {:+.1f}/{:+.1f}  {:+.1f}/{:+.1f}".format(name, *plain, *gains[-1])
        )
    for title, summary in (("mean", np.mean), ("worst", np.min)):
        print("{:50}  {:+.1f}/{:+.1f}  {:+.1f}/{:+.1f}".format(title, *summary(gains, axis=0)))
