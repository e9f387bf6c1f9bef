"""The settings of the search."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from pipelinelib.errors import suggestion
from pipelinelib.settings import Settings


class Evolution(Settings):
    population: int = Field(100, ge=2)
    generations: int = Field(50, ge=1)
    crossover: float = Field(0.8, ge=0, le=1)
    mutation: float = Field(0.05, ge=0, le=1)
    max_depth: int = Field(8, ge=1, le=17)
    constants: bool = True
    champion: Literal["all_folds", "own_fold"] = "all_folds"
    fitness: Literal["micro_f1", "macro_f1"] = "micro_f1"
    terminals: list[str] = []

    @field_validator("terminals")
    @classmethod
    def _known_terminals(cls, names: list[str]) -> list[str]:
        for name in names:
            from pipelinelib.credibility.names import TERMINALS  # noqa: PLC0415  (loads SciPy)

            if name not in TERMINALS:
                raise ValueError(f"{name!r} is not a terminal.{suggestion(name, TERMINALS)}")
        return sorted(set(names))

    @model_validator(mode="after")
    def _probabilities_fit(self) -> Self:
        if self.crossover + self.mutation > 1 + 1e-9:
            raise ValueError("crossover and mutation add up to more than 1.")
        return self
