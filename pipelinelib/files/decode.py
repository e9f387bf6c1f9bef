"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator

import chardet

from pipelinelib.errors import InputError
from pipelinelib.files.limits import MAX_DOCUMENT_BYTES, check_size
from pipelinelib.files.members import Member

# What spreadsheets and editors save in. More single-byte candidates would blur Windows-1252.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949", "big5hkscs"),
)
SAMPLE_BYTES = 1 << 20
UNDECODED = "\udfff"  # no codec gives it; marking bad bytes with it finds their line

codecs.register_error("credence.mark", lambda error: (UNDECODED, error.end))  # type: ignore[attr-defined]


def is_plain(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def detect(sample: bytes, place: str) -> str:
    if is_plain(sample):
        return "utf-8"
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=ENCODINGS)["encoding"]
    if found is None:
        raise InputError(f"{place} is not plain text. Convert it, or leave it out with `members`.")
    return found


def document_text(member: Member, encoding: str | None) -> str:
    """A file that is one document. A stray byte costs one word, so it is not refused."""
    check_size(member.size, member.place, MAX_DOCUMENT_BYTES)
    data = member.read()
    return data.decode(encoding or detect(data, member.place), "replace").removeprefix("\ufeff")


def lines(member: Member, encoding: str | None) -> Iterator[str]:
    """The lines of a file, with their endings. Only CR and LF end a line."""
    with member.open() as file:
        if encoding is None:
            while (sample := file.read(SAMPLE_BYTES) + file.readline(4096)) and is_plain(sample):
                pass
            encoding = detect(sample, member.place)
            file.seek(0)
        text = io.TextIOWrapper(file, encoding, "credence.mark", newline="")
        for number, line in enumerate(iter(lambda: text.readline(MAX_DOCUMENT_BYTES + 1), ""), 1):
            if len(line) > MAX_DOCUMENT_BYTES or UNDECODED in line:
                place = f"{member.place}, line {number},"
                check_size(len(line), place, MAX_DOCUMENT_BYTES)
                raise InputError(f"{place} is not in {encoding}. Mend it, or set `encoding`.")
            yield line.removeprefix("\ufeff")
