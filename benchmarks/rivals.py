"""What people run instead of `credence train` and `credence predict`, as programs of their own.

    python rivals.py svm train TABLE MODEL
    python rivals.py svm predict TABLE MODEL PREDICTIONS

Each imports only its own libraries, since that is part of its time.
"""
# ruff: noqa: PLC0415

import csv
import gzip
import pickle
import random
import re
import sys
from pathlib import Path

WORD_OR_SIGN = re.compile(r"\w+|\S")
LABEL = "__label__"


def columns(table: str) -> tuple[list[str], list[str]]:
    csv.field_size_limit(sys.maxsize)
    opener = gzip.open if table.endswith(".gz") else open
    with opener(table, "rt", encoding="utf-8", newline="") as file:
        rows = [(row["text"], row["label"]) for row in csv.DictReader(file)]
    return [text for text, _ in rows], [label for _, label in rows]


class SVM:
    """tf-idf of words, word pairs and runs of 2 to 5 characters; the cost tuned on three folds."""

    def features(self) -> object:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_union

        return make_union(
            TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+", sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True),
        )

    def train(self, texts: list[str], labels: list[str], model: str) -> None:
        from sklearn import model_selection, pipeline, svm

        one = svm.LinearSVC(dual=True, tol=0.1, class_weight="balanced", random_state=0)
        tuned = model_selection.GridSearchCV(one, {"C": (0.1, 0.3, 1)}, n_jobs=2, cv=3)
        fitted = pipeline.make_pipeline(self.features(), tuned).fit(texts, labels)
        Path(model).write_bytes(pickle.dumps(fitted))

    def predict(self, texts: list[str], model: str) -> list[str]:
        return pickle.loads(Path(model).read_bytes()).predict(texts).tolist()


class OneAgainstRest(SVM):
    """For labels that are joined by "; ". It has Credence's features for short texts."""

    def train(self, texts: list[str], labels: list[str], model: str) -> None:
        from sklearn import model_selection, multiclass, pipeline, preprocessing, svm

        binariser = preprocessing.MultiLabelBinarizer()
        y = binariser.fit_transform([cell.split("; ") for cell in labels])
        one = svm.LinearSVC(dual=True, tol=0.1, class_weight="balanced", random_state=0)
        each = multiclass.OneVsRestClassifier(one)
        costs = {"estimator__C": (0.1, 0.3, 1)}
        tuned = model_selection.GridSearchCV(each, costs, scoring="f1_micro", n_jobs=2, cv=3)
        fitted = pipeline.make_pipeline(self.features(), tuned).fit(texts, y)
        Path(model).write_bytes(pickle.dumps((fitted, binariser)))

    def predict(self, texts: list[str], model: str) -> list[str]:
        fitted, binariser = pickle.loads(Path(model).read_bytes())
        return list(map("; ".join, binariser.inverse_transform(fitted.predict(texts))))


class OneAgainstRestOnLongTexts(OneAgainstRest):
    """With the features that Credence has on those."""

    def features(self) -> object:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_union

        options = {"token_pattern": r"\w+", "sublinear_tf": True}
        return make_union(
            TfidfVectorizer(**options), TfidfVectorizer(ngram_range=(2, 2), min_df=3, **options)
        )


class FastText:
    """With the best settings of its tutorial."""

    def train(self, texts: list[str], labels: list[str], model: str) -> None:
        import fasttext

        pairs = zip(labels, self.lines(texts), strict=True)
        lines = [f"{LABEL}{label} {line}\n" for label, line in pairs]
        random.Random(0).shuffle(lines)  # it learns in the file's order
        source = Path(f"{model}.txt")
        source.write_text("".join(lines), encoding="utf-8")
        settings = {"epoch": 25, "lr": 1, "dim": 50, "wordNgrams": 2, "bucket": 200_000}
        fasttext.train_supervised(str(source), thread=2, verbose=0, **settings).save_model(model)

    def predict(self, texts: list[str], model: str) -> list[str]:
        import fasttext

        labels, _ = fasttext.load_model(model).predict(self.lines(texts))
        return [best.removeprefix(LABEL) for (best,) in labels]

    def lines(self, texts: list[str]) -> list[str]:
        return [" ".join(WORD_OR_SIGN.findall(text.lower())) for text in texts]


RIVALS = {
    "svm": SVM,
    "ovr": OneAgainstRest,
    "ovr_long": OneAgainstRestOnLongTexts,
    "fasttext": FastText,
}


def main(name: str, action: str, table: str, model: str, predictions: str = "") -> None:
    rival = RIVALS[name]()
    texts, labels = columns(table)
    if action == "train":
        rival.train(texts, labels, model)
        return
    with open(predictions, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(zip(["label", *rival.predict(texts, model)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
