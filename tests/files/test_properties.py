"""What holds for every format, on seeded random files."""

import gzip
import json
import random
import shutil
from xml.sax.saxutils import escape

import pandas as pd
import pytest

from pipelinelib.cli.main import main
from pipelinelib.errors import InputError
from tests.corpus.reading import new_texts, read
from tests.files.making import make_files, tar_bytes, text_file, write_ods
from tests.samples import read_table, write_table

ATTEMPTS = 100
CLASSES = ("art", "biology", "chess")
NOISE = [
    '"',
    '""',
    ",",
    ";",
    "\t",
    "|",
    "\n",
    "\r\n",
    "\\",
    "é",
    "text",
    "label",
    "#",
    "'",
    "{",
    " ",
]


def random_rows(rng):
    """Each text holds its own label, so a prediction shows which row it is of. Some are blank."""
    rows = []
    for _ in range(rng.randint(1, 25)):
        label = rng.choice(CLASSES)
        pieces = [label, *rng.choices(NOISE, k=rng.randrange(4))]
        rng.shuffle(pieces)
        rows.append((label, " ".join(pieces)) if rng.random() < 0.8 else ("", ""))
    return [*rows, ("art", "art")]


def on_one_line(text):
    return " ".join(text.split())


def frame(rows):
    return pd.DataFrame(rows, columns=["label", "text"])


def joined(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def as_parts(path, rows):
    for number, row in enumerate(rows):
        make_files(path, {f"part-{number}.csv.gz": gzip.compress(frame([row]).to_csv().encode())})


def as_sgml(path, rows):
    story = "<REUTERS><TOPICS><D>{}</D></TOPICS><TEXT><BODY>{}</BODY></TEXT></REUTERS>"
    joined(path, (story.format(label, escape(text)) for label, text in rows))


def counts_of(label, between):
    return f"{CLASSES.index(label)}{between}1" if label else ""


WRITERS = {
    "a.csv": lambda path, rows: frame(rows).to_csv(path, index=False),
    "semicolons.csv": lambda path, rows: frame(rows).to_csv(path, sep=";", encoding="utf-16"),
    "a.tsv": lambda path, rows: frame(rows).to_csv(path, sep="\t", index=False),
    "unquoted.tsv": lambda path, rows: joined(
        path, ["label\ttext", *(f"{label}\t{on_one_line(text)}" for label, text in rows)]
    ),
    "one column.csv": lambda path, rows: frame(rows)[["text"]].to_csv(path, index=False),
    "a.xlsx": lambda path, rows: frame(rows).to_excel(path, index=False),
    "a.ods": lambda path, rows: write_ods(path, [("label", "text"), *rows]),
    "a.parquet": lambda path, rows: frame(rows).replace("", None).to_parquet(path),
    "a.json": lambda path, rows: frame(rows).replace("", None).to_json(path),
    "a.jsonl": lambda path, rows: joined(
        path, (json.dumps({"label": label, "text": text} if text else {}) for label, text in rows)
    ),
    "lines.txt": lambda path, rows: joined(path, (on_one_line(text) for _, text in rows)),
    "fasttext.txt": lambda path, rows: joined(
        path, (label and f"__label__{label} {on_one_line(text)}" for label, text in rows)
    ),
    "parts": as_parts,
    "folder": lambda path, rows: make_files(path, {f"{n:02}": t for n, (_, t) in enumerate(rows)}),
    "a.sgm": as_sgml,
    "a.svm": lambda path, rows: joined(path, (f"0 {counts_of(label, ':')}" for label, _ in rows)),
    "a.dat": lambda path, rows: joined(
        path, (f"{n};;CLASS=;{counts_of(label, ';')}" for n, (label, _) in enumerate(rows))
    ),
}
NUMBERED_TERMS = ("a.svm", "a.dat")
WITHOUT_LABELS = ("one column.csv", "lines.txt", "folder", *NUMBERED_TERMS)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    rows = [{"label": label, "text": f"{label} w{n}"} for n in range(10) for label in CLASSES]
    write_table(folder / "text.csv", rows)
    joined(
        folder / "counts.svm",
        (f"{r['label']} {counts_of(r['label'], ':')} {n + 9}:1" for n, r in enumerate(rows)),
    )
    for name in ("text.csv", "counts.svm"):
        main(["train", str(folder / name), "-o", str((folder / name).with_suffix(""))])
    return folder


@pytest.mark.parametrize("name", WRITERS)
def test_rows_in_equal_rows_out(models, tmp_path, capsys, name):
    model = models / ("counts" if name in NUMBERED_TERMS else "text")
    for seed in range(12):
        rows = random_rows(random.Random(seed))
        path = tmp_path / str(seed) / name
        path.parent.mkdir()
        WRITERS[name](path, rows)
        main(["predict", str(model), str(path), "-o", str(tmp_path / "out.csv")])
        predicted = read_table(tmp_path / "out.csv")
        assert [row["label"] for row in predicted] == [label for label, _ in rows], seed
        assert f"Read {len(rows)} document" in capsys.readouterr().out
        if name not in WITHOUT_LABELS:
            trained = read(path).documents.rows.dropna(subset="label")
            labelled = [(row["id"], row["label"]) for row in predicted if row["label"]]
            assert list(zip(trained["id"], trained["label"], strict=True)) == labelled, seed


def mangled(data, rng):
    """Cut short, or with bytes changed, moved, dropped or repeated."""
    start, end = sorted(rng.choices(range(len(data)), k=2))
    changed = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        changed[rng.randrange(len(data))] = rng.choice([*b'\0"\n,:;[]{}<>\\\t', rng.randrange(256)])
    cut = [data[:end], data[start:], data[:start] + data[end:]]
    moved = [data[:end] + data[start:], data[end:] + data[:end]]
    return rng.choice([*cut, *moved, bytes(changed), bytes(changed)])


@pytest.mark.parametrize(
    "name", [*sorted(WRITERS.keys() - {"parts", "folder"}), "a.tar", "a.tgz", "a.zip"]
)
def test_a_mangled_file_gives_a_result_or_a_message(tmp_path, name):
    rng = random.Random(name)
    rows = random_rows(rng) + random_rows(rng)
    files = [(f"{label}/{n}", text.encode()) for n, (label, text) in enumerate(rows[-6:])]
    if name in WRITERS:
        WRITERS[name](tmp_path / name, rows)
    elif name == "a.zip":
        shutil.make_archive(
            tmp_path / "a", "zip", make_files(tmp_path / "folder", {f"x{n}": d for n, d in files})
        )
    else:
        text_file(tmp_path, (gzip.compress if name == "a.tgz" else bytes)(tar_bytes(files)), name)
    whole = (tmp_path / name).read_bytes()
    assert new_texts(tmp_path / name)
    for _ in range(ATTEMPTS):
        path = text_file(tmp_path, mangled(whole, rng), name)
        for reader in (read, new_texts):
            try:
                reader(path)
            except InputError as error:
                assert name in str(error)
