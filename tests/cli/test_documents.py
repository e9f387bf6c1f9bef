import re
import subprocess
import sys
import tracemalloc

import pytest

from pipelinelib.classifier import new_file
from pipelinelib.corpus import batches
from tests.cli.running import credence
from tests.samples import messages, papers, read_table, write_table

LINKS = ["--authors", "authors", "--references", "references"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    credence(
        "train",
        write_table(folder / "a.csv", papers(0, 150)),
        "-o",
        folder / "model",
        "--language",
        "english",
    )
    return folder / "model"


def test_train_says_what_to_expect_and_tests_on_the_newest(tmp_path, capsys):
    rows = papers(0, 200)
    for row in rows:  # the labels change their meaning in the last year
        row["label"] = (
            row["label"] if row["year"] < 2004 else {"art": "chess"}.get(row["label"], "art")
        )
    credence(
        "train",
        write_table(tmp_path / "a.csv", rows),
        "-o",
        tmp_path / "m",
        "--year",
        "year",
        *LINKS,
    )
    said = capsys.readouterr().out
    assert "Read 200 documents" in said and "Expect about" in said and "or more accepts 5" in said
    assert (
        float(
            said.split("before 2004 and tested on the 40 documents since, it got ")[1].split("%")[0]
        )
        < 20
    )


def test_predictions_keep_the_order_and_name_their_terms(model, tmp_path):
    new = [
        {"id": "z", "TEXT": "c2w1 c2w2 unknown"},
        {"id": "=1+1", "TEXT": "C0W1 c0w2"},
        {"id": "a", "TEXT": ""},
    ]
    credence(
        "predict",
        model,
        write_table(tmp_path / "new.tsv", new, delimiter="\t"),
        "-o",
        tmp_path / "out.csv",
    )
    chess, art, empty = read_table(tmp_path / "out.csv")
    assert [(row["id"], row["label"]) for row in (chess, art)] == [("z", "chess"), ("'=1+1", "art")]
    assert chess["terms"].startswith("c2w") and "unknown" not in chess["terms"]
    assert set(empty.values()) == {"a", "", "unknown"}


def test_a_document_has_one_number_in_every_command(tmp_path, capsys):
    rows = [{"label": row["label"], "text": row["text"]} for row in papers(0, 30)]
    rows[3] = {"label": "", "text": ""}
    rows[5]["label"] = "art; chess"
    data = write_table(tmp_path / "a.csv", rows)
    credence("train", data, "-o", tmp_path / "m")
    credence("predict", tmp_path / "m", data, "-o", tmp_path / "predicted.csv")
    credence("suspects", data, "-o", tmp_path / "suspects.csv")
    assert capsys.readouterr().out.count("Read 30 documents from a.csv.") == 3
    predicted = read_table(tmp_path / "predicted.csv")
    assert [row["id"] for row in predicted] == [str(number) for number in range(1, 31)]
    assert [row["id"] for row in predicted if not row["label"]] == ["4"]
    for suspect in read_table(tmp_path / "suspects.csv"):
        assert suspect["excerpt"] == rows[int(suspect["id"]) - 1]["text"]


def test_a_message_spells_settings_as_options(tmp_path):
    (tmp_path / "a.csv").write_text("a,the first of two rows\nb,the second\n")
    with pytest.raises(SystemExit, match="`--text 2 --label 1`"):
        credence("train", tmp_path / "a.csv", "-o", tmp_path / "m")


def test_new_authors_are_separated_as_the_models_were(tmp_path):
    rows = papers(0, 90)
    with_and = [row | {"authors": row["authors"].replace(";", " and")} for row in rows]
    predicted = []
    for table in (rows, with_and):
        data = write_table(tmp_path / "a.csv", table)
        credence("train", data, "-o", tmp_path / "m", "--authors", "authors")
        credence("predict", tmp_path / "m", data, "-o", tmp_path / "out.csv")
        predicted.append(read_table(tmp_path / "out.csv"))
    assert predicted[0] == predicted[1]


def test_a_folder_of_new_files(model, tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/one.txt").write_text("c1w1 c1w2")
    credence("predict", model, tmp_path / "new", "-o", tmp_path / "out.csv")
    assert [(row["id"], row["label"]) for row in read_table(tmp_path / "out.csv")] == [
        ("one.txt", "biology")
    ]


def unknown_word(number):
    return "".join("ghjkmnpqrs"[int(digit)] for digit in str(number))


def test_memory_and_answers_do_not_depend_on_the_number_of_documents(model, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_DOCUMENTS", 500)
    monkeypatch.setattr(new_file, "MOST_THREADS", 2)
    peaks = []
    for size in (8000, 20_000):
        write_table(
            tmp_path / "new.csv",
            [{"text": f"c{n % 3}w1 {unknown_word(n)} {'x' * 300}"} for n in range(size)],
        )
        tracemalloc.start()
        credence("predict", model, tmp_path / "new.csv", "-o", tmp_path / "out.csv")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.6 * peaks[0]
    assert len({row["confidence"] for row in read_table(tmp_path / "out.csv")}) == 3


def test_the_command_and_the_workflow_make_the_same_model(finished, tmp_path):
    credence(
        "train", finished.folder / "linked.csv", "-o", tmp_path / "m", "--year", "year", *LINKS
    )
    assert (tmp_path / "m").read_bytes() == (finished.results / "models/linked").read_bytes()
    assert [row["id"] for row in read_table(finished.results / "predictions/linked.csv")] == [
        "p1-7"
    ]


def test_suspects(tmp_path, capsys):
    rows = [
        row | {"text": row["text"] + f" {row['label']} {row['label']}s"} for row in papers(0, 150)
    ]
    rows[10]["label"] = "art"
    rows += [{**rows[0], "id": "lone", "label": "rare", "text": "odd"}]
    credence("suspects", write_table(tmp_path / "a.csv", rows), "-o", tmp_path / "out.csv")
    ranked = read_table(tmp_path / "out.csv")
    assert (
        ranked[0].items()
        >= {
            "id": "p0-10",
            "suggested": "biology",
            "review": "yes",
            "place": "a.csv, line 12",
        }.items()
    )
    assert len(ranked) == 151 and ranked[0]["excerpt"] == rows[10]["text"]
    assert "Read the first" in capsys.readouterr().out


def test_mistakes_lose_nothing(model, tmp_path):
    data, out = write_table(tmp_path / "a.csv", [{"body": "x"}]), tmp_path / "out.csv"
    out.write_text("earlier")
    for arguments, message in [
        ((model, data, "-o", data), "is also an input"),
        ((model, data, "-o", out), "there is no column 'text'"),
        ((data, data, "-o", out), "is not a Credence model"),
        ((tmp_path / "none", data, "-o", out), "none: No such file"),
    ]:
        with pytest.raises(SystemExit, match=message):
            credence("predict", *arguments)
    assert out.read_text() == "earlier" and len(list(tmp_path.iterdir())) == 2


def test_texts_that_the_model_cannot_read_are_counted(model, tmp_path, capsys):
    new = write_table(tmp_path / "new.csv", [{"text": text} for text in ("天气", "c0w1", "", "好")])
    credence("predict", model, new, "-o", tmp_path / "out.csv")
    said = capsys.readouterr().out
    assert "knows no term or link of 2 documents" in said and "Left 1 document without" in said
    assert read_table(tmp_path / "out.csv")[0]["confidence"] == "0.3333"


def test_a_group_is_held_out_together(tmp_path, capsys):
    """Only a customer's name tells the label."""
    texts, _ = messages(0, 200, hint=0)
    rows = [
        {"text": f"{t} c{n // 5}", "label": n // 5 % 2, "by": n // 5} for n, t in enumerate(texts)
    ]
    for options in ([], ["--group", "by"]):
        credence("train", write_table(tmp_path / "a.csv", rows), "-o", tmp_path / "m", *options)
    apart, together = map(float, re.findall(r"Expect about ([\d.]+)%", capsys.readouterr().out))
    assert apart > 90 and together < 65


def test_predict_starts_without_the_libraries_of_training(model, tmp_path):
    table = write_table(tmp_path / "new.csv", [{"text": "c1w1"}])
    program = "import sys; from pipelinelib.cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", program, "predict", model, table, "-o", tmp_path / "o.csv"]
    imported = set(subprocess.check_output(command, text=True).split())
    assert "scipy.sparse" in imported
    assert not imported & {"pandas", "numba", "sklearn", "scipy.optimize", "onnxruntime"}
