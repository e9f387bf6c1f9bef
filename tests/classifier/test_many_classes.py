import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

from pipelinelib import CredenceClassifier, TextClassifier
from pipelinelib.classifier import scorers, solver, training
from pipelinelib.classifier.shortlist import list_length, shortlisted
from tests.samples import counts, messages

X, Y = counts(0, 4000, 600, 100, 0.02)


def test_the_unlisted_classes_keep_their_share_and_labels_choose_nothing():
    rng = np.random.default_rng(0)
    votes = rng.normal(size=(3, 50, 100)).astype(np.float32)
    usual = np.array([1.5, 1, 0.3])
    one, other = (shortlisted(votes, usual, y, None, 16) for y in rng.integers(100, size=(2, 50)))
    assert (one.classes == other.classes).all()
    scores = np.einsum("dvc,v->dc", one.votes, usual)
    scores[:, -1] += one.rest_bonus
    whole = softmax(np.einsum("vdc,v->dc", votes, usual), axis=1)
    expected = np.take_along_axis(whole, one.classes, axis=1)
    np.testing.assert_allclose(softmax(scores, axis=1)[:, :-1], expected, rtol=1e-4)


def test_confidence_holds_when_most_classes_are_unlisted():
    probabilities = CredenceClassifier(0).fit(X[:3000], Y[:3000]).predict_proba(X[3000:])
    accuracy = np.mean(probabilities.argmax(axis=1) == Y[3000:])
    assert 0.2 < accuracy < 0.8
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.05)


def test_a_large_model_keeps_only_its_largest_weights(monkeypatch):
    whole = CredenceClassifier(0).fit(X[:3000], Y[:3000])
    monkeypatch.setattr(solver, "MOST_DENSE_WEIGHTS", 0)
    monkeypatch.setattr(scorers, "MOST_DENSE_WEIGHTS", 0)
    monkeypatch.setattr(training, "FEWEST_WEIGHTS_KEPT", 0)
    monkeypatch.setattr(training, "WEIGHTS_PER_DOCUMENT", 10)
    pruned = CredenceClassifier(0).fit(X[:3000], Y[:3000])
    assert pruned.ensemble_.panels["unlinked"].scorers[0].weights.nnz <= 30_000
    assert pruned.score(X[3000:], Y[3000:]) > whole.score(X[3000:], Y[3000:]) - 0.03


def test_a_model_is_the_same_for_any_number_of_threads(tmp_path):
    texts, labels = messages(0, 600, [f"k{number}x" for number in range(40)], hint=0.3)
    for threads in (1, 5):
        TextClassifier(n_jobs=threads).fit(texts, labels).save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "5").read_bytes()


def test_several_labels_are_listed_however_low_their_votes():
    votes = np.random.default_rng(0).normal(size=(2, 50, 100)).astype(np.float32)
    y = sparse.csr_array(votes.sum(axis=0) < -2.5)
    listed = shortlisted(votes, np.ones(2), y, None, list_length(y))
    assert (listed.are_labels(y).sum(axis=1) == y.sum(axis=1)).all()
