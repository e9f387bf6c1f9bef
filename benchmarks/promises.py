"""The accuracy that `train` promises, beside what fresh documents get, on awkward collections.

Each collection is made from a task's training file, and so are its fresh documents.
"""

import random
import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from benchmarks.inputs import Inputs
from pipelinelib import TextClassifier

TASKS = ("sst2", "trec", "banking")
DRAWS = 3
ROWS = 2000
COPIES = 857
# From a task's rows to a collection; or, given that collection, to fresh documents for it.
Case = Callable[[pd.DataFrame, random.Random, pd.DataFrame | None], pd.DataFrame]


def plain(rows: pd.DataFrame, rng: random.Random, past: pd.DataFrame | None) -> pd.DataFrame:
    return rows


def signed_copies(
    rows: pd.DataFrame, rng: random.Random, past: pd.DataFrame | None
) -> pd.DataFrame:
    again = rows[: COPIES * (past is None)]
    return pd.concat([rows, again.assign(text=again["text"] + " Sent from my phone")])


def changed_copies(
    rows: pd.DataFrame, rng: random.Random, past: pd.DataFrame | None
) -> pd.DataFrame:
    vocabulary = " ".join(rows["text"]).split()

    def changed(text: str) -> str:
        words = text.split()
        words[rng.randrange(len(words))] = rng.choice(vocabulary)
        return " ".join(words)

    again = rows[: COPIES * (past is None)]
    return pd.concat([rows, again.assign(text=list(map(changed, again["text"])))])


def runs_of_one_class(rows: pd.DataFrame, length: int) -> Iterator[pd.DataFrame]:
    for _, members in rows.groupby("label"):
        yield from (members[start : start + length] for start in range(0, len(members), length))


def threads(rows: pd.DataFrame, rng: random.Random, past: pd.DataFrame | None) -> pd.DataFrame:
    """Each of three messages quotes those before it."""
    return pd.concat(
        thread.assign(
            text=["\n> ".join(thread["text"][:end][::-1]) for end in range(1, len(thread) + 1)]
        )
        for thread in runs_of_one_class(rows, 3)
    )


def customers(rows: pd.DataFrame, rng: random.Random, past: pd.DataFrame | None) -> pd.DataFrame:
    names = (f"name{rng.getrandbits(40)}" for _ in range(len(rows)))
    return pd.concat(
        own.assign(text=own["text"] + f" Regards, {name}", group=name)
        for own, name in zip(runs_of_one_class(rows, 5), names, strict=False)
    )


def surveys(rows: pd.DataFrame, rng: random.Random, past: pd.DataFrame | None) -> pd.DataFrame:
    """A tenth of the papers cite 20 earlier ones of their class."""
    ids = [f"p{rng.getrandbits(40)}" for _ in range(len(rows))]
    earlier = {} if past is None else past.groupby("label")["id"].agg(list).to_dict()
    references = []
    for name, label in zip(ids, rows["label"], strict=True):
        pool = earlier.setdefault(label, [])
        references.append(rng.sample(pool, min(20, len(pool))) if rng.random() < 0.1 else [])
        pool += [name] * (past is None)
    return rows.assign(id=ids, references=references)


CASES: list[Case] = [plain, signed_copies, changed_copies, threads, customers, surveys]


def promise(model: TextClassifier) -> list[float]:
    """The figure and the ends of its interval, in percent."""
    sentence = next(s for s in model.expectation_ if s.startswith("Expect about"))
    figure, _, low, high = map(float, re.findall(r"([\d.]+)%", sentence))
    return [figure, low, high]


def trial(task: pd.DataFrame, case: Case, size: int, seed: int) -> list[float]:
    """The promise, then the fresh documents' accuracy and mean confidence."""
    rng = random.Random(seed)
    rows = task.sample(frac=1, random_state=seed)
    training = case(rows[:size], rng, None)
    fresh = case(rows[size:], rng, training)
    model = TextClassifier().fit(training.drop(columns="label"), training["label"])
    confidence = model.predict_proba(fresh).max(axis=1).mean()
    return [*promise(model), 100 * model.score(fresh, fresh["label"]), 100 * confidence]


def promises(inputs: Inputs) -> None:
    for name in inputs.only or TASKS:
        task = inputs.task(name)
        for case in CASES:
            found = np.array([trial(task, case, ROWS, seed) for seed in range(DRAWS)])
            promised, _, _, got, confidence = found.mean(axis=0)
            gaps = " ".join(f"{gap:+.1f}" for gap in found[:, 0] - found[:, 3])
            print(
                f"{name:8} {case.__name__:15} promised {promised:.1f}, got {got:.1f} at a "
                f"confidence of {confidence:.1f}; each draw's gap: {gaps}",
                flush=True,
            )
    tiny = np.array([trial(inputs.task("sst2")[:1500], plain, 20, seed) for seed in range(100)])
    promised, low, high, got, confidence = tiny.T
    print(
        f"20 rows of sst2: promised {promised.mean():.1f}, got {got.mean():.1f} at a confidence of "
        f"{confidence.mean():.1f}; {np.sum((low <= got) & (got <= high))} of 100 intervals held it"
    )
