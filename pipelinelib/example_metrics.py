"""A metric as a user would write one. studies/experiments.yaml names it by its import path."""

import numpy as np
from numpy.typing import NDArray

from pipelinelib.credibility.own_metrics import CellCounts


def relevance_frequency(counts: CellCounts) -> NDArray:
    """It grows with the odds that a document which has the term is in the class."""
    elsewhere = counts.Dt - counts.D
    return np.log2(2 + counts.D / np.maximum(elsewhere, 1))
