"""Measures of a classifier, and significance tests."""
