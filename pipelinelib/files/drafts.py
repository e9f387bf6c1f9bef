"""Writing a file whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipelinelib.errors import InputError


@contextmanager
def replacing(output: Path, *inputs: Path | None) -> Iterator[Path]:
    """A draft that becomes `output` only if all goes well."""
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is also an input. Choose another name for the output.")
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give the name of a file for the output.")
    if output.exists() and not output.is_file():  # a pipe or a device
        yield output
        return
    target = output.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.touch()  # fail now, not after the work
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
