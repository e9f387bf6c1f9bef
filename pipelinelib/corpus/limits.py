"""Sizes past which input is refused or ignored."""

MAX_COUNT = 1e15  # float32 then holds count * scale * formula
MAX_SCORES = 2_000_000_000  # documents x classes, which the time of `credence` grows with
MAX_HOLDERS = 1000  # an author of more documents than this is "Anonymous", and is ignored
