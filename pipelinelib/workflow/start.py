"""What the Snakefile does before it reads any rule."""

import logging
import os
import sys
from pathlib import Path
from typing import Any

from snakemake.logging import logger

from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.limits import check_size
from pipelinelib.workflow import hooks
from pipelinelib.workflow.code import own_roots
from pipelinelib.workflow.console import Console
from pipelinelib.workflow.fingerprints import STATE, files_at
from pipelinelib.workflow.study import Study


def start(workflow: Any, config: dict[str, Any]) -> tuple[Study, Console]:
    """Stops with a plain message if the settings, the raw files or the working folder are wrong."""
    console = Console(lambda: hooks.wants_brevity(workflow))
    try:
        STATE.mkdir(parents=True, exist_ok=True)
        if hooks.is_module(workflow):
            # The outer workflow may have settings of its own, and rules that make the raw files.
            config = {key: config[key] for key in config if suggestion(key, Study.model_fields)}
        study = Study.checked(config)
        for baseline in study.baselines:
            own_roots(baseline.estimator, "baselines")
        for name, metric in study.terminals.items():
            own_roots(metric.function, f"terminals.{name}")
        if not hooks.is_module(workflow):
            check_raw_files(study)
            for handler in logger.handlers:
                if type(handler) is not logging.FileHandler:
                    handler.filters.insert(0, console)  # first, to see failures under --quiet
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot write to {Path.cwd()}: {error.strerror}. Run from another folder.")
    if workflow.is_main_process:
        hooks.install()
    return study, console


def check_raw_files(study: Study) -> None:
    for collection in study.collections:
        for path in collection.local_paths:
            try:
                for _, file, status in files_at(Path(path)):
                    check_size(status.st_size, file)
            except OSError as error:
                where = "" if os.path.isabs(path) else f" Paths start from {Path.cwd()}."
                raise InputError(
                    f"Collection {collection.name}: cannot read {error.filename}: "
                    f"{error.strerror}.{where}"
                ) from None
