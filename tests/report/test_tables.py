import html
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from pipelinelib.credibility.names import read_formula
from pipelinelib.files.spreadsheet import read_csv
from pipelinelib.report.published import PRINTED_CHAMPIONS, PUBLISHED
from pipelinelib.report.render import markdown, save_tables
from pipelinelib.report.replication import replication_tables
from pipelinelib.report.table import Formula, Score, Table
from tests.samples import AWKWARD, read_table

OUTLINE = {"statistics": {"confidence": 0.99}, "metrics": {"definitions": "authors"}}
NAMES = [*AWKWARD, "[a](b) *c* _d_ `e`", "--x ~y", "@SUM(1)", "'=2", "-1", "café"]
TABLE = Table(
    "t", "Of <all> & 100%", ["Class", "Score"], [[name, Score(50, 1, -2, "tie")] for name in NAMES]
)


def compiled_text(folder, name):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext on PATH")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", name],
        cwd=folder,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout.decode(
        errors="replace"
    )[-1500:]
    return subprocess.check_output(
        ["pdftotext", "-layout", f"{name}.pdf", "-"], cwd=folder, text=True
    )


def test_markdown_shows_names_as_typed():
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown(TABLE))
    assert all(f"<td>{html.escape(name, quote=False)}</td>" in rendered for name in NAMES)


def test_a_spreadsheet_runs_nothing_and_reading_undoes_it(tmp_path):
    save_tables([TABLE], [tmp_path / "t.csv"])
    saved = [row["Class"] for row in read_table(tmp_path / "t.csv")]
    assert [cell for cell in saved if cell[0] in "=+-@"] == ["-1"] and "'=1+1" in saved
    assert [row["Class"] for row in read_csv(tmp_path / "t.csv")] == NAMES


def test_latex_shows_names_as_typed_and_wide_things_fit(tmp_path):
    huge = "MaxTFICF"
    for sign in ("**", "/", "*", "+") * 2:
        huge = f"({huge} {sign} {huge})" if len(huge) < 1000 else huge
    formulas = Table(
        "f",
        "",
        ["On", "Function"],
        [["a", Formula(read_formula(f))] for f in (huge, "P ** 2 / 1e-5")],
    )
    wide = Table("w", "", ["Method", *"abcdefghij"], [["gp:a", *[Score(50, 1, 2, "better")] * 10]])
    save_tables([TABLE, formulas, wide], [tmp_path / f"{name}.tex" for name in "tfw"])
    text = compiled_text(tmp_path, "t")
    assert [name for name in NAMES if name not in text] == ["日本語"] and "[U+65E5]" in text
    assert compiled_text(tmp_path, "f").count("MaxTFICF") == huge.count("MaxTFICF")
    assert compiled_text(tmp_path, "w").count("50.00") == 10


def test_a_studys_tables_compile_alone_and_inside_a_document(finished, tmp_path):
    for file in finished.results.glob("tables/*.tex"):
        shutil.copy(file, tmp_path)
    inputs = "".join(rf"\input{{table{number}}}" for number in range(1, 8))
    preamble = r"\documentclass{article}\usepackage[margin=2cm]{geometry}"
    preamble += r"\usepackage{amssymb,array,booktabs,longtable}"
    (tmp_path / "paper.tex").write_text(
        rf"{preamble}\begin{{document}}{inputs} The end.\end{{document}}"
    )
    text = compiled_text(tmp_path, "paper")
    assert "Table VII" in text and "The end." in text
    for name in ("methods", "measures", "class_measures", "confusions"):
        assert "credence" in compiled_text(tmp_path, name)


def test_claims_are_judged_from_the_scores():
    noise = np.array([0.001, -0.001] * 5)
    scores = {
        (collection, method, measure): np.full(10, figure / 100)
        for collection, methods in PUBLISHED.items()
        for method, figures in methods.items()
        for measure, figure in zip(("micro_f1", "macro_f1"), figures, strict=True)
    }
    figures, claims = replication_tables([scores], OUTLINE)
    assert len(figures.rows) == 47 and all(row[4] == pytest.approx(0) for row in figures.rows)
    assert [row[1] for row in claims.rows] == ["holds", "does not hold", "holds", "does not hold"]
    assert "gp:20ng against nb on acm, Micro-F1 (-1.27)" in claims.notes[1]
    scores["acm", "gp:acm", "micro_f1"] += 100 * noise
    assert replication_tables([scores] * 2, OUTLINE)[1].rows[0][1:] == [
        "holds in direction",
        8,
        8,
        "7",
        "0",
    ]


def test_the_printed_champions_are_judged_apart_from_ours():
    scores = {
        (collection, method, measure): np.full(10, figure)
        for collection in PUBLISHED
        for method, figure in ({"nb": 0.5} | dict.fromkeys(PRINTED_CHAMPIONS, 0.6)).items()
        for measure in ("micro_f1", "macro_f1")
    }
    scores["20ng", "printed:acm", "micro_f1"] -= 0.2
    figures, claims = replication_tables([scores], OUTLINE)
    assert ["20ng", "printed:acm", 84.98, pytest.approx(40)] in [row[:4] for row in figures.rows]
    assert [row[1:4] for row in claims.rows] == [["holds", 8, 8], ["does not hold", 24, 23]]


def test_the_overlap_of_errors_is_of_the_documents_that_both_factors_judge(finished):
    values = pd.read_parquet(finished.results / "metrics/linked/validation_links.parquet")
    by_document = values.groupby("id")
    judged = by_document.Authors.apply(lambda own: (own == own.max()).sum() == 1)
    wrong = [
        values.is_true[by_document[name].idxmax()[judged]].to_numpy() == 0
        for name in ("Content", "Authors")
    ]
    table = pd.read_csv(finished.results / "tables/factor_errors.csv", index_col="Factors")
    row = table.loc["Content and Authors"]
    assert row["Documents"] == judged.sum() < len(judged)
    assert row["Both wrong"] == pytest.approx(100 * np.mean(wrong[0] & wrong[1]))
