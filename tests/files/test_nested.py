import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipelinelib.errors import InputError
from pipelinelib.files.limits import MAX_DOCUMENT_BYTES
from tests.corpus.reading import contents, new_texts, read, texts
from tests.files.making import text_file

TEXTS = [f"text {number}" for number in range(12)]
FRAME = pd.DataFrame({"text": TEXTS, "label": ["a", "b"] * 6})
ROWS = FRAME.to_dict("records")


def json_file(tmp_path, value, **options):
    return text_file(tmp_path, json.dumps(value, **options), "a.json")


@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
def test_what_pandas_writes(tmp_path, orient, indent):
    FRAME.to_json(tmp_path / "a.json", orient=orient, indent=indent)
    assert texts(tmp_path / "a.json") == new_texts(tmp_path / "a.json") == TEXTS


@pytest.mark.parametrize(
    "document",
    [FRAME.to_dict("list"), {"version": 1, "data": ROWS}, {"a": [{"x": 1}], "b": {"docs": ROWS}}],
    ids=["lists", "wrapped", "wrapped twice"],
)
def test_other_shapes(tmp_path, document):
    assert texts(json_file(tmp_path, document)) == new_texts(tmp_path / "a.json") == TEXTS


def test_rows_that_are_lists_or_strings(tmp_path):
    assert texts(json_file(tmp_path, FRAME.values.tolist()), text=1, label=2) == TEXTS
    assert new_texts(json_file(tmp_path, TEXTS)) == TEXTS


def test_two_arrays_that_fit(tmp_path):
    path = json_file(tmp_path, {"train": ROWS, "test": ROWS[:2]})
    with pytest.raises(InputError, match=r"\['train', 'test'\] all fit.*`text: train.text`"):
        read(path)
    assert texts(path, text="test.text", label="test.label") == TEXTS[:2]


@pytest.mark.parametrize("name", ["a.json", "a.parquet"])
def test_nested_fields(tmp_path, name):
    rows = [
        {"data": {"text": "x"}, "notes": [{"value": {"choices": ["a"]}}] * 2},
        {"data": {"text": "y"}, "notes": []},
    ]
    json_file(tmp_path, rows)
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    found = contents(tmp_path / name, text="Data.text", label="notes.value.choices")
    assert found == [("1", "a", {"x": 1}), ("2", None, {"y": 1})]
    with pytest.raises(InputError, match=r"no column 'text'.*'notes\.value\.choices'"):
        read(tmp_path / name)
    with pytest.raises(InputError, match=r" 1: the column 'data' holds an object.*'text'"):
        read(tmp_path / name, text="data", label="notes.value.choices")


def test_an_array_on_one_line_may_be_longer_than_a_document(tmp_path):
    rows = [{"text": "x", "more": "y" * (MAX_DOCUMENT_BYTES // 2)}] * 3
    assert new_texts(json_file(tmp_path, rows)) == ["x"] * 3


@pytest.mark.parametrize("depth", [600, 100_000])
@pytest.mark.parametrize("column", ["text", "text.inner"])
def test_deep_nesting(tmp_path, depth, column):
    row = '{"label": "a", "text": ' + "[" * depth + '"x"' + "]" * depth + "}\n"
    with pytest.raises(InputError, match=r"line 1.* nested"):
        read(text_file(tmp_path, row * 2, "a.jsonl"), text=column)


def test_a_parquet_cell_over_the_limit(tmp_path):
    pq.write_table(pa.table({"text": ["x", "y" * (MAX_DOCUMENT_BYTES + 1)]}), tmp_path / "a.pq")
    with pytest.raises(InputError, match="row 2: the text is over the limit of 64 MiB"):
        new_texts(tmp_path / "a.pq")


@pytest.mark.parametrize("is_list", [False, True])
def test_hugging_faces_class_numbers(tmp_path, is_list):
    feature = {"names": ["no", "yes"], "_type": "ClassLabel"}
    about = {"info": {"features": {"label": {"feature": feature} if is_list else feature}}}
    table = pa.table({"text": list("xyz"), "label": [[1], [0], []] if is_list else [1, 0, -1]})
    pq.write_table(
        table.replace_schema_metadata({"huggingface": json.dumps(about)}), tmp_path / "a.pq"
    )
    assert [label for _, label, _ in contents(tmp_path / "a.pq")] == ["yes", "no", None]


def test_half_an_emoji(tmp_path):
    assert texts(json_file(tmp_path, [{"text": "cut \ud83d", "label": "a"}])) == ["cut ?"]


def test_columns_with_gaps_keep_their_rows_in_order(tmp_path):
    columns = FRAME.assign(id=TEXTS).to_dict()
    del columns["text"][0]
    assert [name for name, *_ in contents(json_file(tmp_path, columns))] == TEXTS
