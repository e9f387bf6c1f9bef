"""Citations and authors: files that hold them, and the columns made from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from pipelinelib.corpus.limits import MAX_HOLDERS
from pipelinelib.errors import InputError
from pipelinelib.files.decode import lines
from pipelinelib.files.members import members_of
from pipelinelib.files.request import FileOptions, Request

MAX_SHARED_AUTHORS = 10_000
SEPARATOR = re.compile(r"\s*[,;\t]\s*")


def graph_lines(path: Path, shape: str) -> Iterator[tuple[str, int, list[str]]]:
    width, found = len(shape.split()), False
    request = Request(FileOptions(), labelled=False)
    with members_of(path, request.remarks) as members:
        for member in members:
            for number, line in enumerate(lines(member, request), 1):
                fields = line.split()
                if not fields or fields[0].startswith("#"):
                    continue
                if len(fields) != width or fields[0][-1] in ",;":
                    fields = SEPARATOR.split(line.strip())
                if len(fields) != width:
                    raise InputError(f"{member.place}, line {number}: expected `{shape}`.")
                found = True
                yield member.place, number, fields
    if not found:
        raise InputError(f"{path} has no lines of `{shape}`.")


def add_citations(rows: pd.DataFrame, citation_file: Path | None) -> None:
    """Complete `references`, and add `cited_by`, from the whole graph."""
    if not citation_file and not any(rows["references"].tolist()):
        rows["cited_by"] = rows["references"]
        return
    cites = defaultdict(list, zip(rows["id"].tolist(), map(list, rows["references"]), strict=True))
    if citation_file:
        for _, _, (citing, cited) in graph_lines(citation_file, "citing cited"):
            cites[citing].append(cited)
    cited_by: dict[str, list[str]] = {name: [] for name in rows["id"].tolist()}
    for citing, references in cites.items():
        for cited in references:
            if cited in cited_by:
                cited_by[cited].append(citing)
    rows["references"] = [cites[name] for name in cited_by]
    rows["cited_by"] = list(cited_by.values())


def add_coauthors(rows: pd.DataFrame, coauthor_file: Path) -> None:
    """Stand in for unknown names: two documents with k authors in common get k of their own."""
    shared: dict[tuple[str, str], int] = {}
    for place, number, (one, other, count) in graph_lines(coauthor_file, "id id authors_in_common"):
        if not count.isdecimal() or int(count) > MAX_SHARED_AUTHORS:
            raise InputError(f"{place}, line {number}: {count!r} is not a number of authors.")
        if one != other:
            shared[min(one, other), max(one, other)] = int(count)
    authors: dict[str, list[str]] = defaultdict(list)
    sizes = Counter[str]()
    for pair, common in shared.items():
        names = [f"{pair[0]} {pair[1]} {number}" for number in range(common)]
        for document in pair:
            authors[document] += names
            sizes[document] = max(sizes[document], common)
    rows["authors"] = [authors[name] for name in rows["id"].tolist()]
    rows["author_count"] = [sizes[name] for name in rows["id"].tolist()]


def drop_prolific_authors(rows: pd.DataFrame) -> list[str]:
    """Remove names such as "Anonymous", add `author_count`, and return notes on the authors."""
    if not any(rows["authors"].tolist()):
        rows["author_count"] = 0
        return []
    documents = Counter(name for names in rows["authors"].tolist() for name in set(names))
    prolific = {name for name, count in documents.items() if count > MAX_HOLDERS}
    kept = [names and sorted(set(names) - prolific) for names in rows["authors"].tolist()]
    rows["authors"], rows["author_count"] = kept, list(map(len, kept))
    notes = [
        f"Ignored the author {name!r}, who has over {MAX_HOLDERS:,} documents."
        for name in sorted(prolific)
    ]
    if documents and max(documents.values()) == 1:
        example = max(documents, key=len)[:60]
        notes.append(
            f"No author has two documents, so authors cannot help. If {example!r} "
            "is several people, set `author_separator`."
        )
    return notes


def refuse_joined_references(rows: pd.DataFrame) -> None:
    """References that name no document as they are, but would if they were cut at commas."""
    if max(map(len, rows["references"].tolist())) != 1:
        return
    ids = set(rows["id"].tolist())
    for place, references in zip(rows["place"].tolist(), rows["references"], strict=True):
        for cell in set(references) - ids:
            if sum(part in ids for part in re.split(r"[,|\s]+", cell)) > 1:
                raise InputError(
                    f"{place}: the references {cell[:60]!r} must be separated by semicolons."
                )
