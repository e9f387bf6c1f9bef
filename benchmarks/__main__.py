"""Time every feature through each interface. Ratios compare within one run, on one core."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import (
    accuracy,
    commands,
    default_formula,
    encoders,
    library,
    loop,
    multi_label,
    promises,
    suspects,
    tasks,
)
from benchmarks.inputs import Inputs

SPEED = {
    "fitness": library.fitness,
    "evolution": library.evolution,
    "naive_bayes": library.naive_bayes,
    "classifiers": library.classifiers,
    "reading": library.reading,
    "one_text": library.one_text,
    "commands": commands.commands,
    "workflow": commands.workflow,
}
ON_REQUEST = {
    "tasks": tasks.tasks,
    "predicting": tasks.predicting,
    "many_classes": tasks.many_classes,
    "encoder_tasks": encoders.encoder_tasks,
    "encoding": encoders.encoding,
    "windows": encoders.windows,
    "encoder_suspects": encoders.encoder_suspects,
    "multi_label": multi_label.multi_label,
    "multi_label_suspects": multi_label.multi_label_suspects,
    "scaling": commands.scaling,
    "largest": commands.largest,
    "familiarity": loop.familiarity,
    "abstaining": loop.abstaining,
    "rounds": loop.rounds,
    "suspects": suspects.suspects,
    "parts": accuracy.parts,
    "text_only": accuracy.text_only,
    "promises": promises.promises,
    "transfer": accuracy.transfer,
    "svm_transfer": accuracy.svm_transfer,
    "find_default": default_formula.find_default,
    "check_default": default_formula.check_default,
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument(
    "sections", nargs="*", help=f"default: {', '.join(SPEED)}; also {', '.join(ON_REQUEST)}"
)
parser.add_argument(
    "--study",
    type=Path,
    nargs="+",
    default=[],
    help="finished studies' results, whose collections are used too",
)
parser.add_argument("--only", nargs="+", help="names of the collections or tasks to use")
parser.add_argument("--tasks", type=Path, help="a folder of NAME-train.csv.gz and NAME-test.csv.gz")
arguments = parser.parse_args()
with threadpool_limits(1):
    for section in arguments.sections or SPEED:
        print(f"\n## {section}", flush=True)
        (SPEED | ON_REQUEST)[section](Inputs(arguments.study, arguments.only, arguments.tasks))
