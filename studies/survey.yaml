# The classifiers and feature metrics that Volovici et al. (2010) survey, on the default collections.

results: results-survey
baselines: [bernoulli_nb, bayes_net, rocchio, knn, lsi, mlp]
formulas: {entropy: Entropy, gini_purity: GiniPurity, relief: Relief, contextual_merit: ContextualMerit}
evolution:
  terminals: [Entropy, GiniPurity, Relief, ContextualMerit]
