import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from pipelinelib.corpus.splits import deal
from pipelinelib.errors import InputError
from tests.corpus.reading import read
from tests.samples import write_table

SETS = [["art", "chess"], ["biology", "chess"], ["art", "biology"], ["art", "dance", "rare"]]
NAMES = ["art", "biology", "chess", "dance", "rare"]


def label_sets(path, **options):
    found = read(path, multi_label=True, **options).documents.rows["labels"]
    return [labels if labels is None else sorted(labels) for labels in found]


def table(path, labels):
    return write_table(path, [{"text": f"t{n}", "label": cell} for n, cell in enumerate(labels)])


def flags(yes=1, no=0, sets=SETS):
    return [
        {"text": f"t{n}", "score": n + 2, **{name: yes if name in own else no for name in NAMES}}
        for n, own in enumerate(sets)
    ]


@pytest.mark.parametrize(
    "write",
    [
        *(s.join for s in ("; ", ";", ",", ", ", "|", "#")),
        str,
        json.dumps,
        lambda own: str(np.array(own)),
    ],
)
def test_every_form_of_list_even_if_no_label_stands_alone(tmp_path, write):
    assert label_sets(table(tmp_path / "a.csv", map(write, SETS))) == SETS


@pytest.mark.parametrize("write", ["; ".join, "|".join, str])
def test_a_comma_inside_a_label_stays_there(tmp_path, write):
    sets = [["Art, new", "Law, old"], ["Art, old", "Law, old"], ["Art, new"], ["Law, new"]]
    assert label_sets(table(tmp_path / "a.csv", map(write, sets))) == sets


def test_folders_fasttext_and_svmlight(tmp_path):
    for number, own in enumerate(SETS):
        for name in own:
            (tmp_path / "f" / name).mkdir(parents=True, exist_ok=True)
            (tmp_path / "f" / name / f"{number}.txt").write_text(f"t{number}")
    assert sorted(label_sets(tmp_path / "f")) == sorted(SETS)
    (tmp_path / "a.txt").write_text("__label__a __label__b x\n__label__b y\nz\n")
    assert label_sets(tmp_path / "a.txt") == [["a", "b"], ["b"], None]
    (tmp_path / "a.svm").write_text("1,2 1:1\n2 2:1\n")
    assert label_sets(tmp_path / "a.svm") == [["1", "2"], ["2"]]


def test_a_reuters_story_has_no_topic_only_if_it_was_indexed(tmp_path):
    stories = [("YES", "<D>a</D><D>b</D>"), ("YES", ""), ("NO", ""), ("BYPASS", "")]
    (tmp_path / "a.sgm").write_text(
        "".join(
            f'<REUTERS TOPICS="{was}"><TOPICS>{topics}</TOPICS><BODY>x</BODY></REUTERS>'
            for was, topics in stories
        )
    )
    assert label_sets(tmp_path / "a.sgm") == [["a", "b"], []]


@pytest.mark.parametrize(
    ("yes", "no"), [(1, 0), (True, False), (1.0, 0.0), ("1.0E+00", "NA"), ("x", ""), ("Yes", "no")]
)
@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx", "json"])
def test_a_column_for_each_label_is_named_or_found(tmp_path, yes, no, ending):
    path = tmp_path / f"a.{ending}"
    write = getattr(pd.DataFrame(flags(yes, no)), "to_" + ending.replace("xlsx", "excel"))
    write(path, **{"orient": "records"} if ending == "json" else {"index": False})
    assert label_sets(path) == label_sets(path, label=NAMES) == SETS


def test_other_ways_to_spread_labels_out(tmp_path):
    rows = [{"text": "x", "first": "a", "second": "b"}, {"text": "y", "first": "b", "second": ""}]
    path = write_table(tmp_path / "a.csv", rows)
    assert label_sets(path, label=["first", "second"]) == [["a", "b"], ["b"]]
    path = table(tmp_path / "b.csv", ["[0, 1, 1]", "[1, 0, 0]", "[0, 0, 0]", ""])
    assert label_sets(path) == [["1", "2"], ["0"], [], None]
    (tmp_path / "c.jsonl").write_text('{"text": "x", "tags": {"a": true, "b": true}}\n')
    assert label_sets(tmp_path / "c.jsonl") == [["a", "b"]]


@pytest.mark.parametrize("options", [{}, {"label": NAMES}], ids=["found", "named"])
def test_a_stray_cell_among_flags_is_refused_at_its_place(tmp_path, options):
    rows = flags(sets=SETS * 5)
    rows[6]["chess"] = "?"
    with pytest.raises(InputError, match=r"a.csv, line 8: the column 'chess' holds '\?'"):
        label_sets(write_table(tmp_path / "a.csv", rows), **options)


def test_no_label_is_not_the_same_as_not_labelled_yet(tmp_path):
    path = table(tmp_path / "a.csv", ["a; b", "[]", "set()", "", "['']"])
    assert label_sets(path) == [["a", "b"], [], [], None, None]
    assert label_sets(path, blank_labels="none") == [["a", "b"], [], [], [], []]
    rows = flags(sets=[["art"], []]) + flags(no="", sets=[[]])
    path = write_table(tmp_path / "b.csv", rows)
    assert label_sets(path, label=NAMES) == [["art"], [], None]
    assert read(path, label=NAMES).documents.are_labelled.tolist() == [True, False, False]


def test_chosen_classes_do_not_make_a_document_single_label(tmp_path):
    path = table(tmp_path / "a.csv", ["a; c", "a", "b", "c", "a; b"])
    rows = read(path, multi_label=True, classes=["a", "b"]).documents.rows
    assert rows["labels"].tolist() == [("a",), ("a",), ("b",), ("a", "b")]
    assert rows["label"].notna().tolist() == [False, True, True, False]


@given(st.integers(0, 1000), st.integers(2, 5))
def test_folds_are_even_in_every_label_and_keep_groups_whole(seed, piles):
    rng = np.random.default_rng(seed)
    y = rng.random((400, 6)) < [0.5, 0.3, 0.1, 0.05, 0.03, 0.01]
    fold = deal(sparse.csr_array(y), piles, seed)
    in_folds = np.array([y[fold == pile].sum(axis=0) for pile in range(piles)])
    assert np.ptp(in_folds, axis=0).max() <= 2
    groups = rng.permutation(400) // 2
    fold = deal(sparse.csr_array(y), piles, seed, groups)
    assert len(set(zip(groups, fold, strict=True))) == len(set(groups))
    in_folds = np.array([y[fold == pile].sum(axis=0) for pile in range(piles)])
    assert (np.ptp(in_folds[:, 4:], axis=0) <= 2).all()
