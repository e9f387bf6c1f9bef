import numpy as np
import pandas as pd
import pytest

from pipelinelib.credibility.links import as_links
from pipelinelib.errors import InputError
from tests.corpus.reading import read
from tests.samples import write_table


def with_column(tmp_path, key, cells):
    rows = [{"id": f"p{n}", "label": "a", "text": "t", key: cell} for n, cell in enumerate(cells)]
    return read(write_table(tmp_path / "a.csv", rows), **{key: key})


@pytest.mark.parametrize(
    ("people", "join"),
    [
        (["Ann Lee", "Bo Chen", "Cy Roy"], ", ".join),
        (
            ["Ann Lee", "Bo Chen", "Cy Roy"],
            lambda names: " and ".join(", ".join(names).rsplit(", ", 1)),
        ),
        (["Lee, Ann", "Chen, Bo", "van Roy, Cy Jo"], " and ".join),
        (["Lee, A.", "Chen, B. C.", "van Roy, C."], ", ".join),
        (["Lee, Ann", "Chen, Bo", "Roy, Cy"], str),
    ],
    ids=["commas", "prose", "bibtex", "initials", "printed list"],
)
def test_authors_are_those_that_semicolons_would_give(tmp_path, people, join):
    teams = [people, people[:2], people[1:], people[:1]]
    expected = with_column(tmp_path, "authors", map("; ".join, teams)).documents.rows.authors
    assert list(with_column(tmp_path, "authors", map(join, teams)).documents.rows.authors) == list(
        expected
    )


def test_a_comma_inside_one_name_and_a_note_where_no_author_is_shared(tmp_path):
    found = with_column(tmp_path, "authors", ["Lee, Ann", "Chen, Bo", "van Roy, Cy Jo"])
    assert list(found.documents.rows.authors.map(len)) == [1, 1, 1]
    assert any(note.startswith("No author has two documents") for note in found.notes)


def test_references_between_commas(tmp_path):
    with pytest.raises(
        InputError, match=r"line 4: the references 'p0, p1' must be separated by semi"
    ):
        with_column(tmp_path, "references", ["", "p0", "p0, p1"])


DATES = ["2010", "20100224", "201002", "24022010", "20100224T0930", "20100224093000", "24 Feb 2010"]
DATES += ["1267000000", "1267000000000", 2010.0, 20100224]


def test_years(tmp_path):
    assert set(with_column(tmp_path, "year", DATES).documents.rows.year) == {2010}
    with pytest.raises(InputError, match="line 3: the column 'year' holds '3/4/10', which has no"):
        with_column(tmp_path, "year", ["2010", "3/4/10"])


def test_years_from_python():
    years = [*DATES, pd.Timestamp("2010-02-24"), np.datetime64("2010-02-24"), pd.NaT, pd.NA, None]
    found = [link.year for link in as_links({"year": years}, len(years))]
    assert found == [2010] * (len(years) - 3) + [None] * 3
