import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from pipelinelib.classifier.formula_svm import FormulaSVM, TerminalSource, Tuning
from pipelinelib.classifier.svm_search import STARTS, SVMEvaluator, evolve_svm
from pipelinelib.corpus.stored import Half
from pipelinelib.credibility.names import PAPER_TERMINALS, SVM_TERMINALS, read_formula
from pipelinelib.errors import InputError
from pipelinelib.evolve.settings import Evolution, NamedSearch
from pipelinelib.formula.tree import terminals_of
from tests.reference import Reference
from tests.samples import counts

SOURCE = TerminalSource("textbook")


def half_of(X, y):
    rows = np.arange(len(y))
    return Half(rows, None, sparse.csr_array(X), y, [], rows % 3, rows)


@pytest.mark.parametrize("definitions", ["textbook", "authors"])
def test_terminals_have_their_values_in_the_classes_that_lack_the_term_too(definitions):
    X, y = counts(0, 50, 60, 4, 0.15)
    X = X[:, X.any(axis=0)]
    table = TerminalSource(definitions).table(sparse.csr_array(X), y, PAPER_TERMINALS)
    expected = Reference(X, y, definitions)
    assert (expected.F == 0).any()
    for name in PAPER_TERMINALS:
        values = (table.of_cells | table.of_profiles)[name].reshape(table.cell_profile[-1] + 1, -1)
        ours = np.broadcast_to(values[table.profile_of_term], expected.F.shape)
        np.testing.assert_allclose(ours, expected.terminals[name], 1e-4, 1e-6, err_msg=name)


def test_idf_is_scikit_learns_svm_on_tfidf():
    X, y = counts(0, 400, 100, 4)
    svm = FormulaSVM(sparse.csr_array(X[:300]), y[:300], sparse.csr_array(X[300:]), SOURCE, [])
    weighting = TfidfTransformer(sublinear_tf=True).fit(X[:300])
    weighting.idf_ *= X[:300].any(axis=0)
    rows = weighting.transform(X).toarray()
    sizes = np.bincount(y[:300])
    for label, ours in enumerate(svm.margins(("IDF",), Tuning(1, 0)).T):
        is_in = y[:300] == label
        theirs = LinearSVC().fit(rows[:300], is_in, np.where(is_in, 300 / 4 / sizes[label], 1))
        np.testing.assert_allclose(ours, theirs.decision_function(rows[300:]), atol=0.1)


def test_the_formula_scales_a_term_for_each_class_apart():
    X = sparse.csr_array(np.repeat([[1.0, 0], [0, 1]], 10, axis=0))
    svm = FormulaSVM(X, np.repeat([0, 1], 10), sparse.csr_array([[0, 0], [1.0, 0]]), SOURCE, ["AM"])
    # AM is 0 where a class lacks the term, so the second class cannot tell these two apart.
    empty, with_term = svm.margins(("AM",), Tuning(1, 0))
    assert with_term[0] > empty[0] and with_term[1] == empty[1]
    empty, with_term = svm.margins(("IDF",), Tuning(1, 0))
    assert with_term[1] < empty[1]


def test_the_search_finds_a_better_formula_whatever_the_threads():
    X, y = counts(1, 300, 60, 4, 0.1)
    noise = np.random.default_rng(0).poisson(1.5, (300, 150))
    half = half_of(np.c_[X, noise], y)
    settings = NamedSearch.usual("svm", Evolution(generations=6))
    found, again = (evolve_svm([half], SOURCE, settings, 0, threads, True) for threads in (1, 2))
    assert found == again
    tree = read_formula(found["formula"], SVM_TERMINALS)
    *hand_made, evolved = SVMEvaluator(half, SOURCE, settings.leaves).scores(
        [*STARTS, tree], "micro_f1"
    )[0]
    assert evolved == found["fitness"] > max(hand_made) == found["control"]["fitness"]


def test_an_ablation_drops_the_hand_made_formulas_that_it_forbids():
    settings = NamedSearch.usual("svm", Evolution(generations=2, exclude=["Contrast", "Purity"]))
    found = evolve_svm([half_of(*counts(0, 90))], SOURCE, settings, 0, 1, False)
    used = terminals_of([read_formula(found["formula"], SVM_TERMINALS)])
    assert not {"Contrast", "Purity"} & {*used, *found["terminal_usage"]}


def test_with_no_cost_for_errors_a_leaning_svm_is_naive_bayes():
    X, y = counts(0, 400, 100, 4)
    svm = FormulaSVM(sparse.csr_array(X[:300]), y[:300], sparse.csr_array(X[300:]), SOURCE, [])
    theirs = MultinomialNB().fit(X[:300], y[:300]).predict(X[300:])
    ours = svm.margins((1.0,), Tuning(1e-9, 0.05))
    assert np.mean(ours.argmax(axis=1) == theirs) > 0.9 and ours.max() > 0.05
    assert np.abs(svm.margins((1.0,), Tuning(1e-9, 0))).max() < 1e-4


def test_too_many_terms_and_classes_are_refused():
    X = sparse.eye_array(5000, format="csr")
    with pytest.raises(InputError, match="5,000 terms in 5,000 classes are over its limit"):
        FormulaSVM(X, np.arange(5000), X[:1], SOURCE, [])
