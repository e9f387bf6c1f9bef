"""Small made-up inputs."""

import csv
import random

import numpy as np

AWKWARD = ["R&D_50%", "<b>x</b>", "a|b", "=1+1", "$x^2$ \\ {#}", "日本語"]


def counts(seed, documents=60, terms=40, classes=3, rate=0.3):
    """Each class favours some terms, and every class has a document."""
    rng = np.random.default_rng(seed)
    y = np.r_[np.arange(classes), rng.integers(classes, size=documents - classes)]
    taste = rng.gamma(0.6, rate / 0.6, (classes, terms))
    return rng.poisson(taste[y]).astype(float), y


def papers(seed, documents=80, labels=("art", "biology", "chess")):
    rng = random.Random(seed)
    rows = []
    for number in range(documents):
        kind = number % len(labels)
        words = [f"c{kind}w{rng.randrange(12)}" for _ in range(rng.randint(1, 3))]
        words += [f"c{rng.randrange(len(labels))}w{rng.randrange(12)}" for _ in range(4)]
        words += [f"w{rng.randrange(60)}" for _ in range(8)]
        earlier = range(kind, number, len(labels))
        rows.append(
            {
                "id": f"p{seed}-{number}",
                "label": labels[kind],
                "text": " ".join(words),
                "authors": f"A{kind}{rng.randrange(6)}; B{rng.randrange(30)}",
                "references": ";".join(
                    f"p{seed}-{n}" for n in rng.sample(earlier, min(3, len(earlier)))
                ),
                "year": 2000 + number * 5 // documents,
            }
        )
    return rows


def write_table(path, rows, **options):
    with path.open("w", encoding=options.pop("encoding", "utf-8"), newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **options)
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def messages(seed, documents, labels=("no", "yes"), hint=0.12):
    """Short texts and their labels. `hint` is the chance that a word is its class's own."""
    rng = random.Random(seed)
    chosen = [labels[number % len(labels)] for number in range(documents)]
    rng.shuffle(chosen)

    def word(label):
        return f"{label}{rng.randrange(40)}" if rng.random() < hint else f"w{rng.randrange(3000)}"

    texts = [" ".join(word(label) for _ in range(rng.randint(8, 14))) for label in chosen]
    return texts, chosen


def flipped(y, share):
    """Class numbers of which about `share` are wrong, and which those are."""
    wrong = np.random.default_rng(0).random(len(y)) < share
    return np.where(wrong, (y + 1) % (y.max() + 1), y), wrong


TOPICS = {
    "animals": "dog cat horse rabbit sheep goat mouse cow wolf tiger lion monkey",
    "food": "bread cheese soup pasta rice butter cake salad pizza sandwich noodles yogurt",
    "music": "piano violin guitar drum flute trumpet cello harp banjo saxophone clarinet choir",
}


def topical(part):
    """Rows whose telling word no row of the other `part`, 0 or 1, has."""
    forms = ("I like the {}", "is that a {}?", "{} again today", "we talked about some {}")
    return [
        {"text": form.format(word), "label": topic}
        for topic, words in TOPICS.items()
        for word in words.split()[part::2]
        for form in forms
    ]


TAGS = ("art", "biology", "chess", "dance")


def tagged(seed, documents, tags=TAGS, rate=0.35, bare=False):
    """Texts and lists of tags. A tag has words of its own, and may leave none of them.

    With `bare`, some texts have no tag.
    """
    rng = random.Random(seed)
    texts = []
    lists = []
    while len(texts) < documents:
        own = [tag for tag in tags if rng.random() < rate]
        words = [f"{tag}{rng.randrange(8)}" for tag in own for _ in range(3) if rng.random() < 0.7]
        words += [f"w{rng.randrange(500)}" for _ in range(8)]
        rng.shuffle(words)
        if own or bare:
            texts.append(" ".join(words))
            lists.append(own)
    return texts, lists
