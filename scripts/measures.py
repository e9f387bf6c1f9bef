from pathlib import Path

import pandas as pd

from pipelinelib.stats.scores import class_measures, confusions, each_method
from pipelinelib.workflow.script import Output, run


def main(predictions: list[Path], beta: float, measures: Output, matrices: Output) -> None:
    """Write each class's measures, and the confusion matrices."""
    of_classes = {}
    of_cells = {}
    for collection, method, rows in each_method(predictions):
        of_classes[collection, method] = class_measures(rows, beta)
        of_cells[collection, method] = confusions(rows)
    for file, frames in ((measures, of_classes), (matrices, of_cells)):
        whole = pd.concat(frames, names=["collection", "method"]).reset_index(level=[0, 1])
        whole.to_parquet(file, index=False)


if __name__ == "__main__":
    run(main)
