"""Text to words in their order, and to term counts.

Arrow cuts a batch at ASCII punctuation and spaces. Only each distinct piece then goes through
normalisation, the stop list and the stemmer.
"""

import itertools
import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
import Stemmer
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.files.arrow import to_arrow, to_numpy, utf8

MARKS = frozenset("!?")  # words in a text's order, but no terms
ASCII_FOLD = bytes(
    byte
    if byte > 127 or chr(byte) in MARKS
    else ord(chr(byte).lower() if chr(byte).isalnum() else " ")
    for byte in range(256)
)
SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
UNSPACED = r"[[\p{L}\p{M}]&&[" + "".join(rf"\p{{scx={name}}}" for name in SCRIPTS) + "]]"
WORD = regex.compile(
    rf"((?:(?=\p{{L}}){UNSPACED}\p{{M}}*)+)"
    rf"|[[\p{{L}}\p{{N}}]--{UNSPACED}](?:[[\p{{L}}\p{{N}}]--{UNSPACED}]|\p{{M}})*"
    r"|[!?\p{Emoji_Presentation}[\p{Extended_Pictographic}--\p{Block=Latin_1_Supplement}]]",
    regex.V1,
)
ASCII_WORD = re.compile("[a-z0-9]+|[!?]")  # the same, several times as fast
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}--\u200b]|(?<=i)\u0307", regex.V1)
CHARACTER = regex.compile(r"\X")
UNSPACED_CHARACTER = regex.compile(rf"{UNSPACED}\p{{M}}*", regex.V1)


def words(piece: str) -> list[str]:
    """Scripts that are written without spaces give their characters and each pair of them."""
    if piece.isascii():
        return ASCII_WORD.findall(piece.lower())
    piece = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", piece).casefold())
    found = []
    for word in WORD.finditer(INVISIBLE.sub("", piece)):
        if word[1]:
            characters = CHARACTER.findall(word[1])
            found += [*characters, *map(str.__add__, characters, characters[1:])]
        else:
            found.append(word[0])
    return found


def is_lone_character(word: str) -> bool:
    """Whether it is one character of a script without spaces."""
    return not word.isascii() and bool(UNSPACED_CHARACTER.fullmatch(word))


def phrase(first: str, second: str, space: str) -> str:
    """Two neighbouring words as they were written. Pairs of characters overlap by one."""
    shared = UNSPACED_CHARACTER.match(second)
    if shared and first.endswith(shared[0]):
        return first + second[shared.end() :]
    return first + space + second


class Tokens(NamedTuple):
    """Texts as their words in order. Text i is `numbers[starts[i]:starts[i + 1]]`."""

    numbers: NDArray  # positions in `vocabulary`
    starts: NDArray
    vocabulary: list[str]

    @classmethod
    def joined(cls, batches: Sequence["Tokens"]) -> "Tokens":
        """The batches that one tokeniser gave, in turn."""
        sizes = np.concatenate([[0], *(np.diff(batch.starts) for batch in batches)])
        numbers = np.concatenate([batch.numbers for batch in batches])
        return cls(numbers, np.cumsum(sizes), batches[-1].vocabulary)

    def of_texts(self, texts: NDArray) -> "Tokens":
        chosen = ones(self.numbers, self.starts, len(self.vocabulary), bool)[texts]
        return Tokens(chosen.indices, chosen.indptr, self.vocabulary)

    def without(self, is_dropped: NDArray) -> "Tokens":
        """`is_dropped` marks words of the vocabulary."""
        if not is_dropped.any():
            return self
        dropped = np.flatnonzero(is_dropped[self.numbers])
        starts = self.starts - np.searchsorted(dropped, self.starts)
        return Tokens(np.delete(self.numbers, dropped), starts, self.vocabulary)

    def in_sorted_order(self) -> "Tokens":
        """With the vocabulary sorted, so that sums over a text do not depend on its batch."""
        order = sorted(range(len(self.vocabulary)), key=self.vocabulary.__getitem__)
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))
        return Tokens(rank[self.numbers], self.starts, [self.vocabulary[word] for word in order])

    def counts(self) -> sparse.csr_array:
        """Shape (texts, vocabulary), with nothing in the marks' columns."""
        terms = self.without(are_marks(self.vocabulary))
        counts = ones(terms.numbers, terms.starts, len(self.vocabulary)).tocsc()
        counts.sum_duplicates()
        return counts.tocsr()  # two transpositions sort the rows in linear time


def are_marks(vocabulary: Sequence[str]) -> NDArray:
    return np.fromiter(map(MARKS.__contains__, vocabulary), bool, len(vocabulary))


class Tokeniser:
    """Reads texts batch by batch. `columns` numbers every word that it has met."""

    def __init__(self, language: str | None = None, stops: Iterable[str] = ()) -> None:
        self.language, self.stops = language, frozenset(stops)
        self.stemmer = Stemmer.Stemmer(language, 0) if language in Stemmer.algorithms() else None
        self.columns: dict[str, int] = {}
        # Every piece met so far, numbered; and their terms, as the rows of a sparse matrix.
        self._pieces: dict[str, int] = {"": 0}
        self._piece_terms, self._piece_starts = array("i"), array("i", [0, 0])

    def tokens(self, texts: Sequence[str]) -> Tokens:
        if self.language == "turkish":  # where I is the capital of a dotless letter
            texts = [unicodedata.normalize("NFC", text).replace("I", "\u0131") for text in texts]
        starts, pieces = split(
            [text.encode(errors="replace").translate(ASCII_FOLD) for text in texts]
        )
        encoded = pieces.dictionary_encode()
        distinct = encoded.dictionary.to_pylist()
        self._learn([piece for piece in distinct if piece not in self._pieces])
        numbers = np.fromiter(map(self._pieces.__getitem__, distinct), np.int32, len(distinct))
        to_terms = ones(
            np.array(self._piece_terms), np.array(self._piece_starts), len(self.columns), bool
        )
        in_order = to_terms[numbers[to_numpy(encoded.indices)]]
        return Tokens(in_order.indices, in_order.indptr[starts], list(self.columns))

    def count_pairs(self, texts: Sequence[str]) -> sparse.csr_array:
        """For texts that give terms and their counts in turn."""
        starts, pieces = split([text.strip().encode() for text in texts])
        sizes = np.diff(starts) // 2  # an empty text leaves one empty piece, which goes next
        pieces = pieces.take(to_arrow(np.flatnonzero(to_numpy(pc.binary_length(pieces)))))
        even = np.arange(0, len(pieces), 2)
        terms = pieces.take(to_arrow(even)).dictionary_encode()
        columns = np.array(self._number(terms.dictionary.to_pylist()), np.int32)
        counts = to_numpy(pieces.take(to_arrow(even + 1)).cast(pa.float64())).copy()
        X = sparse.csr_array(
            (counts, columns[to_numpy(terms.indices)], np.r_[0, np.cumsum(sizes)]),
            (len(texts), len(self.columns)),
        )
        X.sum_duplicates()
        X.eliminate_zeros()
        return X

    def _learn(self, pieces: list[str]) -> None:
        found: list[str] = []
        for piece in pieces:
            if not (piece.isascii() and piece.isalnum()):
                found += [word for word in words(piece) if word not in self.stops]
            elif piece not in self.stops:
                found.append(piece)
            self._piece_starts.append(len(self._piece_terms) + len(found))
        self._pieces.update(zip(pieces, itertools.count(len(self._pieces))))
        stems = self.stemmer.stemWords(found) if self.stemmer else found
        self._piece_terms.extend(self._number([s or w for s, w in zip(stems, found, strict=True)]))

    def _number(self, terms: list[str]) -> list[int]:
        return [self.columns.setdefault(term, len(self.columns)) for term in terms]


def with_sorted_terms(
    X: sparse.csr_array, vocabulary: Sequence[str]
) -> tuple[sparse.csr_array, list[str]]:
    """Only the terms that occur, in sorted order."""
    used = np.flatnonzero(np.bincount(X.indices, minlength=len(vocabulary)))
    order = sorted(used.tolist(), key=vocabulary.__getitem__)
    column = np.zeros(len(vocabulary), np.int32)
    column[order] = np.arange(len(order))
    X = sparse.csr_array((X.data, column[X.indices], X.indptr), (X.shape[0], len(order)))
    # Two transpositions sort the rows in linear time.
    return X.tocsc().tocsr(), [vocabulary[term] for term in order]


def split(texts: list[bytes]) -> tuple[NDArray, pa.Array]:
    pieces = pc.ascii_split_whitespace(utf8(texts, large=True))
    return to_numpy(pieces.offsets), pieces.values


def ones(indices: NDArray, starts: NDArray, width: int, kind: Any = float) -> sparse.csr_array:
    rows = (np.ones(len(indices), kind), indices, starts.astype(np.int32))
    return sparse.csr_array(rows, (len(starts) - 1, width))
