"""Gathering the runs of `credence replicate`."""

from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from snakemake.utils import update_config

from pipelinelib.errors import InputError
from pipelinelib.report.render import markdown, save_tables
from pipelinelib.report.replication import replication_tables
from pipelinelib.report.seeds import means_table
from pipelinelib.stats.comparisons import by_fold
from pipelinelib.workflow.study import Study


def load_study(files: list[Path], pairs: list[str]) -> Study:
    """Merged as Snakemake merges `--configfile` and `--config`."""
    config: dict[str, Any] = {}
    for file in files:
        try:
            update_config(config, yaml.safe_load(file.read_bytes()) or {})
        except (yaml.YAMLError, AttributeError) as error:
            raise InputError(f"{file} is not a YAML file of settings: {error}") from None
    for key, _, value in (pair.partition("=") for pair in pairs):
        update_config(
            config, {key: value if key in ("results", "mirror") else yaml.safe_load(value)}
        )
    return Study.checked(config)


def gather(study: Study, folders: list[Path], target: str) -> None:
    name = "tables/scores.parquet" if target == "tables" else "scores.parquet"
    seeds = [by_fold(pd.read_parquet(folder / name)) for folder in folders]
    tables = [means_table(seeds, study.statistics.confidence)]
    if study.replication:
        tables += replication_tables(seeds, study.statistics.confidence)
    home = Path(study.results, "seeds")
    home.mkdir(exist_ok=True)
    save_tables(
        tables, [home / f"{t.name}.{ending}" for t in tables for ending in ("md", "tex", "csv")]
    )
    print(markdown(tables[-1]), f"The means over the seeds are in {home}/", sep="\n")
