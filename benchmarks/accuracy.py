"""What the parts beyond the paper achieve, on a finished study's collections."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.inputs import Inputs, whole
from benchmarks.suspects import noisy_labels, plausibility
from pipelinelib import CredenceClassifier, score_formulas
from pipelinelib.bayes.program import Cells
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import Featuriser
from pipelinelib.classifier.formula_svm import FormulaSVM, TerminalSource
from pipelinelib.classifier.lesson import Lesson
from pipelinelib.classifier.scorers import Scorer
from pipelinelib.classifier.solver import Objective
from pipelinelib.classifier.svm_search import HAND_MADE, SHARED_TUNING
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.voters import OF_TEXT, chosen_voters
from pipelinelib.corpus.stored import Half, load_half
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.credibility.names import SVM_TERMINALS, read_formula
from pipelinelib.estimators.svm import TunedSVM
from pipelinelib.formula.tree import Tree, terminals_of
from pipelinelib.stats.measures import MEASURES, measure
from pipelinelib.stats.significance import paired_test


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
        plausible = plausibility(TfidfTransformer(sublinear_tf=True).fit_transform(half.X), half.y)
        noisy = noisy_labels(half.y, plausible, 0)["confusable"]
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


def svm_transfer(inputs: Inputs) -> None:
    """Each shared SVM formula beside the hand-made, on the evolution half that was left out."""
    for folder, half in inputs.real():
        file = folder.parents[1] / f"functions/shared/gp_svm/without.{folder.name}.json"
        formulas = HAND_MADE | {"evolved": json.loads(file.read_text())["formula"]}
        trees = [read_formula(text, SVM_TERMINALS) for text in formulas.values()]
        scores = []
        for fold in range(half.folds):
            X, truth = half.test(fold)
            svm = FormulaSVM(
                *half.training(fold), X, TerminalSource("textbook"), terminals_of(trees)
            )
            guesses = [
                svm.classes[svm.margins(tree, SHARED_TUNING).argmax(axis=1)] for tree in trees
            ]
            scores.append(measure("micro_f1", truth, np.array(guesses)))
        *hand_made, evolved = np.transpose(scores)
        print(folder.name, formulas["evolved"])
        for name, theirs in zip(HAND_MADE, hand_made, strict=True):
            contest(f"  {name}", evolved, theirs)
        usual: list[Any] = [voter.kind for voter in OF_TEXT]
        panels = [[*usual, FormulaVoter(trees[-1])], usual]
        contest("  as a further voter", *(accuracies(half, voters) for voters in panels))


def accuracies(half: Half, voters: list[Any]) -> NDArray:
    model = CredenceClassifier(0, voters=voters)
    return np.array([model.fit(*half.training(k)).score(*half.test(k)) for k in range(half.folds)])


@dataclass(frozen=True)
class FormulaVoter:
    """An evolved formula as a further voter of `credence`."""

    kind: ClassVar[str] = "evolved_svm"
    blocks: ClassVar[tuple[str, ...]] = ("terms",)
    usual_weight: ClassVar[float] = 1.2
    tree: Tree

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        rows, idf = lesson.joined(self.blocks)
        known = np.flatnonzero(idf)
        presence = rows[:, known].sign().astype(float)
        table = TerminalSource("textbook").table(presence, lesson.y, terminals_of([self.tree]))
        values = Cells.of_table(table).values(self.tree).reshape(-1, len(table.classes))
        scale = np.zeros((len(idf), lesson.mass.shape[1]), np.float32)
        scale[np.ix_(known, table.classes)] = values[table.profile_of_term] / idf[known, None]

        def class_scale(classes: NDArray, squared: NDArray) -> None:
            squared[:] = scale[:, classes] ** 2

        return lesson.scorers(self.blocks, *lesson.margins(rows, Objective(0.7), class_scale))
