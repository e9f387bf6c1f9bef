"""The manual's walk-through, with a stand-in for the person who fills in the sheets."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.studies import ROOT

pytestmark = pytest.mark.system
STEP = re.compile(r"^```sh\n(.*?)^```\n\n```text\n(.*?)^```", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"[0-9][0-9,]*(?:\.[0-9]+)?(?:e-[0-9]+)?")


def write_tickets(folder, data):
    """As the page describes them. Returns each ticket's true class."""
    rows, test = (
        pd.read_csv(data / f"collections/tasks/banking-{part}.csv.gz") for part in ("train", "test")
    )
    rows = rows.sample(frac=1, random_state=0, ignore_index=True)
    rows.insert(0, "id", [f"T{number}" for number in range(len(rows))])
    labels = rows["label"].where(rows.index < 2000)
    labels[:200] = np.roll(labels[:200], 1)
    rows.assign(label=labels).to_csv(folder / "tickets.csv", index=False)
    test.to_csv(folder / "checked.csv", index=False)
    test[["text"]].assign(customer=range(len(test))).to_csv(folder / "inbox.csv", index=False)
    return dict(zip(rows["id"], rows["label"], strict=True))


def fill_in(path, truth):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    for cells in rows:
        row = {name.value: cell for name, cell in zip(header, cells, strict=True)}
        if "review" not in row or row["review"].value == "yes":
            row["corrected"].value = truth[row["id"].value]
    book.save(path)


def figures(line):
    return [float(number.replace(",", "")) for number in NUMBER.findall(line)]


def test_the_page_shows_what_the_commands_print(data, tmp_path):
    truth = write_tickets(tmp_path, data)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    page = (ROOT / "docs/loop.md").read_text()
    steps = STEP.findall(page)
    assert len(steps) == page.count("```sh") >= 5
    for commands, shown in steps:
        done = subprocess.run(
            ["bash", "-ec", commands],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        print(commands, done.stdout, sep="")
        lines = [line.partition(" (p = ")[0] for line in done.stdout.splitlines()]
        printed = {NUMBER.sub("#", line): line for line in lines}
        for line in shown.splitlines():
            line = line.partition(" (p = ")[0]
            # Another CPU's rounding may move a few documents.
            assert figures(printed[NUMBER.sub("#", line)]) == pytest.approx(
                figures(line), rel=0.05, abs=2
            )
        for sheet in re.findall(r"(?:suspects|next) .*-o (\S+\.xlsx)", commands):
            fill_in(tmp_path / sheet, truth)

    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["accuracy"] > scores["against"]["accuracy"] + 0.02
    routed = pd.read_excel(tmp_path / "routed.xlsx", engine="openpyxl")
    is_right = routed["label"] == pd.read_csv(tmp_path / "checked.csv")["label"]
    assert is_right[routed["decision"] == "accept"].mean() >= 0.9
    assert routed["customer"].astype(int).tolist() == list(range(len(routed)))
