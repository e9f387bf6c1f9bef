"""The words that the setting `stop_words` removes."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

import stop_words

from pipelinelib.corpus.tokenise import MARKS, words
from pipelinelib.files.decode import lines
from pipelinelib.files.members import members_of
from pipelinelib.files.request import FileOptions, Request

LONE_CONSONANTS = set("bcdfghjklmnpqrstvwxz")  # `C` and `R` are subjects


def stop_list(choice: str, language: str | None) -> list[str]:
    """`choice` is "none", "builtin", or the path of a file of words."""
    if choice == "none":
        return []
    if choice == "builtin":
        return built_in(language or "")
    request = Request(FileOptions(), labelled=False)
    with members_of(Path(choice), request.remarks) as members:
        typed = [line.partition("#")[0] for member in members for line in lines(member, request)]
    if language == "turkish":  # as the tokeniser folds it
        typed = [line.replace("I", "\u0131") for line in typed]
    return sorted(whole_terms(" ".join(typed).replace(",", " ").split()))


def built_in(language: str) -> list[str]:
    own = tomllib.loads(Path(__file__).with_name("stop_lists.toml").read_text(encoding="utf-8"))
    entries = own["lists"].get(language, "").split() or stop_words.get_stop_words(language)
    if language == "turkish":  # the package's list was decoded with the wrong code page
        entries = [entry.encode("cp1252").decode("cp1254") for entry in entries]
    negations = whole_terms(own["negations"].get(language, "").split())
    return sorted(whole_terms(entries) - negations - LONE_CONSONANTS)


def whole_terms(entries: Iterable[str]) -> set[str]:
    """The entries as the tokeniser writes them. A phrase must not remove each of its words."""
    terms = set()
    for entry in entries:
        found = [word for word in words(entry) if word not in MARKS]
        # Two Chinese characters give themselves and, last, their pair.
        if len(found) == 1 or found[2:] == ["".join(found[:2])]:
            terms.add(found[-1])
    return terms
