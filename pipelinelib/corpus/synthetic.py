"""Generated papers, whose words, authors and references each lean towards their field."""

import random
from collections.abc import Iterator
from itertools import accumulate

from pipelinelib.corpus.source import Generated
from pipelinelib.files.record import Record
from pipelinelib.randomness import stream_seed

WORDS = 4000
WORDS_OF_FIELD = 300
# The share of words, authors and references that come from a paper's own field.
OWN_WORDS, OWN_AUTHORS, OWN_REFERENCES = 0.1, 0.35, 0.25


def generate_papers(settings: Generated) -> Iterator[Record]:
    rng = random.Random(stream_seed(settings.seed, "synthetic"))
    fields = range(settings.classes)
    zipf = list(accumulate(1 / (rank + 5) for rank in range(WORDS)))
    jargon = [rng.sample(range(WORDS), WORDS_OF_FIELD) for _ in fields]
    people = settings.documents // settings.classes // 2 + 2
    earlier: list[list[str]] = [[] for _ in fields]

    def near(field: int, loyalty: float) -> int:
        return field if rng.random() < loyalty else rng.choice(fields)

    sizes = [1 / (field + 2) for field in fields]
    for number, field in enumerate(rng.choices(fields, sizes, k=settings.documents), 1):
        length = rng.randint(30, 90)
        own = sum(rng.random() < OWN_WORDS for _ in range(length))
        words = rng.choices(range(WORDS), cum_weights=zipf, k=length - own)
        words += rng.choices(jargon[field], cum_weights=zipf[:WORDS_OF_FIELD], k=own)
        authors = [
            f"author {near(field, OWN_AUTHORS)}-{rng.randrange(people)}"
            for _ in range(rng.randint(1, 4))
        ]
        pools = [earlier[near(field, OWN_REFERENCES)][-40:] for _ in range(rng.randint(2, 8))]
        name = f"synthetic-{number}"
        yield Record(
            f"synthetic paper {number}",
            name,
            (f"synthetic field {field + 1}",),
            " ".join(f"w{word}" for word in words),
            authors,
            sorted({rng.choice(pool) for pool in pools if pool}),
        )
        earlier[field].append(name)
