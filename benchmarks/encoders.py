"""What an encoder adds, and how fast it runs."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from tokenizers import Tokenizer

from benchmarks.inputs import Inputs, seconds, show
from benchmarks.tasks import accuracy, train
from pipelinelib import TextClassifier, find_suspects
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.encoders.names import DEFAULT

SAME_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS_TIMED = 2000
LONG_TEXTS = 4000
FLIPPED = 0.1


def encoder_tasks(inputs: Inputs) -> None:
    """The seconds to train with an empty cache, and the accuracy on the test file."""
    for name in inputs.task_names():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CREDENCE_CACHE"] = folder
            took = train(Path(folder), "credence", inputs.task_file(name, "train"), "--encoder")
            right = accuracy(Path(folder), "credence", inputs.task_file(name, "test"))
            del os.environ["CREDENCE_CACHE"]
        print(f"{name:12} {took:6.1f} s  {right:.1f}%", flush=True)


def encoding(inputs: Inputs) -> None:
    """Beside sentence-transformers, which is not in any extra. Both read as many tokens."""
    import torch  # noqa: PLC0415
    from sentence_transformers import SentenceTransformer  # noqa: PLC0415

    ours = Encoder.named(DEFAULT)
    theirs = SentenceTransformer(SAME_MODEL, device="cpu")
    theirs.max_seq_length = ours.layout().length
    torch.set_num_threads(2)
    for name in inputs.task_names():
        texts = inputs.task(name)["text"].drop_duplicates()
        texts = texts.sample(min(TEXTS_TIMED, len(texts)), random_state=0).tolist()
        cosine = np.mean(np.sum(ours.encode(texts[:99], 2, False) * theirs.encode(texts[:99]), 1))
        show(
            f"{name}, cosine {cosine:.3f}",
            seconds(ours.encode, texts, 2, False),
            sentence_transformers=seconds(theirs.encode, texts),
        )


def windows(inputs: Inputs) -> None:
    """Accuracy over three folds of a training file, were more of a long text to be encoded.

    A window is the encoder's length. The windows' vectors are averaged by their tokens.
    """
    encoder = Encoder.named(DEFAULT)
    layout = encoder.layout()
    tokeniser = Tokenizer.from_file(str(layout.folder / "tokenizer.json"))
    tokeniser.no_padding()
    tokeniser.no_truncation()
    size = layout.length - 2  # for the marks of the start and the end
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    for name in inputs.task_names():
        rows = inputs.task(name)[:LONG_TEXTS]
        tokens = tokeniser.encode_batch(rows["text"].tolist(), add_special_tokens=False)
        total = 0
        for number in range(5):
            if number:
                pieces = [text.ids[(number - 1) * size : number * size] for text in tokens]
                sizes = np.array(list(map(len, pieces)))[:, None]
                total = total + sizes * encoder.encode(tokeniser.decode_batch(pieces))
                rows["vectors"] = list(total)
            if number != 3:
                right = cross_val_score(TextClassifier(), rows, rows["label"], cv=folds).mean()
                print(f"{name:12} {number} windows  {100 * right:.1f}%", flush=True)


def encoder_suspects(inputs: Inputs) -> None:
    """Average precision with a tenth of a training file's labels flipped at random."""
    for name in inputs.task_names():
        rows = inputs.task(name)
        y, classes = pd.factorize(rows["label"])
        rng = np.random.default_rng(0)
        is_wrong = rng.random(len(y)) < FLIPPED
        labels = (y + is_wrong * rng.integers(1, len(classes), len(y))) % len(classes)
        for encoder in (None, True):
            found = find_suspects(rows["text"], labels, encoder=encoder).sort_index()
            precision = average_precision_score(is_wrong, -found["credibility"])
            print(f"{name:12} {'with' if encoder else 'without':8} {precision:.3f}", flush=True)
