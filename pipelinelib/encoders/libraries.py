"""The optional libraries."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipelinelib.errors import InputError


@contextmanager
def from_the_extra() -> Iterator[None]:
    """Around imports of the libraries that only encoders need."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"An encoder needs {error.name or error}, which is not installed. In Credence's "
            "folder, run: pip install -c envs/requirements.txt -e '.[encoder]'"
        ) from None
