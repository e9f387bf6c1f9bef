"""Multinomial naive Bayes whose counts are weighted by a credibility function."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.bayes.weights import LogWeights
from pipelinelib.corpus.splits import inner_folds
from pipelinelib.credibility.factors import GraphFactors
from pipelinelib.credibility.links import as_links, require_columns
from pipelinelib.credibility.names import TERMINALS, read_formula
from pipelinelib.errors import InputError
from pipelinelib.estimators.base import ProbabilisticClassifier, seed_of
from pipelinelib.estimators.inputs import checked_weights
from pipelinelib.estimators.options import check_options, terminals_for
from pipelinelib.evolve.champion import Search
from pipelinelib.evolve.settings import Evolution
from pipelinelib.formula.operators import PAPER_OPERATORS
from pipelinelib.formula.tree import terminals_of
from pipelinelib.randomness import stream_seed

# Evolved to do no harm on any collection. docs/python.md says how.
DEFAULT_FORMULA = "(AM + 0.2) * (P + 0.1) ** 0.42"


class WeightedBayes(ProbabilisticClassifier):
    definitions: str
    scale: float
    unseen_terms: str

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        X = self._new_data(X, tidy=False)
        scores = np.full((X.shape[0], len(self.classes_)), -np.inf)  # for a class of weight zero
        scores[:, self.trained_classes_] = self.log_weights_.log_joint(X)
        if self.factors_ is None and links is not None:
            raise InputError("links were given to predict but not to fit.")
        if self.factors_ is not None:
            require_columns([] if links is None else list(links.keys()), self.link_columns_)
            new = as_links(links, X.shape[0])
            scores += self.factors_.citations(new) + self.factors_.authors(new)
        return scores

    def _fit_formula(
        self, formula: str, X: sparse.csr_array, y: NDArray, weights: NDArray | None, links: Any
    ) -> Self:
        tree, classes = read_formula(formula), len(self.classes_)
        known = None if links is None else as_links(links, len(y))
        if weights is not None and not weights.all():
            kept = np.flatnonzero(weights)
            X, y, weights, known = (
                X[kept],
                y[kept],
                weights[kept],
                known and [known[i] for i in kept],
            )
        table, features = terminals_for(terminals_of([tree]), X, y, self.definitions, weights)
        table = table.with_term_values(features)
        self.trained_classes_ = table.classes
        self.log_weights_ = LogWeights(tree, table, self.scale, self.unseen_terms)
        self.factors_ = None if known is None else GraphFactors(known, y, classes)
        self.link_columns_ = [
            name for name in ("references", "authors") if any(getattr(x, name) for x in known or ())
        ]
        return self


class CredibilityNB(WeightedBayes):
    """Naive Bayes with θ(t, c) = (F w + 1) / (Σ F w + |V|), where w = `scale` * `formula`.

    `X` holds term counts, shape (documents, terms). `links`, a DataFrame with a row per
    document and any of `id`, `references`, `cited_by` and `authors`, adds the graph factors.
    """

    def __init__(
        self,
        formula: str = DEFAULT_FORMULA,
        definitions: str = "textbook",
        scale: float = 10,
        unseen_terms: str = "ignore",
    ) -> None:
        self.formula = formula
        self.definitions = definitions
        self.scale = scale
        self.unseen_terms = unseen_terms

    def fit(self, X: Any, y: Any, sample_weight: Any = None, links: Any = None) -> Self:
        """A weight of k counts a document k times."""
        check_options(self.definitions, self.scale, self.unseen_terms)
        X, y = self._training_data(X, y)
        weights = None if sample_weight is None else checked_weights(sample_weight, len(y))
        return self._fit_formula(self.formula, X, y, weights, links)


class EvolvedCredibilityNB(WeightedBayes):
    """`CredibilityNB` with a formula evolved on `folds` folds of the training data.

    After `fit`, `formula_` is the champion. Its `fitness_` is optimistic, and is no accuracy.
    """

    def __init__(
        self,
        *,
        population: int = 100,
        generations: int = 50,
        crossover: float = 0.8,
        mutation: float = 0.05,
        refinement: float = 0,
        max_depth: int = 8,
        parsimony: float = 0,
        constants: bool = True,
        champion: str = "all_folds",
        fitness: str = "micro_f1",
        operators: Sequence[str] = PAPER_OPERATORS,
        terminals: Sequence[str] = (),
        only: Sequence[str] = (),
        exclude: Sequence[str] = (),
        folds: int = 10,
        definitions: str = "textbook",
        scale: float = 10,
        unseen_terms: str = "ignore",
        threads: int = 1,
        random_state: Any = None,
    ) -> None:
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.refinement = refinement
        self.max_depth = max_depth
        self.parsimony = parsimony
        self.constants = constants
        self.champion = champion
        self.fitness = fitness
        self.operators = operators
        self.terminals = terminals
        self.only = only
        self.exclude = exclude
        self.folds = folds
        self.definitions = definitions
        self.scale = scale
        self.unseen_terms = unseen_terms
        self.threads = threads
        self.random_state = random_state

    def fit(self, X: Any, y: Any, links: Any = None) -> Self:
        check_options(self.definitions, self.scale, self.unseen_terms)
        settings = Evolution.checked({key: getattr(self, key) for key in Evolution.model_fields})
        settings.check("", TERMINALS, inherited=Evolution())
        X, y = self._training_data(X, y)
        seed = seed_of(self.random_state)
        fold_of = inner_folds(X, y, max(self.folds, 1), seed)
        if not fold_of.any():
            raise InputError(
                f"Evolution needs 2 folds and 2 distinct documents: n_samples={len(y)}."
            )

        def evaluator(fold: int, names: Sequence[str]) -> Evaluator:
            test = fold_of == fold
            terminals = terminals_for(names, X[~test], y[~test], self.definitions)
            return Evaluator(*terminals, X[test], y[test], self.scale, self.unseen_terms)

        seeds = [stream_seed(seed, "evolve", fold) for fold in range(fold_of.max() + 1)]
        found = Search([evaluator], seeds, settings, self.threads).run()
        self.formula_, self.fitness_ = found["formula"], found["fitness"]
        return self._fit_formula(self.formula_, X, y, None, links)
