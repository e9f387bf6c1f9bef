"""Looking over labels: which of them are probably wrong."""
