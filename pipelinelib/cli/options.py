"""A collection's keys, as options of the command."""

import argparse
import re
from pathlib import Path
from typing import Any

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
LABEL_OPTIONS = {
    "label": "the column of labels (default: label), or a column of 0 and 1 for each label",
    "label_separator": "what lies between several labels in a cell, or none (default: found)",
    "blank_labels": "what a blank label means: unknown (the default), or with --multi-label, none",
    "label_level": "which level of folders holds the classes",
    "group": "a column, such as the customer, whose rows are not independent of each other",
}
TRAINING_OPTIONS = {
    "multi_label": "let a document have several labels, or none",
    "language": "stem the words of this language, such as english (default: no stemming)",
    "stop_words": "words to remove: none (the default), builtin with --language, or a file",
    "classes": "keep only these classes",
    "min_references": "drop documents with fewer references",
}
OTHER_OPTIONS = ("encoder", "corrections", "min_accuracy")
SEVERAL = ("text", "label", "members", "classes")  # may be repeated, or given several values
SWITCHES = ("multi_label",)


def add_options(parser: argparse.ArgumentParser, options: dict[str, str]) -> None:
    for key, explanation in options.items():
        kind: dict[str, Any] = {}
        if key in SEVERAL:
            kind = {"nargs": "+", "action": "extend"}
        elif key in SWITCHES:
            kind = {"action": "store_true"}
        flag = "--" + key.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, help=explanation, **kind)


def as_options(message: str) -> str:
    """A message names settings as a study's file has them: `text: 2` becomes `--text 2`."""
    keys = "|".join([*FILE_OPTIONS, *LABEL_OPTIONS, *TRAINING_OPTIONS, *OTHER_OPTIONS])

    def option(found: re.Match[str]) -> str:
        value = "" if found[1] in SWITCHES else found[2].replace(":", "", 1)
        return f"`--{found[1].replace('_', '-')}{value}`"

    return re.sub(rf"`({keys})((?:: [^`]*)?)`", option, message).replace("` `--", " --")
