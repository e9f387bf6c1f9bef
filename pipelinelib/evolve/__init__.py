"""Genetic programming of credibility functions."""
