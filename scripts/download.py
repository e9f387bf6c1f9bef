from pathlib import Path

from pipelinelib.files.download import fetch
from pipelinelib.files.location import Location
from pipelinelib.workflow.script import Json, Output, run


def main(location: Json, mirror: Path | None, file: Output) -> None:
    """Fetch a file and check its hash."""
    fetch(Location.checked(location), file, mirror)


if __name__ == "__main__":
    run(main)
