"""One formula's log weights, kept in float64 for predicting."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.bayes.program import Cells
from pipelinelib.credibility.table import MetricTable
from pipelinelib.formula.tree import Tree

DENSE_SHARE = 1 / 16  # with more of the weights non-zero, storing the zeros is quicker


class LogWeights:
    """ln θ(t, c) = ln(1 + F w) - ln(total of c), whose first part is zero wherever F is."""

    def __init__(self, tree: Tree, table: MetricTable, scale: float, unseen_terms: str) -> None:
        self.log_prior, classes = table.log_prior, len(table.classes)
        mass = table.F * scale * Cells.of_table(table).values(tree)
        terms = table.terms_of_profile
        totals = np.bincount(table.cell_class, mass * terms[table.cell_profile], classes)
        self.log_totals = np.log(totals + terms.sum())
        # A row for each profile, after an empty one for the terms outside the vocabulary.
        self.row_of_term = table.profile_of_term + 1
        self.counted = np.r_[unseen_terms == "count", np.ones(len(terms))]
        cells = (np.log1p(mass), table.cell_class, np.r_[0, table.starts])
        rows = sparse.csr_array(cells, (len(self.counted), classes))
        self.rows = rows.toarray() if rows.nnz > DENSE_SHARE * len(terms) * classes else rows

    def log_joint(self, X: sparse.csr_array) -> NDArray:
        """Shape (documents, the table's classes)."""
        by_row = (X.data, self.row_of_term.take(X.indices), X.indptr)
        X = sparse.csr_array(by_row, (X.shape[0], len(self.counted)))
        return X @ self.rows + (self.log_prior - np.outer(X @ self.counted, self.log_totals))
