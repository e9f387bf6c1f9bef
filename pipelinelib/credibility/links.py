"""Each document's place in the citation and author graphs."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pipelinelib.corpus.limits import MAX_HOLDERS
from pipelinelib.errors import InputError
from pipelinelib.files.cells import CellError, as_year

# Cross-validation leaves `year` out: it would tell what the neighbours in time are labelled.
GRAPH_COLUMNS = ["id", "references", "cited_by", "authors", "author_count"]
LINK_COLUMNS = ("references", "cited_by", "authors", "coauthors", "year")
NO_ID = ("", "None", "nan", "<NA>")
LAST_YEAR = 9999


class Link(NamedTuple):
    id: str | None = None
    references: frozenset[str] = frozenset()
    cited_by: frozenset[str] = frozenset()
    authors: frozenset[str] = frozenset()
    coauthors: frozenset[str] = frozenset()  # ids, where a file lists documents that share authors
    author_count: int = 0  # fewer than `authors` where those only stand in for shared counts
    year: int | None = None

    @property
    def neighbours(self) -> frozenset[str]:
        return self.references | self.cited_by


def as_links(columns: Any, documents: int) -> list[Link]:
    """From a DataFrame, or a dict of columns, with a row per document. Self-links are dropped."""
    names = [name for name in Link._fields if hasattr(columns, "keys") and name in columns.keys()]  # noqa: SIM118
    if not set(LINK_COLUMNS).intersection(names):
        raise InputError("links must be a DataFrame or a dict with authors, references or year.")
    for name in names:
        if len(columns[name]) != documents:
            raise InputError(f"links[{name!r}] has {len(columns[name])} rows, and X {documents}.")
    links = []
    cells = (columns[name] if name in names else [None] * documents for name in Link._fields)
    for name, *lists, count, year in zip(*cells, strict=True):
        own = None if str(name) in NO_ID else _name(name)
        references, cited_by, authors, coauthors = map(_names, lists)
        count = len(authors) if count is None else int(count)
        links.append(
            Link(own, references - {own}, cited_by - {own}, authors, coauthors, count, _year(year))
        )
    return links


def require_columns(given: Collection[str], needed: Collection[str]) -> None:
    """Without its links a document would quietly get a worse answer."""
    if not given or not set(needed) <= set(given):
        missing = " and ".join(sorted(set(needed) - set(given))) or "their links"
        raise InputError(
            f"This model was fitted with links, so new documents need {missing} too: in `links`, "
            "or for TextClassifier as columns beside `text`. The cells may be blank. "
            "scikit-learn's cross-validation passes `links` only to fit: use TextClassifier there."
        )


def _year(cell: Any) -> int | None:
    """A number is taken as it is, unless it is a date such as 20100224."""
    if isinstance(cell, Real) and not float(cell) > LAST_YEAR:
        return _whole(cell)
    try:
        return as_year(str(cell))
    except CellError as error:
        raise InputError(f"links['year'] {error}") from None


def _whole(cell: Any) -> int | None:
    return int(cell) if isinstance(cell, Real) and cell == cell else None  # type: ignore[call-overload]


def _name(cell: Any) -> str:
    """pandas turns a column of numeric ids into floats as soon as one is missing."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _names(cell: Any) -> frozenset[str]:
    if isinstance(cell, str):
        return frozenset(name.strip() for name in cell.split(";") if name.strip())
    if isinstance(cell, Iterable):
        return frozenset(map(_name, cell))
    return frozenset(() if _whole(cell) is None else [_name(cell)])


def citers(links: Sequence[Link]) -> dict[str, list[str]]:
    """For each cited id, which of these documents cite it."""
    found: dict[str, list[str]] = {}
    for link in links:
        for cited in sorted(link.references) if link.id is not None else ():
            found.setdefault(cited, []).append(str(link.id))
    return found


def with_citers(links: Sequence[Link], cited_by: Mapping[str, list[str]]) -> list[Link]:
    return [
        link._replace(cited_by=link.cited_by.union(cited_by.get(link.id or "", ())))
        for link in links
    ]


def usable_tokens(held: Iterable[Iterable[str]]) -> dict[str, int]:
    """A column for each name, in sorted order, leaving out those of too many documents."""
    holders = Counter(token for tokens in held for token in tokens)
    usable = sorted(token for token, count in holders.items() if count <= MAX_HOLDERS)
    return {token: column for column, token in enumerate(usable)}


def incidence(held: Iterable[Iterable[Any]], columns: Mapping[Any, int]) -> sparse.csr_array:
    rows = [sorted(columns[token] for token in tokens if token in columns) for tokens in held]
    indices = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(indices)), indices, starts), (len(rows), len(columns)))
