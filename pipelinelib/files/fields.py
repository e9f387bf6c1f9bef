"""The fields of nested objects, named as in `data.text`."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pipelinelib.files.record import folded

MISSING: Any = object()
DEPTH_LISTED = 6

folded_key = lru_cache(maxsize=4096)(folded)


def field(value: Any, name: str) -> Any:
    """The value at `name`, or `MISSING`. A list on the way gives the values of all its items."""
    if isinstance(value, list):
        return field_of_items(value, name)
    if not isinstance(value, dict):
        return MISSING
    if name in value:
        return value[name]
    wanted = folded_key(name)
    for key, inner in value.items():
        start = folded_key(key)
        if start == wanted:
            return inner
        if (
            wanted.startswith(start + ".")
            and (found := field(inner, wanted[len(start) + 1 :])) is not MISSING
        ):
            return found
    return MISSING


def field_of_items(items: list[Any], name: str) -> Any:
    """A number picks one item, counting from 0 as JSON's tools do."""
    index, _, rest = name.partition(".")
    if index.isdecimal():
        if int(index) >= len(items):
            return MISSING
        return field(items[int(index)], rest) if rest else items[int(index)]
    found = [field(item, name) for item in items]
    return [value for value in found if value is not MISSING] or MISSING


def field_names(value: Any, prefix: str = "", depth: int = 0) -> Iterator[str]:
    """The names of an object's innermost fields, for a message."""
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, dict) and first and depth < DEPTH_LISTED:
        for key, inner in first.items():
            yield from field_names(inner, f"{prefix}{key}.", depth + 1)
    elif prefix:
        yield prefix.removesuffix(".")
