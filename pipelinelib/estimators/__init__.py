"""scikit-learn estimators, suspect labels and saved models."""
