import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from pipelinelib import TextClassifier, load_model
from pipelinelib.classifier import vector_voters
from pipelinelib.errors import InputError
from tests.cli.running import credence
from tests.samples import messages, read_table


def embedded(documents, hint=0.0, signal=1.0, dimensions=24):
    """Rows whose vectors lie in a narrow cone. No plane parts the classes `a` and `b` there."""
    texts, labels = messages(0, documents, "abc", hint)
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(3, dimensions))[["abc".index(label) for label in labels]]
    sides = rng.choice([-1, 1], (documents, 1))
    vectors = 20 + signal * sides * centres + rng.normal(size=centres.shape) / 2
    return pd.DataFrame({"text": texts, "label": labels, "vectors": list(vectors)})


ROWS = embedded(600)
OLD = ROWS[:400]
NEW = ROWS[400:]


@pytest.fixture(scope="module")
def model():
    return TextClassifier().fit(OLD, OLD.label)


@pytest.mark.parametrize("voter", ["kernel_ridge", "soft_neighbours"])
def test_the_kernels_learn_what_no_linear_voter_can(voter):
    assert TextClassifier(voters=[voter]).fit(OLD, OLD.label).score(NEW, NEW.label) > 0.95


def test_the_discriminant_looks_past_what_varies_within_classes():
    rows = embedded(400, signal=0)
    spread = 8 * np.random.default_rng(1).normal(size=(400, 1))
    hints = (rows.label == "a").to_numpy()[:, None] * np.tile([1.5, 0], 12)
    rows["vectors"] = list(np.stack(rows.vectors) + (spread + 20) * np.tile([0, 0, 1], 8) + hints)
    is_a = rows.label == "a"
    model = TextClassifier(voters=["discriminant"]).fit(rows[:200], is_a[:200])
    assert model.score(rows[200:], is_a[200:]) > 0.95


def test_vectors_that_say_nothing_do_no_harm():
    rows = embedded(1400, hint=0.2, signal=0)
    old, new = rows[:400], rows[400:]
    without = TextClassifier().fit(old.text, old.label).score(new.text, new.label)
    assert TextClassifier().fit(old, old.label).score(new, new.label) > without - 0.015


def test_answers_depend_on_neither_the_batch_nor_the_threads(tmp_path):
    rows = embedded(500, dimensions=384)
    for threads in (1, 2):
        with threadpool_limits(threads):
            model = TextClassifier(n_jobs=threads).fit(rows, rows.label)
        model.save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    together = model.predict_log_proba(rows)
    for some in (slice(7, 8), slice(3, 40)):
        assert (model.predict_log_proba(rows[some]) == together[some]).all()


def test_a_model_keeps_a_bounded_sample_with_every_class_in_it(monkeypatch):
    monkeypatch.setattr(vector_voters, "MOST_LANDMARKS", 40)
    monkeypatch.setattr(vector_voters, "MOST_NEIGHBOURS", 60)
    model = TextClassifier().fit(OLD, OLD.label)
    kept = {
        scorer.kind: scorer for scorer in model.model_.ensemble.panels["unlinked"].scorers[::-1]
    }
    assert (len(kept["projection"].landmarks), len(kept["neighbours"].examples)) == (40, 60)
    assert model.score(NEW, NEW.label) > 0.95
    y = np.repeat([0, 1, 2], [10_000, 1, 100])
    assert np.bincount(y[vector_voters.sample(y, 111)]).tolist() == [100, 1, 10]


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "csv"])
def test_a_column_of_any_table_gives_the_same_model(model, tmp_path, ending):
    def written(rows):
        rows = rows.rename(columns={"vectors": "embedding"})
        path = tmp_path / f"table.{ending}"
        if ending == "parquet":
            rows.to_parquet(path)
        elif ending == "jsonl":
            rows.to_json(path, orient="records", lines=True, double_precision=15)
        else:
            rows.assign(embedding=[vector.tolist() for vector in rows.embedding]).to_csv(path)
        return path

    credence("train", written(OLD), "--vectors", "embedding", "-o", tmp_path / "m")
    assert (load_model(tmp_path / "m").predict_proba(NEW) == model.predict_proba(NEW)).all()
    blank = pd.DataFrame({"text": [""], "vectors": [np.zeros(0)]})
    credence("predict", tmp_path / "m", written(pd.concat([NEW, blank])), "-o", tmp_path / "o.csv")
    assert [row["label"] for row in read_table(tmp_path / "o.csv")] == [*model.predict(NEW), ""]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (None, "row 3: `vectors` has nothing"),
        ([1, 2], "row 3: `vectors` has 2 numbers, where the other rows have 24"),
        ([1, None], "row 3: .* missing or infinite"),
        ([1, 1e99], "row 3: .* missing or infinite"),
        ("[0.1 0.2 ... 0.3]", "row 3: .* shortened"),
        ("0,1 -0,2", "row 3: .* decimal commas"),
        (["a", "b"], "row 3: .* other than a list of numbers"),
        ([[1, 2], [3, 4]], "row 3: .* several lists"),
        (0.5, "row 3: .* a single number"),
    ],
    ids=range(9),
)
def test_a_bad_vector_is_named(model, cell, message):
    rows = NEW[:9].assign(vectors=[cell if n == 2 else v for n, v in enumerate(NEW.vectors[:9])])
    with pytest.raises(InputError, match=message):
        model.predict(rows)


def test_a_model_without_vectors_ignores_the_column():
    model = TextClassifier().fit(OLD.text, OLD.label)
    assert (model.predict(NEW.assign(vectors=None)) == model.predict(NEW.text)).all()


def test_new_documents_need_vectors_of_the_same_kind(model):
    with pytest.raises(InputError, match="need theirs too"):
        model.predict(NEW.text)
    with pytest.raises(InputError, match="vectors of 24 numbers, and these have 8"):
        model.predict(embedded(5, dimensions=8))
    with pytest.raises(InputError, match="`encoder` or `vectors`, not both"):
        TextClassifier(encoder=True).fit(OLD, OLD.label)
