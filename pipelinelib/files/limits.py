"""Sizes past which a file is refused."""

from pipelinelib.errors import InputError

MAX_FILE_BYTES = 4 << 30  # a file, and all that an archive unpacks to
MAX_DOCUMENT_BYTES = 64 << 20
MAX_MEMBERS = 2_000_000


def check_size(size: int, what: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"{what} is over the limit of {limit >> 20:,} MiB.")


def check_unpacked(files: int, size: int, place: str) -> None:
    check_size(size, f"What {place} unpacks to")
    if files > MAX_MEMBERS:
        raise InputError(f"{place} holds more than the limit of {MAX_MEMBERS:,} files.")
