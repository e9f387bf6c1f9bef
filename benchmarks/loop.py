"""Abstaining, and choosing what to label, on public tasks."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.inputs import Inputs
from pipelinelib import TextClassifier, evaluate, next_to_label

TARGETS = (0.9, 0.97)
DRAWS = 3
ROUNDS = 8
ROUND_SIZE = 140
FIRST_ROWS = 385


def held_back(inputs: Inputs, name: str) -> pd.DataFrame:
    return pd.read_csv(inputs.task_file(name, "test"), keep_default_na=False)


def familiarity(inputs: Inputs) -> None:
    """CLINC150's test file against its queries that fit no class, in clinc-oos.csv.gz."""
    training = inputs.task("clinc")
    usual = held_back(inputs, "clinc")["text"]
    strange = pd.read_csv(inputs.task_file("clinc", "test").with_name("clinc-oos.csv.gz"))["text"]
    is_usual = np.arange(len(usual) + len(strange)) < len(usual)
    for encoder in (None, True):
        model = TextClassifier(encoder=encoder).fit(training["text"], training["label"])
        table = model.decide([*usual, *strange])
        is_unknown = table["decision"] == "unknown"
        print(
            f"encoder={encoder}: AUROC {roc_auc_score(is_usual, table['familiarity']):.3f}, "
            f"of the confidence {roc_auc_score(is_usual, table['confidence']):.3f}; unknown "
            f"{is_unknown[~is_usual].mean():.1%} of those, "
            f"{is_unknown[is_usual].mean():.1%} of the rest"
        )


def abstaining(inputs: Inputs) -> None:
    """On the test file: the share that is accepted, and its accuracy."""
    for name in inputs.task_names():
        training = inputs.task(name)
        test = held_back(inputs, name)
        model = TextClassifier().fit(training["text"], training["label"])
        for target in TARGETS:
            accepted, *_ = evaluate(model, test["text"], test["label"], min_accuracy=target)[
                "decisions"
            ]
            share = accepted["documents"] / len(test)
            print(f"{name:12} {target}: {share:.0%} at {accepted['accuracy'] or 0:.1%}", flush=True)


def rounds(inputs: Inputs) -> None:
    """Test accuracy after rounds of `next`, and with as many random rows, from the same start."""
    for name in inputs.only or inputs.task_names()[1:]:
        test = held_back(inputs, name)
        scores = []
        for draw in range(DRAWS):
            pool = inputs.task(name).sample(frac=1, random_state=draw, ignore_index=True)
            chosen = pool[:FIRST_ROWS]
            for _ in range(ROUNDS):
                picked = next_to_label(fitted(chosen), pool["text"], ROUND_SIZE)
                chosen = pd.concat([chosen, pool.loc[picked.index]])
            models = fitted(chosen), fitted(pool[: len(chosen)])
            scores.append([100 * model.score(test["text"], test["label"]) for model in models])
        ours, at_random = np.transpose(scores)
        gains = ", ".join(f"{gain:+.1f}" for gain in ours - at_random)
        print(f"{name:12} {ours.mean():.1f} against {at_random.mean():.1f} ({gains})", flush=True)


def fitted(rows: pd.DataFrame) -> Any:
    return TextClassifier().fit(rows["text"], rows["label"])
