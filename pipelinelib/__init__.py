"""Credibility-aware document classification."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Resolved on first use, so that a job imports, and is fingerprinted by, only what it needs.
HOMES = {
    "CredenceClassifier": "estimators.credence",
    "CredibilityNB": "estimators.naive_bayes",
    "EvolvedCredibilityNB": "estimators.naive_bayes",
    "TextClassifier": "estimators.text_classifier",
    "evaluate": "estimators.review",
    "find_suspects": "estimators.review",
    "load_model": "estimators.text_classifier",
    "next_to_label": "estimators.review",
    "score_formulas": "estimators.scoring",
}
__all__ = list(HOMES)


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{HOMES[name]}"), name)
