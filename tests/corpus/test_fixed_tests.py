import numpy as np
import pytest

from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.fixed_tests import overlap_sentences, read_test_set, with_test_set
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.stored import load_half
from pipelinelib.corpus.study_splits import split_collection
from pipelinelib.errors import InputError
from pipelinelib.files import parquet
from tests.samples import papers, write_table

TRAINING = papers(0, 45)


def joined(folder, test_rows, has_links=False, **settings):
    training = read_collection(write_table(folder / "a.csv", TRAINING), Reading.checked(settings))
    file = write_table(folder / "b.csv", test_rows)
    test = read_test_set(file, training.intake, {}, None, None)
    return with_test_set(training.documents, test.documents, has_links)


def halves(folder, documents, min_class_size=None):
    files = folder / "documents.parquet", folder / "splits.parquet"
    documents.save(files[0])
    parquet.write(files[1], split_collection(files[0], 0, 10, "once", min_class_size).table)
    return load_half(*files, "evolution"), load_half(*files, "validation")


def test_evolution_has_the_whole_training_file_whatever_the_test_file_holds(tmp_path):
    evolved = []
    for rows in (papers(1, 20), [{"text": "aaa w1", "label": "aardvark"}, *TRAINING[:9]]):
        rows = [{"text": row["text"], "label": row["label"]} for row in rows]
        evolution, validation = halves(tmp_path, joined(tmp_path, rows))
        assert list(evolution.rows) == list(range(45)) and evolution.folds == 10
        assert validation.folds == 1 and len(validation.test(0)[1]) == len(rows)
        assert (validation.training(0)[0] != evolution.X).nnz == 0
        evolved.append((evolution.fold.tolist(), evolution.X.indices.tolist()))
    assert evolved[0] == evolved[1]


def test_terms_and_labels_are_matched_and_copies_are_counted(tmp_path):
    copy = {"text": TRAINING[0]["text"], "label": TRAINING[0]["label"].upper()}
    both = joined(tmp_path, [copy, {"text": "aaa zzz zzz", "label": "dance"}])
    assert (both.X[[0]] != both.X[[45]]).nnz == 0 and both.labels[45] == both.labels[0]
    last = both.X[[46]]
    assert dict(zip(np.array(both.vocabulary)[last.indices], last.data, strict=True)) == {
        "aaa": 1,
        "zzz": 2,
    }
    copies, classes = overlap_sentences("x", both)
    assert "Of the 2 test documents of x, 1 also occur in training" in copies
    assert "'dance' 1" in classes


def test_a_test_file_may_lack_a_chosen_class_and_have_one_document_of_each(tmp_path):
    both = joined(tmp_path, papers(1, 6, ("art", "chess")), classes=["art", "biology"])
    assert set(both.labels[both.rows["is_test"]]) == {"art"}
    assert len(joined(tmp_path, papers(1, 30, [f"c{n}" for n in range(30)])).rows) == 75


def test_labels_of_another_kind_are_refused(tmp_path):
    with pytest.raises(InputError, match="No class of the test file of x is in its training"):
        overlap_sentences("x", joined(tmp_path, papers(1, 9, "012")))


def test_with_links_one_id_cannot_name_two_documents(tmp_path):
    rows = [TRAINING[0], TRAINING[1] | {"text": "something else"}]
    with pytest.raises(InputError, match=r"two different documents: a.csv, .* and b.csv, "):
        joined(tmp_path, rows, has_links=True, references="references")
