"""The `credence` command."""
