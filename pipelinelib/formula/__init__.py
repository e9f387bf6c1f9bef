"""Credibility formulas: the tree and its text forms."""
