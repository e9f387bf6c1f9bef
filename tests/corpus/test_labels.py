import json

import pandas as pd
import pytest
import yaml

from pipelinelib.corpus.documents import Documents
from pipelinelib.errors import InputError
from tests.corpus.reading import DROPPED, read
from tests.files.making import text_file


def labelled(tmp_path, labels, **options):
    rows = [{"label": label, "text": "t"} for label in labels]
    return read(text_file(tmp_path, json.dumps(rows), "a.json"), **options)


def classes(tmp_path, labels, **options):
    return list(labelled(tmp_path, labels, **options).documents.rows["label"].fillna("?"))


def test_spellings_of_a_label_are_merged_with_a_note(tmp_path):
    found = labelled(tmp_path, ["sport ", "Sport", "SPORT", "Sport", "Sport."])
    assert set(found.documents.labels) == {"Sport"}
    assert (
        "Merged the labels 'Sport', 'sport', 'SPORT', 'Sport.' into one class, 'Sport'."
        in found.notes
    )


def test_whole_numbers_are_one_class_and_versions_are_not(tmp_path):
    found = classes(tmp_path, ["1.0", "1.0", "1", "-2.00", "-2", "1.1", "1.10", "10"])
    assert found == ["1", "1", "1", "-2", "-2", "1.1", "1.10", "10"]


@pytest.mark.parametrize(
    "several",
    [
        *(["a", "b"], "['a', 'b']", '["a","b"]', "['a' 'b']", "('a', 'b')", "{'a', 'b'}", "[1, 2]"),
        *('c("a", "b")', '{"choices": ["a", "b"]}', {"choices": ["a", "b"]}),
        *("a; b", "a,b", "a, b", "a#b", "a|b", "a; c", "c,a"),
    ],
    ids=str,
)
def test_a_list_is_never_a_class(tmp_path, several):
    found = labelled(tmp_path, ["a", "b", several])
    assert list(found.documents.labels) == ["a", "b"]
    assert DROPPED in found.notes


@pytest.mark.parametrize("one", [["a"], "['a']", ["a", "a"], ["a", "A"], "a; a", "a;"], ids=str)
def test_a_list_of_one_class(tmp_path, one):
    assert classes(tmp_path, ["a", "b", one]) == ["a", "b", "a"]


def test_an_empty_list_is_no_label(tmp_path):
    assert classes(tmp_path, ["a", "[]", []]) == ["a", "?", "?"]


def test_names_with_separators_in_them_stay_names(tmp_path):
    names = [
        "Food",
        "Food, drink",
        "C",
        "C#",
        "C# basics",
        "R&amp;D",
        "1",
        "1,5",
        "[bug]",
        "(0, 5]",
    ]
    assert classes(tmp_path, [*names, "Food; C"]) == names


def test_the_separator_can_be_stated(tmp_path):
    assert classes(tmp_path, ["a", "b", "a; b"], label_separator="none") == ["a", "b", "a; b"]
    assert classes(tmp_path, ["a", "x/y"], label_separator="/") == ["a"]


@pytest.mark.parametrize(
    "labels",
    [[f"T-{n}" for n in range(30)], [f"{n % 200}.5" for n in range(600)]],
    ids=["ids", "prices"],
)
def test_what_is_not_a_label_column(tmp_path, labels):
    with pytest.raises(InputError, match=r"a\.json: 'label' is not a label column"):
        labelled(tmp_path, labels)


def test_many_small_classes_are_labels(tmp_path):
    assert len(classes(tmp_path, [f"c{n // 2}" for n in range(400)])) == 400


def test_classes_as_typed_in_yaml(tmp_path):
    options = yaml.safe_load("classes: [yes, no, 010]")
    assert classes(tmp_path, ["yes", "no", "010", "1", "x"], **options) == ["yes", "no", "010"]
    with pytest.raises(InputError, match=r"could mean any of \['010', '8'\].*quotation marks"):
        labelled(tmp_path, ["yes", "no", "010", "8"], **options)
    with pytest.raises(
        InputError, match=r"Setting label\[0\]: YAML read it as False.*quotation marks"
    ):
        labelled(tmp_path, ["a"], **yaml.safe_load("label: no"))


def test_the_classes_are_listed_with_their_sizes(tmp_path):
    assert "Classes: 'b' 2, 'a' 1." in labelled(tmp_path, "abb").notes
    many = labelled(tmp_path, [f"c{size}" for size in range(1, 31) for _ in range(size)]).notes[-1]
    assert many.startswith("The largest classes: 'c30' 30,") and many.endswith("'c1' 1.")


def test_stored_documents_keep_their_text_and_labels(tmp_path):
    text = "A long text.\n" * 100
    pd.DataFrame({"label": ["a", None], "text": text}).to_csv(tmp_path / "a.csv")
    files = tmp_path / "documents.parquet", tmp_path / "vocabulary.parquet"
    read(tmp_path / "a.csv").documents.save(*files)
    rows = Documents.load(*files).rows
    assert list(rows["text"]) == [text, text]
    assert [labels if labels is None else list(labels) for labels in rows["labels"]] == [
        ["a"],
        None,
    ]
