import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import NearestCentroid

from pipelinelib import methods
from pipelinelib.errors import InputError
from pipelinelib.estimators.baselines import BASELINES, make_baseline
from pipelinelib.estimators.bayes_net import TreeAugmentedNB
from pipelinelib.estimators.validation import decisions
from tests.samples import counts

DENSE, Y = counts(0, 300, 80, 3, 0.2)
X = sparse.csr_matrix(DENSE)
TFIDF = TfidfTransformer(sublinear_tf=True).fit(X[:200]).transform(X)


def fitted(name, **params):
    return make_baseline({"estimator": name, "params": params, "tfidf": False}, (200, 80), 0).fit(
        X[:200], Y[:200]
    )


def test_the_names_are_those_that_the_settings_accept():
    assert tuple(BASELINES) == methods.BASELINES


@pytest.mark.parametrize("name", BASELINES)
def test_each_learns_and_repeats_itself(name):
    (best, strength), (_, again) = (decisions(fitted(name), X[200:], {}, 3) for _ in range(2))
    assert np.mean(best == Y[200:]) > 0.85
    assert (strength.argmax(axis=1) == best).all() and (strength == again).all()
    assert len(np.unique(strength)) > 2


def test_bernoulli_is_scikit_learns():
    expected = BernoulliNB().fit(DENSE[:200] > 0, Y[:200]).predict_proba(DENSE[200:] > 0)
    np.testing.assert_allclose(fitted("bernoulli_nb").predict_proba(X[200:]), expected)


@pytest.mark.filterwarnings("ignore:self.within_class")
def test_rocchio_is_the_cosine_with_the_centroids():
    centroids = NearestCentroid().fit(TFIDF[:200], Y[:200]).centroids_
    np.testing.assert_allclose(
        decisions(fitted("rocchio"), X[200:], {}, 3)[1], cosine_similarity(TFIDF[200:], centroids)
    )


def test_knn_is_by_cosine():
    nearest = cosine_similarity(TFIDF[200:], TFIDF[:200]).argmax(axis=1)
    assert (fitted("knn", kneighborsclassifier__n_neighbors=1).predict(X[200:]) == Y[nearest]).all()


def test_lsi_projects_on_the_leading_singular_vectors():
    singular = np.linalg.svd(TFIDF[:200].toarray(), compute_uv=False)
    np.testing.assert_allclose(fitted("lsi")[1].singular_values_[:10], singular[:10])


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_a_tree_of_terms_and_a_network_learn_what_naive_bayes_cannot():
    rng = np.random.default_rng(0)
    present = rng.integers(2, size=(400, 3))
    y = present[:, 0] ^ present[:, 2]
    network = make_baseline({"estimator": "mlp", "params": {}, "tfidf": False}, present.shape, 0)
    assert TreeAugmentedNB().fit(present, y).score(present, y) == 1
    assert (
        network.fit(present, y).score(present, y)
        > 0.95
        > 0.7
        > BernoulliNB().fit(present, y).score(present, y)
    )


def test_the_bayesian_network_on_a_worked_case():
    present, y = np.array([[1, 1], [1, 0], [1, 1], [0, 0], [0, 1]]), np.array([0, 0, 0, 1, 1])
    joint = np.exp(TreeAugmentedNB(alpha=1).fit(present, y).class_scores([[1, 1]]))[0]
    # P(c) P(first | c) P(second | first, c)
    assert joint == pytest.approx([3 / 5 * 4 / 5 * 3 / 5, 2 / 5 * 1 / 4 * 1 / 2])


def test_an_import_path():
    assert (
        fitted("sklearn.linear_model.SGDClassifier", alpha=0.5).get_params().items()
        >= {"alpha": 0.5, "random_state": 0}.items()
    )
    with pytest.raises(InputError, match=r"cannot make an estimator of 'sklearn\.svm\.Nothing'"):
        fitted("sklearn.svm.Nothing")
