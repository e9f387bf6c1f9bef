# One function for several collections, under the default definitions. Put it after the paper's file:
#   snakemake tables --cores 2 --configfile studies/paper.yaml studies/transfer.yaml

results: results-transfer
replication: false
transfer: true

split: {duplicates: once}
metrics: {definitions: textbook}
classifier: {unseen_terms: ignore}
evolution: {constants: true, champion: all_folds}
