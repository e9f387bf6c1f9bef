import platform
from datetime import UTC, datetime

from pipelinelib.files.json_files import write_json
from pipelinelib.workflow.script import Json, Output, run


def main(record: Json, provenance: Output) -> None:
    """Write what made the results, and where and when."""
    circumstances = {
        "platform": platform.platform(),
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    write_json(provenance, record | circumstances)


if __name__ == "__main__":
    run(main)
