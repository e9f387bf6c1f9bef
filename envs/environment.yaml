# The jobs' environment under `snakemake --sdm conda`.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
