"""Looking over a model and its labels: evaluation, suspects, corrections, what to label next."""
