"""The names of the methods in a study."""

from collections.abc import Sequence
from itertools import combinations

CONTROLS = ("nb", "nb_tuned")
PLAIN_METRICS = ("AM", "IG", "CHI")
CHAMPION = "gp:"
OWN_CHAMPION = "gp"  # stands for each collection's own
PRINTED = "printed:"  # a champion as the paper prints it
LINKS = "gp_links"
SHARED = "gp_others"  # evolved on all the other collections at once
LINKED_SVM = "svm+citations+authors"
NGRAM_SVM = "svm_ngrams"  # on the features of `credence`
SVMS = ("svm", LINKED_SVM, NGRAM_SVM)  # each has more of those features than the one before
SVM_COSTS = (0.1, 0.3, 1.0, 3.0)
ENCODER_LR = "encoder_lr"  # logistic regression on the vectors alone
CREDENCE = "credence"
BASELINES = ("bernoulli_nb", "bayes_net", "rocchio", "knn", "lsi", "mlp")
BUILT_IN = (
    *CONTROLS,
    *PLAIN_METRICS,
    OWN_CHAMPION,
    LINKS,
    SHARED,
    *SVMS,
    ENCODER_LR,
    CREDENCE,
    *BASELINES,
)
FEWEST_RANKED = 5  # collections, for the methods' ranks to be tested


def factor_sets(factors: Sequence[str]) -> list[tuple[str, ...]]:
    """Every combination of the graph factors, starting with none."""
    return [used for size in range(len(factors) + 1) for used in combinations(factors, size)]


def with_factors(method: str, used: Sequence[str]) -> str:
    return "+".join([method, *used])


def base_of(method: str) -> str:
    return method.partition("+")[0]


def control_of(search: str) -> str:
    """The formula that a search for links or for an SVM starts from, as a method."""
    return f"{search}:control"


def shared_form(search: str) -> str:
    """An SVM's search on all the other collections, as a method."""
    return f"{search}:others"


def on_collection(method: str, name: str) -> str:
    """The method's full name there."""
    is_own = base_of(method) == OWN_CHAMPION
    return CHAMPION + name + method.removeprefix(OWN_CHAMPION) if is_own else method


def references_of(method: str) -> list[str]:
    """What a method is tested against, where the study has it."""
    references = [*CONTROLS]
    if method.startswith((CHAMPION, PRINTED)) or base_of(method) == SHARED:
        references += PLAIN_METRICS
    if method == CREDENCE:
        references += [*SVMS, ENCODER_LR]
    return [reference for reference in references if reference != method]
