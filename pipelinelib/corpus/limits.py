"""Sizes past which input is refused or ignored."""

MAX_COUNT = 1e15  # float32 then holds count * scale * formula
MAX_MODEL_CELLS = 200_000_000  # (terms + documents) x classes, for `credence` and the suspects
MAX_HOLDERS = 1000  # an author of more documents than this is "Anonymous", and is ignored
