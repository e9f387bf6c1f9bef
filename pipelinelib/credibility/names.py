"""The names of the terminals that a formula may use."""

from collections.abc import Iterable

from pipelinelib.formula.text import parse
from pipelinelib.formula.tree import Tree

# The paper's 28. Their order decides the search's random draws, so neither may change.
CELL_TERMINALS = (
    "TF", "DF", "P", "NotP", "AM", "DOM", "TFIDF", "TFICF", "CTD", "IG", "GSS", "CHI", "CC", "OR",
)  # fmt: skip
TERM_TERMINALS = (
    "sumTF", "sumDF", "GINI", "CE", "MaxAM", "MaxDOM", "MaxTFIDF", "MaxTFICF", "MaxCTD", "MaxIG",
    "MaxGSS", "MaxCHI", "MaxCC", "MaxOR",
)  # fmt: skip
PAPER_TERMINALS = CELL_TERMINALS + TERM_TERMINALS
FEATURE_TERMINALS = ("Entropy", "GiniPurity", "Relief", "ContextualMerit")
# Only for the SVM: inverse document frequency, and the scales of two voters of `credence`.
SVM_TERMINALS = ("IDF", "Contrast", "Purity")
# Of a document and a class, for a function that combines the factors.
LINK_TERMINALS = (
    "Content", "Prior", "Citations", "Authors", "Amsler", "Coupling", "Cocitation", "Coauthors",
    "Venue", "AmslerShare", "CoauthorsShare", "VenueShare", "Similarity", "References",
)  # fmt: skip

TERMINALS = frozenset((*PAPER_TERMINALS, *FEATURE_TERMINALS))


def read_formula(text: str, more_terminals: Iterable[str] = ()) -> Tree:
    return parse(text, TERMINALS.union(more_terminals) if more_terminals else TERMINALS)
