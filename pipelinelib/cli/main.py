"""Arguments of the `credence` command. Each subcommand imports its own libraries, when it runs."""

import argparse
import atexit
import gc
import io
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any

import pipelinelib
from pipelinelib.cli.options import (
    FILE_OPTIONS,
    LABEL_OPTIONS,
    TRAINING_OPTIONS,
    add_options,
    as_options,
)
from pipelinelib.encoders.names import encoder_name
from pipelinelib.errors import InputError

OBJECTS_BETWEEN_COLLECTIONS = 200_000
CHOICE_OF_ENCODER = (
    "also go by meaning, with a sentence encoder: a folder, or a name on the Hugging Face hub; "
    "alone, an English one of 23 MB, which is downloaded once"
)
COPY_OF_ENCODER = "a folder with a copy of the model's encoder (default: where it was in training)"
TABLE_OUTPUT = "a .csv, .tsv, .xlsx, .parquet or .jsonl file, or - for CSV on standard output"
EVALUATION_OUTPUT = "a .html or .json file; or a table, such as .xlsx, of the mistakes"
# Each command's purpose, and its function.
ON_FILES = {
    "train": ("train a model on labelled documents, and say what to expect", "documents:train"),
    "predict": ("classify new documents with a model", "predict:predict"),
    "evaluate": ("score a model on labelled documents", "review:evaluate"),
    "suspects": (
        "rank labelled documents by how likely their label is wrong",
        "documents:suspects",
    ),
    "next": ("pick the documents that are most worth labelling", "review:next_rows"),
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "credence", description="Credibility-aware document classification."
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {pipelinelib.__version__}"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run", add_help=False, help="run a study here; the arguments go to Snakemake"
    )

    about = "run a study for several seeds and gather the means; other arguments go to Snakemake"
    seeds = commands.add_parser("replicate", help=about, description=about, allow_abbrev=False)
    seeds.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2, 3, 4])
    seeds.add_argument(
        "--target",
        choices=["tables", "scores"],
        default="tables",
        help="scores adds svm and credence",
    )
    seeds.add_argument("--configfile", nargs="+", default=["studies/paper.yaml"])
    seeds.add_argument("--config", nargs="+", action="extend", default=[], metavar="KEY=VALUE")

    for name, (about, _) in ON_FILES.items():
        add_arguments(commands.add_parser(name, help=about, description=about), name)
    return parser


def add_arguments(command: argparse.ArgumentParser, name: str) -> None:
    has_model = name in ("predict", "evaluate", "next")
    if has_model:
        command.add_argument("model", type=Path)
    file = command.add_argument("file", type=Path, help="a table, a folder or an archive")
    file.required = False  # see `take_file_back`
    about = {"train": "the model's file", "evaluate": EVALUATION_OUTPUT}.get(name, TABLE_OUTPUT)
    command.add_argument("-o", "--output", type=Path, required=name != "evaluate", help=about)
    if name == "next":
        about = "how many rows (default: 50)"
        command.add_argument("-n", "--number", type=int, default=50, help=about)
    if name == "evaluate":
        about = "another model, to compare with by a paired test"
        command.add_argument("--against", type=Path, metavar="OLD_MODEL", help=about)
    if name in ("predict", "evaluate"):
        about = "accept only answers for which held-out folds support this accuracy, such as 0.97"
        command.add_argument("--min-accuracy", type=float, help=about)
    if name in ("predict", "suspects", "next"):
        about = "also copy these columns of the file, or alone all of them"
        command.add_argument("--keep", nargs="*", action="extend", metavar="COLUMN", help=about)
    if name in ("train", "suspects", "next"):
        about = "files from `suspects` or `next` with `corrected` filled in, the oldest first"
        several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
        command.add_argument("--corrections", type=Path, metavar="SHEET", help=about, **several)
    add_options(command, FILE_OPTIONS)
    command.add_argument("--citation-file", type=Path, help="lines of `citing cited`")
    command.add_argument("--coauthor-file", type=Path, help="lines of `id id authors_in_common`")
    about = COPY_OF_ENCODER if has_model else CHOICE_OF_ENCODER
    command.add_argument("--encoder", nargs="?", const=True, help=about)
    if name == "evaluate":
        add_options(command, LABEL_OPTIONS)
    if not has_model:
        add_options(command, LABEL_OPTIONS | TRAINING_OPTIONS)
        command.add_argument("--seed", type=int, default=0)


def take_file_back(parser: argparse.ArgumentParser, given: dict[str, Any]) -> None:
    """In `--label COLUMN FILE` or `--encoder FILE`, argparse gives the file to the option."""
    for key, fewest in (("label", 1), ("corrections", 1), ("keep", 0)):
        if given["file"] is None and len(given.get(key) or ()) > fewest:
            given["file"] = Path(given[key].pop())
    if given["file"] is None and isinstance(given["encoder"], str):
        given["file"] = Path(given["encoder"])
        given["encoder"] = True
    if given["file"] is None:
        parser.error("the following arguments are required: file")


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # the process is ours
        # Looking for garbage among the libraries' objects was a quarter of a short run.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack the letters of a label
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = build_parser()
    known, others = parser.parse_known_args(arguments)
    given = vars(known)
    command = given.pop("command")
    try:
        if command in ("run", "replicate"):
            pkgutil.resolve_name(f"pipelinelib.cli.studies:{command}")(others, **given)
        elif others:
            parser.error(f"unrecognized arguments: {' '.join(others)}")
        else:
            take_file_back(parser, given)
            given["encoder"] = encoder_name(given["encoder"])
            graphs = given.pop("citation_file"), given.pop("coauthor_file")
            if arguments is None:  # BLAS has no large job here, and its idle threads spin
                os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
            pkgutil.resolve_name(f"pipelinelib.cli.{ON_FILES[command][1]}")(graphs=graphs, **given)
    except InputError as error:
        sys.exit(f"credence: {as_options(str(error))}")
    except OSError as error:
        sys.exit(f"credence: {error.filename or command}: {error.strerror or error}")
    except KeyboardInterrupt:
        print("credence: interrupted.", file=sys.stderr)
        sys.exit(130)
