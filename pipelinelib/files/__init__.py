"""Bytes to records and back: archives, tables, folders, downloads, and writing results."""
