import shutil

import numpy as np
import pandas as pd
import pytest

from pipelinelib import TextClassifier, find_suspects, load_model
from pipelinelib.encoders.encoder import network_of
from pipelinelib.errors import InputError
from tests.cli.running import credence
from tests.encoders.copies import copy_of
from tests.samples import messages, read_table, topical, write_table
from tests.studies import Checkout

OLD = pd.DataFrame(topical(0))
NEW = pd.DataFrame(topical(1))


@pytest.fixture(scope="module")
def model(encoder):
    return TextClassifier(encoder=True).fit(OLD.text, OLD.label)


def test_words_that_training_never_had_are_understood(model):
    assert model.score(NEW.text, NEW.label) > 0.9
    assert TextClassifier().fit(OLD.text, OLD.label).score(NEW.text, NEW.label) < 0.6
    assert list(model.predict(["elephant", "trombone"])) == ["animals", "music"]
    np.testing.assert_allclose(model.predict_proba([""]), [[1 / 3] * 3])


def test_the_command_gives_pythons_answers_and_suspects_reuses_the_vectors(model, tmp_path, capsys):
    table = write_table(tmp_path / "a.csv", topical(0))
    credence("train", "--encoder", table, "-o", tmp_path / "m")
    assert (load_model(tmp_path / "m").predict_proba(NEW) == model.predict_proba(NEW)).all()
    new = write_table(tmp_path / "new.csv", topical(1))
    credence("predict", tmp_path / "m", new, "-o", tmp_path / "out.csv")
    assert [row["label"] for row in read_table(tmp_path / "out.csv")] == list(model.predict(NEW))
    capsys.readouterr()
    credence("suspects", table, "--encoder", "-o", tmp_path / "out.csv")
    assert "Encoding 0 texts" in capsys.readouterr().out


def test_suspects_go_by_meaning(encoder):
    rows = pd.concat([OLD, NEW], ignore_index=True)[::4].reset_index(drop=True)  # each word once
    rows.loc[5, "label"] = "music"
    first = find_suspects(rows.text, rows.label, encoder=True).iloc[0]
    assert (first.name, first.suggested) == (5, "animals")


def test_a_model_takes_a_copy_of_its_encoder_and_refuses_another(encoder, model, tmp_path):
    model.save(tmp_path / "m")
    assert load_model(tmp_path / "m").encoder == encoder.address
    copied = load_model(tmp_path / "m", copy_of(encoder, tmp_path / "same"))
    assert (copied.predict_proba(NEW) == model.predict_proba(NEW)).all()
    other = copy_of(encoder, tmp_path / "other", pooling__config={"pooling_mode": "cls"})
    with pytest.raises(SystemExit, match=r"trained with the encoder Xenova.*751bff.*is another"):
        credence("predict", tmp_path / "m", tmp_path, "--encoder", other, "-o", tmp_path / "o")


def test_a_folder_that_has_changed_or_gone_is_refused(encoder, tmp_path):
    folder = copy_of(encoder, tmp_path / "own")
    model = TextClassifier(encoder=folder).fit(OLD.text, OLD.label)
    network_of.cache_clear()  # as in a new process
    (tmp_path / "own/sentence_bert_config.json").write_text('{"max_seq_length": 64}')
    with pytest.raises(InputError, match="is another"):
        model.predict(["x"])
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="which is not there"):
        model.predict(["x"])


def test_train_suggests_it_for_english_only(tmp_path, capsys):
    other = [{"text": t, "label": label} for t, label in zip(*messages(0, 72), strict=True)]
    for rows, is_suggested in ((topical(0)[::4], True), (other, False)):
        credence("train", write_table(tmp_path / "a.csv", rows), "-o", tmp_path / "m")
        assert ("--encoder" in capsys.readouterr().out) == is_suggested


@pytest.mark.system
def test_a_study(encoder, tmp_path):
    study = Checkout.fresh(tmp_path / "study")
    rows = [*topical(0), {"text": "a trombone", "label": ""}]
    table = write_table(study.folder / "a.csv", rows)
    write_table(study.folder / "new.csv", [{"text": "an elephant"}])
    pd.DataFrame(rows).assign(own=list(encoder.encode([row["text"] for row in rows]))).to_parquet(
        study.folder / "b.parquet"
    )
    collections = [
        {"name": "a", "path": "a.csv", "unlabelled": "new.csv", "encoder": True},
        {"name": "b", "path": "b.parquet", "vectors": "own"},
    ]
    study.configure(collections=collections, evolution={"generations": 1})
    study.run("--until", "fetch_encoder")
    ran = study.run(env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")})
    assert {"encode a", "classify a encoder_lr", "classify b encoder_lr"} <= ran

    predicted = read_table(study.results / "predictions/a.csv")
    assert [row["label"] for row in predicted] == ["music", "animals"]
    assert read_table(study.results / "predictions/b.csv") == predicted[:1]
    credence("train", table, "--encoder", "-o", tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == (study.results / "models/a").read_bytes()
    tests = pd.read_csv(study.results / "comparisons.csv").query("method == 'credence'")
    assert {"encoder_lr", "svm_ngrams"} <= set(tests.reference)
    scores = pd.read_parquet(study.results / "scores.parquet")
    assert (
        scores.query("method == 'encoder_lr'").groupby("collection").micro_f1.mean() > 0.8
    ).all()

    collections[0]["encoder"] = copy_of(encoder, tmp_path / "own")
    study.configure(collections=collections)
    planned = study.planned()
    assert {"encode a", "train a", "classify a credence"} <= planned
    assert not planned & {"read a", "evolve a", "classify a svm_ngrams", "train b"}
