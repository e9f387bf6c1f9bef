"""The settings of the user's own metrics and classifiers."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, field_validator, model_validator

from pipelinelib import methods
from pipelinelib.corpus.source import Name
from pipelinelib.credibility.names import LINK_TERMINALS, SVM_TERMINALS, TERMINALS
from pipelinelib.errors import suggestion
from pipelinelib.formula.operators import OPERATORS
from pipelinelib.own_code import IMPORT_PATH
from pipelinelib.settings import Settings


def _fits_a_formula(name: str) -> str:
    # The largest tree of longer names would be over the limit on a formula's length.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,14}", name):
        raise ValueError(f"{name!r} must be a letter, then up to 14 letters, digits or _.")
    if name in (*TERMINALS, *SVM_TERMINALS, *LINK_TERMINALS, *OPERATORS):
        raise ValueError(f"formulas have {name} already, so choose another name.")
    return name


TerminalName = Annotated[str, AfterValidator(_fits_a_formula)]


class OwnMetric(Settings):
    """A function of the counts of a term and a class, by its import path."""

    function: str
    scaling: Literal["largest", "term", "none"] = "largest"

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, given: Any) -> Any:
        return {"function": given} if isinstance(given, str) else given

    @field_validator("function")
    @classmethod
    def _is_import_path(cls, path: str) -> str:
        if not re.fullmatch(IMPORT_PATH, path) or path.endswith(".py"):
            raise ValueError(f"{path!r} is not a function's import path, such as my_metrics.rf.")
        return path


class Baseline(Settings):
    """A built-in comparison classifier, or the user's own by its import path."""

    estimator: str
    name: Name
    params: dict[str, Any] = {}
    tfidf: bool = False

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, given: Any) -> Any:
        given = {"estimator": given} if isinstance(given, str) else given
        if isinstance(given, dict) and isinstance(given.get("estimator"), str):
            return {"name": re.split("[.:]", given["estimator"])[-1]} | given
        return given

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if self.estimator not in methods.BASELINES and not re.fullmatch(
            IMPORT_PATH, self.estimator
        ):
            raise ValueError(
                f"{self.estimator!r} is neither an import path nor one of "
                f"{', '.join(methods.BASELINES)}." + suggestion(self.estimator, methods.BASELINES)
            )
        return self
