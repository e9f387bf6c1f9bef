"""Citations and authors: files that hold them, and the columns made from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from pipelinelib.corpus.batches import Rows, objects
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


class Graphs:
    """What the files of citations and of co-authored pairs say, if there are any."""

    def __init__(
        self, citation_file: Path | None = None, coauthor_file: Path | None = None
    ) -> None:
        self.files = [file for file in (citation_file, coauthor_file) if file]
        self.cites: dict[str, list[str]] = defaultdict(list)
        self.cited_by: dict[str, list[str]] = defaultdict(list)
        if citation_file:
            for _, _, (citing, cited) in graph_lines(citation_file, "citing cited"):
                self.cites[citing].append(cited)
                self.cited_by[cited].append(citing)
        self.shared_authors = shared_authors(coauthor_file) if coauthor_file else None

    def add_to(self, rows: Rows, place: str) -> None:
        """Complete `references`, and add `cited_by` and `coauthors`."""
        rows["cited_by"] = rows["coauthors"] = objects([()] * len(rows["id"]))
        if self.files and not rows["has_id"].any():
            raise InputError(
                f"{place} has no ids, by which {self.files[0].name} names documents, and a row's "
                "number may be another document's id. Add a column of ids, and name it with `id`."
            )
        ids = rows["id"].tolist() if self.files else []
        if self.cites:
            own = zip(ids, rows["references"], strict=True)
            rows["references"] = objects(
                [*listed, *self.cites.get(name, ())] for name, listed in own
            )
            rows["cited_by"] = objects(self.cited_by.get(name, []) for name in ids)
        if self.shared_authors is not None:
            shared = [self.shared_authors.get(name, {}) for name in ids]
            rows["coauthors"] = objects(map(list, shared))
            rows["authors"] = objects(map(made_up_authors, ids, shared))
            rows["author_count"] = np.array([max(others.values(), default=0) for others in shared])


def shared_authors(coauthor_file: Path) -> dict[str, dict[str, int]]:
    """For each document, how many authors it has in common with each other one."""
    shared: dict[str, dict[str, int]] = defaultdict(dict)
    for place, number, (one, other, count) in graph_lines(coauthor_file, "id id authors_in_common"):
        if not count.isdecimal() or int(count) > MAX_SHARED_AUTHORS:
            raise InputError(f"{place}, line {number}: {count!r} is not a number of authors.")
        if one != other and int(count):
            shared[one][other] = shared[other][one] = int(count)
    return shared


def made_up_authors(name: str, shared: dict[str, int]) -> list[str]:
    """Stand in for unknown names: two documents with k authors in common get k of their own."""
    return [
        f"{min(name, other)} {max(name, other)} {number}"
        for other, common in shared.items()
        for number in range(common)
    ]


def add_citers_among(rows: Rows, references: list[Sequence[str]]) -> None:
    """Complete `cited_by` from the documents' own lists of `references`."""
    if not any(references):
        return
    ids = rows["id"].tolist()
    cited_by = dict(zip(ids, map(list, rows["cited_by"]), strict=True))
    for citing, cited_ids in zip(ids, references, strict=True):
        for cited in cited_ids:
            if cited in cited_by:
                cited_by[cited].append(citing)
    rows["cited_by"] = objects(cited_by.values())


def drop_prolific_authors(rows: Rows) -> list[str]:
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


def refuse_joined_references(rows: Rows) -> None:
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
