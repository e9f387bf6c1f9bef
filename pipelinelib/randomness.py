"""Random streams that depend on their purpose and on nothing else."""

import hashlib
import json


def stream_seed(seed: int, *purpose: str | int) -> int:
    """A 128-bit seed for, say, `(seed, collection, "evolve", fold)`."""
    digest = hashlib.sha256(json.dumps([seed, *purpose]).encode()).digest()
    return int.from_bytes(digest[:16], "big")
