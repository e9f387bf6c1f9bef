"""A collection's keys, as options of the command."""

import argparse
import re
from pathlib import Path

GraphFiles = tuple[Path | None, Path | None]  # of citations, and of co-authored pairs

FILE_OPTIONS = {
    "text": "the column or columns of text: a name, a.b for a nested field, or a number from 1",
    "id": "the column of ids (default: id, if there is one; else documents are numbered)",
    "authors": "the column of authors",
    "author_separator": "what lies between authors: ; or , or and (default: found)",
    "references": "the column of cited ids, separated by semicolons",
    "year": "the column of years; training then also tests on the newest documents",
    "vectors": "the column of your own embeddings, each a list of numbers",
    "format": "table, folders, fasttext, lines, reuters21578, counts or svmlight (default: found)",
    "encoding": "such as cp1250 (default: detected)",
    "quoting": "of delimited text: standard, backslash or none (default: found)",
    "members": "patterns for the files to read in a folder or archive",
    "sheet": "the sheet of a workbook",
    "skip_rows": "rows to skip below the header",
}
TRAINING_OPTIONS = {
    "label": "the column of labels (default: label)",
    "group": "a column, such as the customer, whose rows are never split between folds",
    "language": "stem the words of this language, such as english (default: no stemming)",
    "stop_words": "words to remove: none (the default), builtin with --language, or a file",
    "label_separator": "what lies between several labels in a cell, or none (default: found)",
    "classes": "keep only these classes",
    "label_level": "which level of folders holds the classes",
    "min_references": "drop documents with fewer references",
}
SEVERAL = ("text", "members", "classes")  # may be repeated, or given several values


def add_options(parser: argparse.ArgumentParser, options: dict[str, str]) -> None:
    for key, explanation in options.items():
        several = {"nargs": "+", "action": "extend"} if key in SEVERAL else {}
        flag = "--" + key.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, help=explanation, **several)  # type: ignore[arg-type]


def as_options(message: str) -> str:
    """A message names settings as a study's file has them: `text: 2` becomes `--text 2`."""
    keys = "|".join([*FILE_OPTIONS, *TRAINING_OPTIONS, "encoder"])

    def option(found: re.Match[str]) -> str:
        return f"`--{found[1].replace('_', '-')}{found[2].replace(':', '', 1)}`"

    return re.sub(rf"`({keys})((?:: [^`]*)?)`", option, message).replace("` `--", " --")
