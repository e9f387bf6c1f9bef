"""The base of every group of settings, and the wording of a bad one."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from pipelinelib.errors import InputError, suggestion


def as_several(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


OneOrMore = Annotated[list[str], BeforeValidator(as_several)]
LocalPath = Annotated[str, AfterValidator(lambda path: str(Path(path).expanduser()))]


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key, value in given.items() if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}." + suggestion(str(key), cls.model_fields))
            if isinstance(value, bool) and cls.model_fields[key].annotation in (int, float):
                raise ValueError(f"{key} must be a number, not {value}.")
        return given

    @classmethod
    def checked(cls, given: Any, within: str = "") -> Self:
        """`within` is the key that holds these settings, if any does."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError("\n".join(_sentence(one, within) for one in error.errors())) from None


def _sentence(error: Any, within: str) -> str:
    parts = [f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]]
    key = "".join([within, *parts]).lstrip(".")
    if error["type"] == "value_error":
        if isinstance(error["ctx"]["error"], InputError) and not key:  # it names its own setting
            return str(error["ctx"]["error"])
        cause = str(error["ctx"]["error"])
    elif error["type"] == "string_type" and not isinstance(error["input"], list | dict):
        cause = f"YAML read it as {error['input']}, and it must be text. Put it in quotation marks."
    elif error["type"] == "missing":
        cause = "it is required."
    else:
        cause = f"{error['msg']}, not {error['input']!r}."
    return f"Setting {key}: {cause}" if key else f"Settings: {cause}"
