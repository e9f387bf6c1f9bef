"""Papers whose texts say little, and whose links to earlier ones say their class."""

import random

import numpy as np
import pytest

from tests.cli.running import credence
from tests.samples import messages, read_table, write_table

OLD = 400
TEXTS, LABELS = messages(0, 600, hint=0.05)
ROWS = [{"id": n + 1, "text": TEXTS[n], "label": LABELS[n]} for n in range(600)]
every_file = pytest.mark.parametrize("option", ["--citation-file", "--coauthor-file"])


def graph(path, option, rows):
    rng = random.Random(0)
    ending = " 1" * (option == "--coauthor-file")
    with path.open("w") as file:
        for row in rows:
            earlier = [
                old["id"] for old in ROWS[: min(row["id"] - 1, OLD)] if old["label"] == row["label"]
            ]
            for other in rng.sample(earlier, min(3, len(earlier))):
                print(row["id"], f"{other}{ending}", file=file)
    return path


@pytest.fixture
def model(tmp_path, option):
    """Its graph knows nothing of the new papers."""
    old = write_table(tmp_path / "old.csv", ROWS[:OLD])
    credence(
        "train", old, "-o", tmp_path / "m", option, graph(tmp_path / "old", option, ROWS[:OLD])
    )
    return tmp_path / "m"


def predicted(model, rows, *options):
    new = write_table(model.with_name("new.csv"), rows)
    credence("predict", model, new, "-o", model.with_name("out.csv"), *options)
    return read_table(model.with_name("out.csv"))


def accuracy(rows):
    return np.mean([row["label"] == label for row, label in zip(rows, LABELS[OLD:], strict=True)])


@every_file
def test_predict_takes_the_graph_too(model, option, tmp_path, capsys):
    assert (
        accuracy(predicted(model, ROWS[OLD:], option, graph(tmp_path / "all", option, ROWS))) > 0.95
    )
    assert accuracy(predicted(model, ROWS[OLD:])) < 0.8
    assert "no links for 200" in capsys.readouterr().out


@every_file
def test_a_rows_number_is_never_an_id(model, option, tmp_path):
    without_ids = [{"text": row["text"]} for row in ROWS[OLD:]]
    numbered = predicted(model, without_ids)
    named = predicted(model, ROWS[OLD:])
    assert [row | {"id": ""} for row in numbered] == [row | {"id": ""} for row in named]
    confidence = np.mean([float(row["confidence"]) for row in numbered])
    assert confidence == pytest.approx(accuracy(numbered), abs=0.08)
    with pytest.raises(SystemExit, match=r"new\.csv has no ids, by which old names documents"):
        predicted(model, without_ids, option, tmp_path / "old")


@pytest.mark.parametrize(
    ("option", "line", "message"),
    [
        ("--citation-file", "1 2 3", "line 2: expected"),
        ("--coauthor-file", "1 2 x", "line 2: 'x' is not"),
    ],
)
def test_a_bad_line_is_named(tmp_path, option, line, message):
    (tmp_path / "graph").write_text(f"# about\n{line}\n")
    with pytest.raises(SystemExit, match=message):
        credence(
            "train",
            write_table(tmp_path / "a.csv", ROWS),
            "-o",
            tmp_path / "m",
            option,
            tmp_path / "graph",
        )


def test_nor_is_it_one_where_the_row_has_other_links(tmp_path):
    rows = [row | {"authors": f"A{row['id'] % 50}"} for row in ROWS]
    cites = graph(tmp_path / "graph", "--citation-file", ROWS[:OLD])
    old = write_table(tmp_path / "old.csv", rows[:OLD])
    credence("train", old, "-o", tmp_path / "m", "--citation-file", cites, "--authors", "authors")
    named = predicted(tmp_path / "m", rows[OLD:])
    numbered = predicted(
        tmp_path / "m", [{"text": r["text"], "authors": r["authors"]} for r in rows[OLD:]]
    )
    assert [row["confidence"] for row in numbered] == [row["confidence"] for row in named]
