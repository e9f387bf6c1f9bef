"""The evaluator that evolution uses, as a function."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.credibility.names import read_formula
from pipelinelib.errors import InputError
from pipelinelib.estimators.inputs import as_counts
from pipelinelib.estimators.options import check_options, terminals_for
from pipelinelib.formula.tree import terminals_of
from pipelinelib.stats.measures import MEASURES


def score_formulas(
    formulas: Iterable[str],
    X_train: Any,
    y_train: Any,
    X_test: Any,
    y_test: Any,
    definitions: str = "textbook",
    unseen_terms: str = "ignore",
    scale: float = 10,
) -> pd.DataFrame:
    """Train naive Bayes with each formula as its credibility function, and test it.

    `X_train` and `X_test` hold term counts, shape (documents, terms), sparse or dense.
    Returns `formula`, `micro_f1` and `macro_f1`, as fractions, in the order given.
    """
    check_options(definitions, scale, unseen_terms)
    texts = [formulas] if isinstance(formulas, str) else list(formulas)
    trees = [read_formula(text) for text in texts]
    X_train, X_test = as_counts(X_train), as_counts(X_test)
    if X_train.shape[1] != X_test.shape[1]:
        raise InputError(f"X_train has {X_train.shape[1]} columns, X_test {X_test.shape[1]}.")
    for name, X, y in (("train", X_train, y_train), ("test", X_test, y_test)):
        if np.shape(y) != X.shape[:1]:
            raise InputError(f"X_{name} has {X.shape[0]} rows, y_{name} has shape {np.shape(y)}.")
        if np.any(pd.isna(y)):
            raise InputError(f"y_{name} has missing labels.")
    numbers = np.unique(np.concatenate([y_train, y_test]), return_inverse=True)[1]
    known, truth = np.split(numbers, [len(y_train)])
    terminals = terminals_for(terminals_of(trees), X_train, known, definitions)
    scores = Evaluator(*terminals, X_test, truth, scale, unseen_terms).scores(trees, *MEASURES)
    return pd.DataFrame({"formula": texts, **dict(zip(MEASURES, scores, strict=True))})
