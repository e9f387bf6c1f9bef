"""Credence: credibility-aware document classification. config.yaml explains every setting."""

import sys
from functools import partial
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir).resolve()
if (ROOT / "pipelinelib").is_dir():  # a checkout runs its own code, whatever is installed
    sys.path.insert(0, str(ROOT))

from pipelinelib.workflow.session import Session
from pipelinelib.workflow.steps import Step


configfile: ROOT / "config.yaml"


uses_conda = any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method)
session = Session(config, ROOT, workflow.is_main_process, uses_conda)
study = session.study
step = partial(Step, session)


include: "rules/paths.smk"
include: "rules/inputs.smk"
include: "rules/settings.smk"
include: "rules/collections.smk"
include: "rules/metrics.smk"
include: "rules/evolution.smk"
include: "rules/validation.smk"
include: "rules/statistics.smk"
include: "rules/models.smk"
include: "rules/report.smk"


rule all:
    """The whole study."""
    default_target: True
    input:
        REPORT,
        PROVENANCE,
        expand([MODEL, PREDICTIONS, SUSPECTS], name=study.names),


rule tables:
    """Only what Tables I to VII need."""
    input:
        PAPER_TABLES,
        REPLICATION_TABLES,
        PROVENANCE,


rule scores:
    """Those tables, and the scores and tests of the slower methods too."""
    input:
        rules.tables.input,
        SURVEY_TABLES,


onsuccess:
    # A narrower target must not leave yesterday's report beside today's tables.
    for summary in (replicating, scoring, comparing, measuring, surveying, reporting):
        summary.withdraw_if_stale()
    print(session.closing_message(), file=sys.stderr)


onerror:
    print(session.failures(), file=sys.stderr)
