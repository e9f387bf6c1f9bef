"""Documents with their text and labels, their terms, and their splits."""
