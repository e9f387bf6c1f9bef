# A sweep, an ablation and a metric of one's own, over three seeds of the default collections.
#   snakemake tables --cores 2 --configfile studies/experiments.yaml
# The answer is seeds/searches.md in the results, and its plot seeds/searches.svg.

results: results-experiments
seeds: [0, 1, 2]

terminals:
  RF: pipelinelib.example_metrics.relevance_frequency

evolution: {population: 50, generations: 30}

searches:
  population_20: {population: 20}
  population_100: {population: 100}
  no_max: {exclude: ["Max*"]}
  with_rf: {terminals: [RF]}

statistics:
  compare: [[population_100, population_20]]
