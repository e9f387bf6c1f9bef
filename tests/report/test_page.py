import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from tests.samples import AWKWARD, papers, write_table
from tests.studies import Checkout


def check_page(path, texts):
    """Open the page on a phone, on a desktop and on paper."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        page, trouble = (
            playwright.chromium.launch(executable_path=chromium).new_page(offline=True),
            [],
        )
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: trouble.append(request.url))
        page.goto(path.as_uri())
        assert trouble == [path.as_uri()]
        for media, width in (("screen", 360), ("screen", 1280), ("print", 720)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, media
        assert set(texts) <= set(page.locator("td").all_text_contents())
        assert page.locator("b, script").count() == 0
        return page.locator("#answer").inner_text(), page.locator("svg text").all_text_contents()


def test_in_a_real_browser(finished):
    answer, labels = check_page(finished.results / "report.html", AWKWARD)
    assert answer.count("best, with") == 2 and "nb_tuned" in answer
    assert set(AWKWARD) <= set(labels)
    figures = [file.suffix for file in (finished.results / "figures").iterdir()]
    assert figures.count(".pdf") == figures.count(".svg") == 2 * 4 + 2


@pytest.mark.system
def test_ten_collections_and_two_hundred_classes(tmp_path):
    study = Checkout.fresh(tmp_path / "many")
    write_table(study.folder / "many.csv", papers(0, 800, [f"class {n}" for n in range(200)]))
    files = [write_table(study.folder / f"{n}.csv", papers(n, 30)) for n in range(1, 10)]
    small = [{"name": f"collection_{file.stem}", "path": file.name} for file in files]
    study.configure(collections=[{"name": "many", "path": "many.csv"}, *small], split={"folds": 2})
    study.run()
    answer, _ = check_page(study.results / "report.html", ["class 199"])
    assert answer.count("best, with") == 10
    for table, last in (("ranks", "CHI"), ("method_ranks", "credence")):
        ranks = pd.read_csv(study.results / f"tables/{table}.csv", index_col="Method")
        assert {"gp", last} <= set(ranks.index)
        assert list(ranks.mean()) == pytest.approx([(len(ranks) + 1) / 2] * 2)
