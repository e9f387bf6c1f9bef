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
from pipelinelib.cli.options import FILE_OPTIONS, TRAINING_OPTIONS, add_options, as_options
from pipelinelib.encoders.names import encoder_name
from pipelinelib.errors import InputError

OBJECTS_BETWEEN_COLLECTIONS = 200_000
CHOICE_OF_ENCODER = (
    "also go by meaning, with a sentence encoder: a folder, or a name on the Hugging Face hub; "
    "alone, an English one of 23 MB, which is downloaded once"
)
COPY_OF_ENCODER = "a folder with a copy of the model's encoder (default: where it was in training)"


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

    for name, about in (
        ("train", "train a model on labelled documents, and say what accuracy to expect"),
        ("predict", "classify new documents with a model"),
        ("suspects", "rank labelled documents by how likely their label is wrong"),
    ):
        command = commands.add_parser(name, help=about, description=about)
        if name == "predict":
            command.add_argument("model", type=Path)
        file = command.add_argument("file", type=Path, help="a table, a folder or an archive")
        file.required = False  # see `take_file_back`
        command.add_argument("-o", "--output", type=Path, required=True)
        add_options(command, FILE_OPTIONS)
        command.add_argument("--citation-file", type=Path, help="lines of `citing cited`")
        command.add_argument(
            "--coauthor-file", type=Path, help="lines of `id id authors_in_common`"
        )
        about = COPY_OF_ENCODER if name == "predict" else CHOICE_OF_ENCODER
        command.add_argument("--encoder", nargs="?", const=True, help=about)
        if name != "predict":
            add_options(command, TRAINING_OPTIONS)
            command.add_argument("--seed", type=int, default=0)
    return parser


def take_file_back(parser: argparse.ArgumentParser, given: dict[str, Any]) -> None:
    """In `--label COLUMN FILE` and `--encoder FILE`, argparse gives the file to the option."""
    if given["file"] is None and len(given.get("label", ())) > 1:
        given["file"] = Path(given["label"].pop())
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
            module = "predict" if command == "predict" else "documents"
            pkgutil.resolve_name(f"pipelinelib.cli.{module}:{command}")(graphs=graphs, **given)
    except InputError as error:
        sys.exit(f"credence: {as_options(str(error))}")
    except OSError as error:
        sys.exit(f"credence: {error.filename or command}: {error.strerror or error}")
    except KeyboardInterrupt:
        print("credence: interrupted.", file=sys.stderr)
        sys.exit(130)
