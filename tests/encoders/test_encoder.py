import os
import socket
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
from tokenizers import Tokenizer

from pipelinelib.encoders import cache
from pipelinelib.encoders.cache import VectorCache
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.encoders.names import DEFAULT_DIGEST, encoder_name
from pipelinelib.errors import InputError
from tests.encoders.copies import copy_of
from tests.samples import topical, write_table

TEXTS = [row["text"] for row in topical(0)]


def test_the_default_is_pinned(encoder):
    assert encoder.digest == DEFAULT_DIGEST
    assert encoder.address == encoder_name(True) == encoder_name(encoder.name)


def test_a_vector_depends_on_neither_its_batch_nor_the_threads(encoder):
    together = encoder.encode([*TEXTS, "word " * 300], threads=3, cached=False)
    assert (encoder.encode(TEXTS[7:8], threads=1, cached=False)[0] == together[7]).all()
    assert not encoder.encode(["", " \n", "🦓"], cached=False).any()


@pytest.mark.parametrize(
    ("stated", "pool"),
    [
        ({}, lambda tokens: tokens.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda t: t[0]),
        ({"pooling_mode": "max"}, lambda tokens: tokens.max(axis=0)),
    ],
    ids=["mean", "cls", "max"],
)
def test_pooling_length_and_prefix_are_those_that_the_files_state(encoder, tmp_path, stated, pool):
    folder = copy_of(
        encoder,
        tmp_path,
        pooling__config=stated,
        sentence_bert_config={"max_seq_length": 7},
        config_sentence_transformers={"prompts": {"q": "query: "}, "default_prompt_name": "q"},
    )
    tokeniser = Tokenizer.from_file(f"{folder}/tokenizer.json")
    ids = np.array([tokeniser.encode("query: one two three").ids[:7]])
    session = onnxruntime.InferenceSession(f"{folder}/onnx/model_quantized.onnx")
    inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
    expected = pool(session.run(None, inputs)[0][0])
    (found,) = Encoder.named(folder).encode(["one two three four five"])
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), atol=1e-5)


def test_a_long_text_is_read_up_to_the_stated_length(encoder):
    start = "dog " * 125
    full, other, longer = encoder.encode([f"{start}piano", f"{start}soup", f"{start}piano soup"])
    assert (full != other).any()
    assert (full == longer).all()


@pytest.mark.parametrize(
    ("settings", "gone", "message"),
    [
        ({}, "onnx/model_quantized.onnx", "needs one ONNX file, and has none"),
        ({}, "tokenizer.json", "has no tokenizer.json"),
        ({"tokenizer": {}}, None, "tokenizer.json is damaged"),
        ({"pooling__config": {"pooling_mode": ["mean", "max"]}}, None, "pools by mean and max"),
        ({"modules": [{"type": "models.Dense"}]}, None, "lacks the layers"),
        ({"modules": [{"type": "models.Pooling"}]}, None, "lacks 1_Pooling"),
        ({"modules": [1]}, None, "settings of an unknown form"),
    ],
    ids=range(7),
)
def test_a_folder_that_will_not_do(encoder, tmp_path, settings, gone, message):
    folder = copy_of(encoder, tmp_path, **settings)
    if gone:
        (tmp_path / gone).unlink()
    with pytest.raises(InputError, match=message):
        Encoder.named(folder).encode(["x"])


def test_only_new_texts_are_encoded_and_another_encoder_shares_nothing(
    encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("CREDENCE_CACHE", str(tmp_path / "cache"))
    said = []
    before = encoder.encode(["a", "b", "a"], say=said.append)
    after = encoder.encode(["c", "b"], say=said.append)
    other = Encoder.named(copy_of(encoder, tmp_path / "m", pooling__config={"pooling_mode": "cls"}))
    assert (after[1] == before[1]).all()
    assert (other.encode(["b"])[0] != before[1]).any()
    assert said[0].startswith("Encoding 2 texts") and "cache" not in said[0]
    assert said[1].startswith("Encoding 1 text ") and "taking 1 from the cache" in said[1]


def test_the_cache_is_bounded_and_keeps_what_is_used(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 1 << 20)
    kept = VectorCache(tmp_path / "cache")
    for batch in range(30):
        kept.put({b"%d %d" % (batch, number): bytes(1500) for number in range(100)})
        assert kept.get([b"0 0"])
    assert kept.get([b"0 1", b"29 1"]).keys() == {b"29 1"}
    assert (tmp_path / "cache").stat().st_size < 1.4 * (1 << 20)


def test_a_damaged_cache_costs_only_time(tmp_path, capsys):
    (tmp_path / "cache").write_bytes(b"no database" * 100)
    assert VectorCache(tmp_path / "cache").get([b"key"]) == {}
    assert "Going on without the cache" in capsys.readouterr().err
    VectorCache(tmp_path / "cache").put({b"key": b"vector"})
    assert VectorCache(tmp_path / "cache").get([b"key"]) == {b"key": b"vector"}


@pytest.fixture
def no_network():
    """The hub's address is a port of our own on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "NO_PROXY": "127.0.0.1",
        }


def train(folder, variables, *options, first=""):
    table = write_table(folder / "a.csv", topical(0))
    program = f"import sys; {first}from pipelinelib.cli.main import main; main()"
    command = [sys.executable, "-c", program, "train", table, "-o", folder / "m", *options]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_without_a_network(encoder, tmp_path, no_network):
    assert train(tmp_path, no_network, "--encoder").returncode == 0
    failed = train(tmp_path, no_network | {"HF_HUB_CACHE": str(tmp_path / "hub")}, "--encoder")
    assert "Cannot download the encoder" in failed.stderr
    assert "name their folder with `--encoder`" in failed.stderr


def test_without_the_libraries_only_an_encoder_fails(tmp_path):
    hidden = "sys.modules.update(huggingface_hub=None, onnxruntime=None, tokenizers=None); "
    assert train(tmp_path, {}, first=hidden).returncode == 0
    failed = train(tmp_path, {}, "--encoder", first=hidden)
    assert "'.[encoder]'" in failed.stderr and "Traceback" not in failed.stderr
