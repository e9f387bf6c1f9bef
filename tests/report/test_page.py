import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from pipelinelib import __version__
from tests.samples import AWKWARD, papers, write_table
from tests.studies import Checkout

# The cells that reach past the screen's edge, or whose content does not fit them.
CUT = """() => [...document.querySelectorAll("td, th, li, p, pre, svg")].filter(
    one => one.checkVisibility() && (
        one.getBoundingClientRect().right > innerWidth
        || (one.tagName != "svg" && one.scrollWidth > one.clientWidth + 1)
    )
).map(one => one.textContent.slice(0, 40))"""
SMALLEST_PRINT = 6  # points


@contextmanager
def opened(path):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        trouble = []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: trouble.append(request.url))
        page.goto(path.as_uri())
        assert trouble == [path.as_uri()]
        assert page.locator("b, script").count() == 0
        yield page


def check_screens(page):
    for width in (360, 390, 768, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def printed_pages(page, folder):
    """The text of each page of a real PDF, whose type must all be legible."""
    if not shutil.which("pdftohtml"):
        pytest.skip("needs pdftohtml on PATH")
    file = folder / "page.pdf"
    page.pdf(path=file, format="A4", prefer_css_page_size=True)
    fonts = subprocess.check_output(["pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout", file])
    assert (
        min(map(int, re.findall(rb'<fontspec id="\d+" size="(\d+)"', fonts))) / 3 >= SMALLEST_PRINT
    )
    return subprocess.check_output(["pdftotext", "-layout", file, "-"], text=True).split("\f")


def rows_of(page, table):
    rows = page.locator(f".{table} tbody tr").all()
    return [row.locator("td").all_text_contents() for row in rows]


def test_on_phones_a_desktop_and_paper(finished, tmp_path):
    with opened(finished.results / "report.html") as page:
        check_screens(page)
        assert set(AWKWARD) <= set(page.locator("td").all_text_contents())
        assert set(AWKWARD) <= set(page.locator("svg text").all_text_contents())
        for link in page.locator("a").all():
            target = link.get_attribute("href")
            is_there = (
                page.locator(target).count()
                if target[0] == "#"
                else (finished.results / target).exists()
            )
            assert is_there, target
        assert "Table VII" in "".join(printed_pages(page, tmp_path))
    figures = [file.suffix for file in (finished.results / "figures").iterdir()]
    assert figures.count(".pdf") == figures.count(".svg") == 2 * 4 + 3


def test_the_page_says_what_the_result_files_do(finished):
    scores = pd.read_parquet(finished.results / "scores.parquet")
    means = 100 * scores.groupby(["collection", "method"]).micro_f1.mean()
    with opened(finished.results / "report.html") as page:
        contests = {row[0]: row[1:] for row in rows_of(page, "contests")}
        assert list(contests) == ["linked, with links", "linked, text only", "plain"]
        for cell in contests["linked, text only"][:2]:
            assert not re.search("credence|ngrams|links|citations|authors", cell)
        assert contests["plain"][0].endswith(f": {means['plain'].max():.1f}%")
        assert contests["plain"][3].startswith("tie") and contests["plain"][4].startswith("tie")
        assert "only these read the links" in page.locator(".methods").inner_text()

        table = page.locator(".table3").inner_text()
        assert re.search(r"\([+-]\d+\.\d\d% .\)", table)
        assert all(f"{name} is naive Bayes" in table for name in ("AM", "IG", "CHI", "gp:NAME"))
        assert all(len(row[-1]) > 20 for row in rows_of(page, "table7"))
        assert page.locator("p > .formula").count() == 3  # two champions, and the links
        assert page.get_by_text(re.compile("had levelled off|was still rising")).count() == 3

        classes = rows_of(page, "classes")[:6]
        guesses = pd.read_parquet(finished.results / "folds/linked/classifier.credence.parquet")
        assert {row[0]: int(row[1]) for row in classes} == guesses.label.value_counts().to_dict()
        assert [float(row[-1]) for row in classes] == sorted(float(row[-1]) for row in classes)
        assert f"credence on the {len(guesses)} documents of the validation" in page.content()


@pytest.mark.system
def test_one_collection_of_ones_own_and_the_pages_own_recipe(tmp_path):
    study = Checkout.fresh(tmp_path / "own")
    rows = [
        {"text": f"{row['label']} {row['text']}", "label": row["label"]} for row in papers(0, 150)
    ]
    mail = "From: someone\nSubject: <b>hello</b>\nLines: 3\n\nchess chess c2w1 c2w2 " + "c2w3 " * 60
    rows += [{"text": mail, "label": "art"}] * 2 + [{"text": "art c0w1", "label": ""}]
    write_table(study.folder / "own.csv", rows)
    study.configure(collections=[{"name": "own", "path": "own.csv", "language": "english"}], seed=3)
    study.configure(
        searches={"usual": {"population": 100, "max_depth": 3}}, formulas={"f": "log(IG)"}
    )
    study.run()
    with opened(study.results / "report.html") as page:
        assert page.locator("h2").first.inner_text() == "own"
        assert "Each champion on each" not in page.content() and "Merged" not in page.content()
        flagged = pd.read_csv(study.results / "suspects/own.csv").query("review == 'yes'")
        assert {151, 152} <= set(flagged.id) and page.locator(".suspects li").count() == len(
            flagged
        ) - 1
        page.set_viewport_size({"width": 360, "height": 640})
        suspect = page.locator(".suspects li", has_text="Subject: <b>hello</b> chess")
        assert (
            suspect.bounding_box()["height"] < 320 and "own.csv, line 152" in suspect.inner_text()
        )
        assert "From: someone" not in suspect.inner_text()
        suspect.locator("summary").click()
        assert "From: someone" in suspect.inner_text()
        check_screens(page)
        assert f"Credence {__version__}" in page.content()
        assert "pip install" in page.locator("#install").inner_text()
        settings, command = (page.locator(part).inner_text() for part in ("#settings", "#command"))

    other = Checkout(tmp_path / "elsewhere")
    other.folder.mkdir()
    shutil.copy(study.folder / "own.csv", other.folder)
    (other.folder / "study.yaml").write_text(settings)
    path = f"PATH={Path(sys.executable).parent}:$PATH"
    subprocess.run(
        ["bash", "-c", f"{path} {command}"], cwd=other.folder, check=True, capture_output=True
    )
    assert other.hashes() == study.hashes() and "tables/table3.csv" in other.hashes()


@pytest.mark.system
def test_ten_collections_and_two_hundred_classes(tmp_path):
    study = Checkout.fresh(tmp_path / "many")
    write_table(study.folder / "many.csv", papers(0, 800, [f"class {n}" for n in range(200)]))
    files = [write_table(study.folder / f"{n}.csv", papers(n, 30)) for n in range(1, 10)]
    small = [{"name": f"collection_{file.stem}", "path": file.name} for file in files]
    study.configure(collections=[{"name": "many", "path": "many.csv"}, *small], split={"folds": 2})
    study.run()
    with opened(study.results / "report.html") as page:
        check_screens(page)
        assert len(rows_of(page, "contests")) == 10
        pages = printed_pages(page, tmp_path)
    of_classes = [text for text in pages if re.search(r"class \d+ +2 +\d+\.\d\d", text)]
    assert len(of_classes) > 2 and all("Support" in text for text in of_classes)
    of_scores = [text for text in pages if re.search(r"gp:collection_\d +\d+\.\d\d ±", text)]
    assert len(of_scores) > 2 and all(re.search("M[ia]cro-F1", text) for text in of_scores)
    for table, last in (("ranks", "CHI"), ("method_ranks", "credence")):
        ranks = pd.read_csv(study.results / f"tables/{table}.csv", index_col="Method")
        assert {"gp", last} <= set(ranks.index)
        assert list(ranks.mean()) == pytest.approx([(len(ranks) + 1) / 2] * 2)
