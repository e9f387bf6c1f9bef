import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from tests.samples import AWKWARD, read_table, tagged, write_table
from tests.studies import Checkout

pytestmark = pytest.mark.system


def test_a_study_gains_the_tables_and_keeps_the_papers(tmp_path):
    study = Checkout.fresh(tmp_path / "project")
    texts, lists = tagged(0, 400, bare=True)
    names = dict(zip(("art", "biology", "chess", "dance"), AWKWARD, strict=False))
    rows = [
        {"text": text, "label": [names[tag] for tag in own], "thread": number // 2, "by": own[:1]}
        for number, (text, own) in enumerate(zip(texts, lists, strict=True))
    ]
    rows += [rows[0], rows[1] | {"text": "art1 art2 chess1 chess2", "label": ""}]
    write_table(study.folder / "tags.csv", rows)
    collection = {"name": "tags", "path": "tags.csv", "group": "thread", "authors": "by"}
    study.configure(collections=[collection])
    study.run("tables")
    papers = study.hashes("tables")

    study.configure(collections=[collection | {"multi_label": True}])
    study.run()
    assert papers.items() <= study.hashes("tables").items()
    results = study.results
    scores = pd.read_parquet(results / "multi_label/scores.parquet").set_index(["method", "fold"])
    measures = pd.read_parquet(results / "multi_label/measures.parquet")
    methods = ["svm", "svm+citations+authors", "svm_ngrams", "credence"]
    for method in methods:
        folds = pd.read_parquet(results / f"folds/tags/multi_label.{method}.parquet")
        assert folds["id"].tolist() == [str(number) for number in range(1, 401)]
        assert (folds["fold"][::2].to_numpy() == folds["fold"][1::2]).all()
        binarise = MultiLabelBinarizer().fit(folds["labels"]).transform
        truth, predicted = binarise(folds["labels"]), binarise(folds["predicted"])
        first = folds["fold"] == 0
        for average in ("micro", "macro"):
            expected = f1_score(truth[first], predicted[first], average=average)
            assert scores.loc[(method, 0), f"{average}_f1"] == pytest.approx(expected)
            assert expected > 0.85
        own = measures.query("method == @method and average == 'class'")
        expected = precision_recall_fscore_support(truth, predicted)
        np.testing.assert_allclose(own[["precision", "recall", "f_beta", "support"]].T, expected)
        assert own["break_even"].between(0.85, 1).all()
    table = read_table(results / "tables/multi_label.csv")
    assert [row["Rival"] for row in table] == methods[:3] * 2
    assert float(table[0]["credence mean"]) == pytest.approx(
        100 * scores.loc["credence", "micro_f1"].mean()
    )
    (question,) = read_table(results / "predictions/tags.csv")
    assert set(question["label"].split("; ")) == {names["art"], names["chess"]}
    page = (results / "report.html").read_text()
    assert 'id="multi-label"' in page
    assert "<b>x</b>" not in page
    assert study.run() == set()

    study.configure(collections=[collection])
    study.run("tables")
    assert not [*results.glob("tables/multi_label*"), *results.glob("multi_label/*")]


def test_a_collection_with_no_single_labels_has_a_target_of_its_own(tmp_path):
    study = Checkout.fresh(tmp_path / "project")
    rows = [
        {"text": text, "label": "; ".join([*own, "all"])}
        for text, own in zip(*tagged(0, 90), strict=True)
    ]
    write_table(study.folder / "tags.csv", rows)
    study.configure(collections=[{"name": "tags", "path": "tags.csv", "multi_label": True}])
    assert "The target `multi_label` does without them" in study.attempt("tables").stdout
    done = study.attempt("multi_label")
    assert done.returncode == 0, done.stdout
    assert "tags: credence 9" in done.stdout
