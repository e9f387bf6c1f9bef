"""The options of the naive Bayes estimators, and the terminals that they call for."""

from collections.abc import Iterable

from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.credibility.definitions import DEFINITIONS
from pipelinelib.credibility.features import feature_metrics
from pipelinelib.credibility.names import PAPER_TERMINALS
from pipelinelib.credibility.table import MetricTable
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.errors import InputError
from pipelinelib.formula.arithmetic import CEILING


def check_options(definitions: str, scale: float, unseen_terms: str) -> None:
    if definitions not in DEFINITIONS:
        raise InputError(f"definitions must be 'textbook' or 'authors', not {definitions!r}.")
    if unseen_terms not in ("ignore", "count"):
        raise InputError(f"unseen_terms must be 'ignore' or 'count', not {unseen_terms!r}.")
    if not 0 < scale <= CEILING:
        raise InputError(f"scale must be above 0 and at most {CEILING:g}, not {scale!r}.")


def terminals_for(
    names: Iterable[str],
    X: sparse.csr_array,
    y: NDArray,
    definitions: str,
    weights: NDArray | None = None,
) -> tuple[MetricTable, dict[str, NDArray]]:
    """The paper's terminals among `names`, and the feature metrics among them."""
    paper = [name for name in names if name in PAPER_TERMINALS]
    return metric_table(X, y, definitions, paper, weights), feature_metrics(X, y, 0, names, weights)
