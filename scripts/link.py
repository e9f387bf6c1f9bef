import os
from pathlib import Path

from pipelinelib.workflow.script import run


def main(files: list[Path], links: list[Path]) -> None:
    """Link to each file, by a path that still holds when the results are moved."""
    for file, link in zip(files, links, strict=True):
        link.unlink(missing_ok=True)
        link.symlink_to(os.path.relpath(file.resolve(), link.parent.resolve()))


if __name__ == "__main__":
    run(main)
