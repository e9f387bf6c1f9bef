"""Folders and archives of tables, and files with a document on each line."""

import gzip
import shutil

import pandas as pd
import pytest

from pipelinelib.errors import InputError
from tests.corpus.reading import contents, new_texts, read, texts
from tests.files.making import make_files, text_file


def table(text):
    return f"text,label\n{text},a\n".encode()


def shard(text):
    return gzip.compress(f'{{"text": "{text}", "label": "a"}}\n'.encode())


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": table("x"), "b.csv.gz": gzip.compress(table("y"))},
        {"0.jsonl.gz": shard("x"), "1.jsonl.gz": shard("y")},
        {"part-2.csv": table("x"), "part-10.csv": table("y"), "part-3.csv": b"", "_SUCCESS": b""},
        {"a.txt": "__label__a x\n", "b.txt": "__label__a y\n"},
    ],
    ids=["mixed", "shards", "spark", "fasttext"],
)
def test_every_part_is_read_in_order(tmp_path, files, packing):
    path = make_files(tmp_path / "data", files)
    if packing:
        path = tmp_path / shutil.make_archive(tmp_path / "packed", packing, path)
    assert texts(path) == new_texts(path) == ["x", "y"]


def test_a_skipped_file_is_named(tmp_path):
    folder = make_files(tmp_path / "d", {"a.csv": table("x"), "b.csv.zst": b"\0"})
    assert "Skipped, as the rest is read as table: d/b.csv.zst." in read(folder).notes
    assert new_texts(folder) == ["x"]
    folder = make_files(tmp_path / "e", {"a/1": "x", "b/2": "y", "stray.txt": "z"})
    assert "Skipped, as it is in no class's folder: e/stray.txt." in read(folder).notes


def test_a_table_is_not_taken_for_a_document(tmp_path):
    folder = make_files(tmp_path, {"data/a.csv": table("x"), "docs/a.md": "y", "src/a.py": "z"})
    with pytest.raises(InputError, match=r"a\.csv looks like a table.*`members`"):
        read(folder)


def test_a_data_set_partitioned_by_its_label(tmp_path):
    frame = pd.DataFrame({"text": ["x", "y"], "label": ["a/b c", "d"]})
    frame.to_parquet(tmp_path / "set", partition_cols=["label"])
    assert contents(tmp_path / "set") == [("1", "a/b c", {"x": 1}), ("2", "d", {"y": 1})]


def test_a_competitions_three_files(tmp_path):
    files = {"train.csv": table("x"), "test.csv": "text\ny\n", "sample.csv": "id,label\n1,a\n"}
    with pytest.raises(InputError, match=r"sample\.csv.* no column 'text'.*`members: train.csv`"):
        read(make_files(tmp_path, files))
    assert texts(tmp_path, members="train.csv") == ["x"]


def test_fasttext(tmp_path):
    path = text_file(tmp_path, "__label__a x\ny __label__b\n__label__a __label__b z\n", "a.train")
    assert contents(path) == [("1", "a", {"x": 1}), ("2", "b", {"y": 1})]
    assert new_texts(path) == ["x", "y", "z"]


def test_a_document_on_each_line(tmp_path):
    lines = ['"so, what', "", "text", 'now, then"']
    assert new_texts(text_file(tmp_path, "\r\n".join(lines), "a.txt")) == lines
