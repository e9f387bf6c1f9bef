import numpy as np
from scipy import sparse

from pipelinelib.bayes.evaluator import Evaluator
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.workflow.job import Job, run


def main(_: Job) -> None:
    X, y = sparse.csr_array(np.eye(2)), np.arange(2)
    Evaluator(metric_table(X, y, "textbook", []), {}, X, y, 1, "ignore").log_joint([(1.0,)])


if __name__ == "__main__":
    run(main)
