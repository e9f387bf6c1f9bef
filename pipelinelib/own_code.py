"""Loading the user's own code."""

import pkgutil
import sys
from pathlib import Path
from typing import Any

IMPORT_PATH = r"\w+([.:]\w+)+"


def imported(import_path: str) -> Any:
    """What the path names. Its module may lie in the working folder."""
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    return pkgutil.resolve_name(import_path)
