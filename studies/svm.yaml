# Evolve the formula that scales an SVM's terms. It runs on the default collections:
#   snakemake scores --cores 2 --configfile studies/svm.yaml
# For the paper's, put studies/paper.yaml before it. The answer is tables/controls.md in the results.

results: results-svm
searches:
  gp_svm: {classifier: svm}
