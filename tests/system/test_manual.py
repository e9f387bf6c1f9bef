"""Every example in the README and the manual, in order, on a shrunken copy of the project."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from pipelinelib.workflow.study import Study
from tests.samples import papers, read_table, tagged, write_table
from tests.studies import ROOT, Checkout

pytestmark = pytest.mark.system
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python|yaml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Installing is the CI's own first step. Slurm, conda and the default study have tests of their own.
RUN_ELSEWHERE = re.compile("pip install|--profile|--sdm|^snakemake --cores 2$")


def shrunken_project(folder, data):
    project = Checkout.fresh(folder)
    shutil.copytree(ROOT / "benchmarks", folder / "benchmarks")
    for file in ("inputs.py", "commands.py"):
        source = (folder / "benchmarks" / file).read_text()
        source = re.sub(
            r"SIZES = {.*?}", 'SIZES = {"small": (200, 500, 3)}', source, flags=re.DOTALL
        )
        source = source.replace("at_sizes(*sizes,", "at_sizes((200, 500, 3),")
        (folder / "benchmarks" / file).write_text(source)
    project.edit("benchmarks/promises.py", '"sst2", "trec", "banking"', '"sst2",')
    project.edit("benchmarks/promises.py", "DRAWS = 3", "DRAWS = 1")
    project.edit("benchmarks/tasks.py", "MANY_ROWS = 200_000", "MANY_ROWS = 1000")
    project.edit("benchmarks/tasks.py", "(50_000, 30_000, 1000, 12)", "(500, 300, 20, 12)")
    project.edit("benchmarks/suspects.py", "DRAWS = 3", "DRAWS = 1")
    project.edit("benchmarks/loop.py", "DRAWS = 3\nROUNDS = 8", "DRAWS = 1\nROUNDS = 1")
    project.edit("benchmarks/encoders.py", "range(5)", "range(2)")
    shutil.copytree(data / "collections/tasks", folder / "tasks", copy_function=shutil.copyfile)
    for file in folder.glob("tasks/modapte-*"):
        pd.read_csv(file)[:300].to_csv(file, index=False)
    for file in [*folder.glob("tasks/clinc-t*"), *folder.glob("tasks/trec-train*")]:
        pd.read_csv(file)[::10].to_csv(file, index=False)
    for old, new in (
        ("folds: 10", "folds: 2"),
        ("population: 100", "population: 10"),
        ("generations: 50", "generations: 2"),
    ):
        project.edit("config.yaml", old, new)
    project.edit("pipelinelib/cli/main.py", "default=[0, 1, 2, 3, 4]", "default=[0, 1]")
    paper = yaml.safe_load((folder / "studies/paper.yaml").read_text())
    paper["collections"] = [
        {"name": "acm", "generate": {"documents": 200}},
        {"name": "reuters", "path": "r.csv"},
    ]
    experiments = yaml.safe_load((folder / "studies/experiments.yaml").read_text())
    experiments |= {"collections": paper["collections"][1:], "seeds": [0]}
    (folder / "studies/experiments.yaml").write_text(yaml.safe_dump(experiments))
    write_table(folder / "r.csv", papers(0, 150))
    (folder / "studies/paper.yaml").write_text(yaml.safe_dump(paper))
    for name in ("papers.csv", "new_papers.csv", "vispubdata-1990-2015.csv"):
        shutil.copy(data / "collections/raw/vispubdata-1990-2015.csv", folder / name)
    for name in ("tickets.csv", "inbox.csv"):
        write_table(folder / name, papers(0, 60))
    tags = [{"text": text, "label": own} for text, own in zip(*tagged(0, 200), strict=True)]
    write_table(folder / "tags.csv", tags)
    return folder


def test_the_examples_run(data, tmp_path):
    folder, ran = shrunken_project(tmp_path / "project", data), 0
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(folder)}
    for page in PAGES:
        if page.name == "loop.md":  # it has a test of its own
            continue
        for language, text in BLOCK.findall(page.read_text()):
            if named := re.match(r"# (\S+\.(yaml|py))\n", text):
                (folder / named[1]).write_text(text)
            if language == "yaml":
                settings = yaml.safe_load(text)
                Study.checked({"collections": [{"name": "a", "path": "a"}]} | settings)
            elif not RUN_ELSEWHERE.search(text):
                command = (
                    ["bash", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
                )
                done = subprocess.run(
                    command, cwd=folder, env=environment, capture_output=True, text=True
                )
                assert done.returncode == 0, f"{page.name}: {text}\n{done.stderr[-4000:]}"
                ran += 1
    assert ran >= 10
    assert len(read_table(folder / "results/tables/table1.csv")) == 16
    assert [row["label"] for row in read_table(folder / "results/predictions/vis.csv")] == ["VAST"]
    seeds = [
        pd.read_parquet(file) for file in folder.glob("results-paper/seed-*/tables/scores.parquet")
    ]
    expected = pd.concat(seeds).query("collection == 'acm' and method == 'IG'").micro_f1.mean()
    means = pd.read_csv(
        folder / "results-paper/seeds/means.csv", index_col=["collection", "method"]
    )
    assert len(seeds) == 2 and means.loc[("acm", "IG"), "micro_f1"] == pytest.approx(100 * expected)


def test_links_between_pages_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for target, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            if section:
                titles = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
                anchors = [
                    re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
                ]
                assert section in anchors, f"{page.name}: {target}#{section}"
