"""Where a command's answer goes."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from pipelinelib.cli.options import as_options
from pipelinelib.files.drafts import replacing

STANDARD_OUTPUT = Path("-")


def say(*notes: str) -> None:
    for note in notes:
        print(as_options(note), flush=True)


@contextmanager
def answer_file(output: Path, what: str, *inputs: Path | None) -> Iterator[Path]:
    """A draft for the answer. If that goes to standard output, what is said goes to the errors."""
    if output != STANDARD_OUTPUT:
        with replacing(output, *inputs) as draft:
            yield draft
        print(f"Wrote {what} to {output}.")
        return
    with tempfile.NamedTemporaryFile() as file:
        with redirect_stdout(sys.stderr):
            yield Path(file.name)
        sys.stdout.flush()
        shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()
