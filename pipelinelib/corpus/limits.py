"""Sizes past which input is refused or ignored."""

from pipelinelib.errors import InputError

MAX_FILE_BYTES = 4 << 30  # a file, and all that an archive unpacks to
MAX_DOCUMENT_BYTES = 64 << 20
MAX_MEMBERS = 2_000_000
MAX_COUNT = 1e15  # float32 then holds count * scale * formula
MAX_MODEL_CELLS = 200_000_000  # (terms + documents) x classes, for `credence` and the suspects
MAX_HOLDERS = 1000  # an author of more documents than this is "Anonymous", and is ignored


def check_size(size: int, what: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"{what} is over the limit of {limit >> 20:,} MiB.")
