import numpy as np
import pytest

from pipelinelib import CredenceClassifier, TextClassifier
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.explanation import evidence
from pipelinelib.classifier.voters import VOTERS
from pipelinelib.errors import InputError
from tests.classifier.spy import Spy
from tests.samples import counts, flipped, messages


def test_noisy_labels_are_left_out_of_the_last_fit_and_clean_ones_stay():
    X, y = counts(4, 600, 300, 4, 0.1)
    noisy, wrong = flipped(y, 0.1)
    for labels, drop_noisy, left_out in (
        (y, True, 0),
        (noisy, True, wrong.sum()),
        (noisy, False, 0),
    ):
        spy = Spy()
        CredenceClassifier(0, voters=[*VOTERS, spy], drop_noisy=drop_noisy).fit(X, labels)
        assert 600 - spy.sizes[-1] == pytest.approx(left_out, rel=0.3)


def test_no_class_is_left_out_for_looking_wrong():
    """Each held-out text shares a word only with the other class, so every label looks wrong."""
    texts = ["good film", "bad film", "nice one", "awful one"] * 2
    spy = Spy()
    TextClassifier(voters=[*VOTERS, spy]).fit(texts, [0, 1] * 4)
    assert spy.sizes[-1] == 8
    model = TextClassifier().fit(texts, [0, 1] * 4)
    assert (model.predict_proba(texts[:2]).diagonal() > 0.5001).all()


def test_calibration_keeps_long_leads_from_claiming_certainty():
    """Most texts leave no doubt of their class, but a fifth of the labels are wrong."""
    X, y = counts(1, 6000, 300, 4, 0.15)
    X[::3, 12:] = 0
    y, _ = flipped(y, 0.2)
    probabilities = CredenceClassifier(0).fit(X[:3000], y[:3000]).predict_proba(X[3000:])
    confidence = probabilities.max(axis=1)
    surest = confidence > np.quantile(confidence, 0.8)
    accuracy = np.mean(probabilities.argmax(axis=1)[surest] == y[3000:][surest])
    assert confidence[surest].mean() == pytest.approx(accuracy, abs=0.06)


def test_voters_are_chosen_by_a_parameter():
    X, y = counts(0)
    alone, with_idle, usual = (
        CredenceClassifier(0, voters=voters).fit(X, y).predict_proba(X)
        for voters in (["bayes"], ["bayes", "amsler"], None)
    )
    assert (alone == with_idle).all()
    assert not np.allclose(alone, usual, atol=0.01)
    with pytest.raises(InputError, match=r"no voter 'bays'\. Did you mean 'bayes'"):
        CredenceClassifier(voters=["bays"]).fit(X, y)


def test_evidence_adds_up_to_the_lead():
    texts, labels = messages(0, 150, "abc")
    ensemble = TextClassifier().fit(texts, labels).model_.ensemble
    judgement = ensemble.judge(Examples(texts=texts))
    scorers = ensemble.panels["unlinked"].scorers
    scores = sum(s.score(judgement.blocks[s.block]) - s.intercept for s in scorers)
    best, second = np.take_along_axis(scores, judgement.answers.leaders, axis=1).T
    np.testing.assert_allclose(evidence(ensemble, judgement).sum(axis=1), best - second, atol=1e-4)
