import io
import json
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pipelinelib import TextClassifier, load_model
from pipelinelib.classifier import scorers
from pipelinelib.classifier.voters import Bayes
from pipelinelib.errors import InputError
from tests.cli.running import credence
from tests.samples import papers, read_table, write_table

VERSION_1 = Path(__file__).with_name("version1.model")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    rows = pd.DataFrame(papers(0, 300, [f"class {n}" for n in range(30)]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scorers, "MOST_DENSE_WEIGHTS", 0)
        model = TextClassifier("english").fit(rows, rows.label)
    path = tmp_path_factory.mktemp("saved") / "model"
    model.save(path)
    return model, path, rows


def changed(path, folder, member, change):
    """A copy of a model in which the files whose names end in `member` are changed."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(folder / "changed", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(member) else old.read(name))
    return folder / "changed"


def as_npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def test_a_model_comes_back_whole_with_its_sparse_weights(saved, tmp_path):
    model, path, rows = saved
    loaded = load_model(path)
    assert sparse.issparse(loaded.model_.ensemble.panels["unlinked"].scorers[0].weights)
    assert (loaded.predict_proba(rows) == model.predict_proba(rows)).all()
    assert loaded.expectation_ == model.expectation_
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("intercept.npy", lambda _: as_npy(np.array([print], object)), "damaged.*allow_pickle"),
        ("bias.npy", lambda _: as_npy(np.zeros(7)), "damaged"),
        ("indices.npy", lambda old: as_npy(np.load(io.BytesIO(old)) + 10**6), "damaged"),
        (".json", lambda _: json.dumps({"format": "credence-model", "version": 99}), "99.*Upgrade"),
        (".json", lambda old: old.replace(b'"linear"', b'"os.system"'), "not know: 'os.system'"),
        (".json", lambda old: old.replace(b'"slope"', b'"thresholds"'), "not know: 'thresholds'"),
    ],
    ids=range(6),
)
def test_loading_runs_no_code_and_names_what_it_cannot_read(
    saved, tmp_path, member, change, message
):
    with pytest.raises(InputError, match=message):
        load_model(changed(saved[1], tmp_path, member, change))


def test_a_voter_of_ones_own_is_not_saved_as_another(saved, tmp_path):
    class Mine(scorers.Linear):
        pass

    class Voter(Bayes):
        def fit(self, lesson):
            return [Mine(**vars(scorer)) for scorer in super().fit(lesson)]

    with pytest.raises(InputError, match="cannot hold a Mine"):
        TextClassifier(voters=[Voter()]).fit(saved[2].text, saved[2].label).save(tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_an_unknown_voter_in_version_1(tmp_path):
    path = changed(VERSION_1, tmp_path, ".json", lambda old: old.replace(b'"bayes"', b'"oracle"'))
    with pytest.raises(InputError, match="not know: 'oracle'"):
        load_model(path)


def released_columns(path):
    return [dict(list(row.items())[:6]) for row in read_table(path)]


def test_a_version_1_model_predicts_what_it_did_also_once_saved_again(tmp_path):
    """Trained on `papers(0, 30)` with authors, references and English."""
    new = write_table(tmp_path / "new.csv", papers(0, 36)[30:])
    load_model(VERSION_1).save(tmp_path / "again")
    for model in (VERSION_1, tmp_path / "again"):
        credence("predict", model, new, "-o", tmp_path / "out.csv")
        assert released_columns(tmp_path / "out.csv") == read_table(VERSION_1.with_suffix(".csv"))


def test_a_version_1_model_of_real_papers(data, tmp_path):
    with tarfile.open(data / "expected/released-c546fae.tar.gz") as archive:
        for name in ("vis.model", "new.csv", "then.csv"):
            (tmp_path / name).write_bytes(archive.extractfile(name).read())
    credence("predict", tmp_path / "vis.model", tmp_path / "new.csv", "-o", tmp_path / "now.csv")
    then = read_table(tmp_path / "then.csv")
    assert released_columns(tmp_path / "now.csv") == then
    labels = load_model(tmp_path / "vis.model").predict(pd.read_csv(tmp_path / "new.csv"))
    assert list(labels) == [row["label"] for row in then]
