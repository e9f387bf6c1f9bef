"""Term metrics, and the citation and author factors."""
