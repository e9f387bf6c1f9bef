# snakemake --profile profiles/slurm, with the `slurm` extra installed. See docs/clusters.md.
# Each rule asks for memory and time in proportion to its input, and for twice that on each retry.

executor: slurm
jobs: 100
retries: 2
latency-wait: 60

# squeue answers with or without an accounting database.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 2
seconds-between-status-checks: 2

# These take seconds, so they share an allocation.
groups:
  apply_champion: apply
  apply_shared: apply
  apply_search: apply
  apply_formula: apply
  apply_terminal: apply
  score_formulas: tables
  compare_formulas: tables
  paper_tables: tables
  replication: tables
  provenance: tables
  score_all: survey
  compare_all: survey
  measures: survey
  survey_tables: survey
  control_tables: survey
group-components:
  apply: 8

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
