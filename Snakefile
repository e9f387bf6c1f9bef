"""Credence: credibility-aware document classification. config.yaml explains every setting."""

import sys
from functools import partial
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.snakefile).resolve().parent
if (ROOT / "pipelinelib").is_dir():  # a checkout runs its own code, whatever is installed
    sys.path.insert(0, str(ROOT))

from pipelinelib.workflow import hooks
from pipelinelib.workflow.console import answer
from pipelinelib.workflow.start import start


configfile: ROOT / "config.yaml"


study, console = start(workflow, config)


include: "rules/common.smk"
include: "rules/paths.smk"
include: "rules/inputs.smk"
include: "rules/collections.smk"
include: "rules/test_sets.smk"
include: "rules/encoders.smk"
include: "rules/metrics.smk"
include: "rules/evolution.smk"
include: "rules/validation.smk"
include: "rules/links.smk"
include: "rules/svm.smk"
include: "rules/statistics.smk"
include: "rules/multi_label.smk"
include: "rules/models.smk"
include: "rules/report.smk"
include: "rules/seeds.smk"


SEEDS = [*SEED_TABLES, *in_every_run(for_each(LINKS_TO_READING))] * bool(study.seeds)


rule all:
    """The whole study."""
    input:
        REPORT,
        in_every_run(PAPER_TABLES, SURVEY_TABLES, CONTROL_TABLES, SHARED_SVMS, SET_TABLES, REPLICATION_TABLES, PROVENANCE),
        SEEDS,
        EXPERIMENT_TABLES,
        expand([MODEL, PREDICTIONS, SUSPECTS], name=study.names),


rule tables:
    """Only what Tables I to VII need."""
    input:
        in_every_run(PAPER_TABLES, REPLICATION_TABLES, PROVENANCE),
        SEEDS,
        EXPERIMENT_TABLES * study.compares_quick_methods,


rule scores:
    """Those tables, and the scores and tests of the slower methods too."""
    input:
        rules.tables.input,
        in_every_run(SURVEY_TABLES, CONTROL_TABLES, SHARED_SVMS, SET_TABLES),
        EXPERIMENT_TABLES,


rule multi_label:
    """Only the tables, models, predictions and suspects of the multi-label collections."""
    input:
        in_every_run(SET_TABLES),
        expand([MODEL, PREDICTIONS, SUSPECTS], name=MULTI_LABEL),


onsuccess:
    # A narrower target must not leave yesterday's report beside today's tables.
    summaries = ["replication", "score_all", "compare_all", "measures", "survey_tables", "control_tables", "score_label_sets", "label_set_tables", "experiments", "report_page"]
    summaries += ["paper_tables", "gather_seeds"] * bool(study.seeds)
    hooks.withdraw_outdated(workflow, [getattr(rules, name) for name in summaries], {"", *study.runs})
    comparisons = hooks.up_to_date(workflow, in_every_run(COMPARISONS)) or hooks.up_to_date(workflow, in_every_run(TABLE_COMPARISONS))
    of_label_sets = hooks.up_to_date(workflow, in_every_run(SET_COMPARISONS))
    print(answer(study, comparisons, of_label_sets), file=sys.stderr)


onerror:
    print(console.failures(), file=sys.stderr)
