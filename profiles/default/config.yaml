# Snakemake applies this to every run.

scheduler: greedy        # the default needs a solver, which is slow to start and missing on some Macs
rerun-incomplete: true   # carry on after a kill without being asked
rerun-triggers: [mtime]  # receipts decide what is out of date: see docs/architecture.md
nolock: true             # the results folder has a lock of its own, which cannot outlive a run
quiet: [host]            # no banner
