"""Every terminal that a formula may use."""

from pipelinelib.credibility.features import FEATURE_METRICS
from pipelinelib.credibility.terminals import PAPER_TERMINALS
from pipelinelib.formula.text import parse
from pipelinelib.formula.tree import Tree

TERMINALS = frozenset((*PAPER_TERMINALS, *FEATURE_METRICS))


def read_formula(text: str) -> Tree:
    return parse(text, TERMINALS)
