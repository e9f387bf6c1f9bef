"""Bytes to text. What is not UTF-8 is named by chardet, or refused if chardet is unsure."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

import chardet

from pipelinelib.errors import InputError
from pipelinelib.files.limits import MAX_DOCUMENT_BYTES, check_size
from pipelinelib.files.member import Member
from pipelinelib.files.request import Request

UTF8 = "utf-8"
WESTERN = "Windows-1252"
WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = (
    *(f"cp{number}" for number in range(1250, 1259)),
    *("cp874", "mac_roman", "iso8859_2", "koi8_r", "cp932", "gb18030", "cp949", "big5hkscs"),
)
BLOCK_BYTES = 1 << 20
BLOCK_CHARACTERS = 1 << 16
PASSAGE = re.compile(rb"[^\0-\x1f]{1,160}[^\0- ]*")
PASSAGES_JUDGED = 1000
UTF8_SHARE = 0.03  # fewer passages than this can be valid UTF-8 by chance
# chardet's scores, as shares of the best one.
WESTERN_WINS = 0.9
WESTERN_TIES = 0.75
RIVAL_TIES = 0.97
NO_LANGUAGE = 0.02  # a best score this low recognises nothing
OWN_EVIDENCE_BYTES = 100
ASCII = bytes(range(128))
UNDECODED = "\udfff"  # no codec gives it; marking bad bytes with it finds their line
NOT_TYPED = re.compile(f"[\x80-\x9f{UNDECODED}]")  # control codes, or no character at all

codecs.register_error("credence.mark", lambda error: (UNDECODED, error.end))  # type: ignore[attr-defined]


def lines(member: Member, request: Request, limit: int = MAX_DOCUMENT_BYTES) -> Iterator[str]:
    """The lines of a file, with their endings. Only CR and LF end a line."""
    if member.place not in request.encodings:
        found = request.options.encoding or unicode_form(member) or code_page([member])
        request.decoded(member.place, found)
    return chain.from_iterable(blocks_of_lines(member, request.encodings[member.place], limit))


def blocks_of_lines(member: Member, encoding: str, limit: int) -> Iterator[list[str]]:
    passed = 0
    with member.open() as file:
        text = io.TextIOWrapper(file, encoding, "credence.mark", newline="")
        while block := text.read(BLOCK_CHARACTERS) + text.readline(limit + 1):
            # Python's csv module on Windows ends lines with CR CR LF, which is one ending.
            block += text.readline(limit + 1) if block.endswith("\r") else ""
            block = block.replace("\r\r\n", "\r\n")
            found = split_lines(block)
            longest = max(found, key=len)
            place = f"{member.place}, line {passed + found.index(longest) + 1},"
            check_size(len(longest), place, limit)
            if UNDECODED in block:
                number = passed + len(split_lines(block[: block.index(UNDECODED) + 1]))
                raise InputError(
                    f"{member.place}, line {number}, is not in {encoding}, as the file otherwise "
                    "seems to be. Mend that line, or set `encoding`."
                )
            passed += len(found)
            yield [line.removeprefix("\ufeff") for line in found] if "\ufeff" in block else found


def split_lines(block: str) -> list[str]:
    """Unlike `splitlines`, this leaves form feeds and Unicode's separators inside their line."""
    return io.StringIO(block, newline="").readlines()


def document_texts(members: Sequence[Member], request: Request) -> Iterator[str]:
    """Files that are each one document. A stray byte costs one word, so it is not refused."""
    # A few accents cannot tell their code page, but those of all the files can.
    shared_code_page = cache(lambda: code_page(m for m in members if not unicode_form(m)))
    for member in members:
        check_size(member.size, member.place, MAX_DOCUMENT_BYTES)
        data = member.read()
        encoding = request.options.encoding
        if encoding is None and data.isascii() and b"\0" not in data:
            encoding = UTF8
        elif encoding is None:
            is_telling = len(data.translate(None, ASCII)) >= OWN_EVIDENCE_BYTES
            encoding = unicode_form(member)
            encoding = encoding or (code_page([member]) if is_telling else shared_code_page())
        request.decoded(member.place, encoding)
        yield data.decode(encoding, "replace").removeprefix("\ufeff")


def passages(member: Member) -> Iterator[bytes]:
    """The stretches that are not ASCII. The rest would only drown their evidence."""
    with member.open() as file:
        while block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES):
            if not block.isascii():
                yield from (found for found in PASSAGE.findall(block) if not found.isascii())


def unicode_form(member: Member) -> str | None:
    """UTF-8, even with stray bytes; UTF-16 or -32; or None for a code page."""
    with member.open() as file:
        head = file.read(BLOCK_BYTES)
    if b"\0" in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        found = chardet.detect(head, include_encodings=(UTF8, *WIDE, "cp1252"))["encoding"]
        if found is None:
            raise not_text(member)
        if found.lower() in WIDE:
            return found
    sample = list(islice(passages(member), PASSAGES_JUDGED))
    valid = sum(UNDECODED not in passage.decode(UTF8, "credence.mark") for passage in sample)
    return UTF8 if valid >= UTF8_SHARE * len(sample) else None


def code_page(members: Iterable[Member]) -> str:
    """The code page that these files share."""
    found = ((member, passage) for member in members for passage in passages(member))
    sources, sample = zip(*islice(found, PASSAGES_JUDGED), strict=True)
    data = b"\n".join(sample)
    # Code pages that give the same text are no rivals.
    readings: dict[str, tuple[str, float]] = {}
    for guess in chardet.detect_all(data, ignore_threshold=True, include_encodings=CODE_PAGES):
        if name := guess["encoding"]:
            text = data.decode(name, "credence.mark")
            if not NOT_TYPED.search(text):
                readings.setdefault(text, (name, guess["confidence"]))
    if not readings:
        return WESTERN
    (best, score), *rivals = readings.values()
    western = readings.get(data.decode(WESTERN, "credence.mark"))
    if western and (western[1] >= WESTERN_WINS * score or score < NO_LANGUAGE):
        return WESTERN
    if rivals and rivals[0][1] >= (WESTERN_TIES if rivals[0] == western else RIVAL_TIES) * score:
        raise InputError(
            f"{sources[0].place} is not in UTF-8, and could be in {best} or {rivals[0][0]}. "
            "Set `encoding` to the right one, or save it as UTF-8."
        )
    return best


def not_text(member: Member) -> InputError:
    return InputError(
        f"{member.place} is not plain text. Convert it, or leave it out with `members`."
    )
