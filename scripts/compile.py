import numpy as np
from scipy import sparse

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.workflow.script import run


def main() -> None:
    """Score one formula, which leaves the compiled kernels in numba's cache."""
    X = sparse.csr_array(np.eye(2))
    y = np.arange(2)
    Evaluator(metric_table(X, y, "textbook", []), {}, X, y, 1, "ignore").log_joint([(1.0,)])


if __name__ == "__main__":
    run(main)
