"""Raw files in; documents, term counts and splits out."""
