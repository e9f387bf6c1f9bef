"""An encoder as a model names it, and texts to vectors with it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pipelinelib.encoders.cache import VectorCache, usual_file
from pipelinelib.encoders.layout import Layout
from pipelinelib.encoders.names import DEFAULT, DEFAULT_DIGEST, is_folder
from pipelinelib.errors import InputError, counted
from pipelinelib.progress import progress
from pipelinelib.threads import streamed, thread_count

CACHED_AT_ONCE = 1000  # so that an interrupted run loses little
SHOWN_DIGITS = 12


@dataclass(frozen=True)
class Encoder:
    kind: ClassVar[str] = "encoder"
    name: str  # on the hub, or a folder's absolute path
    revision: str  # the hub's commit; for a folder, the digest
    digest: str  # as from `Layout.digest`

    @classmethod
    def named(cls, name: str) -> "Encoder":
        """`name` is as from `encoder_name`. This downloads the encoder if need be."""
        layout = layout_of(name, DEFAULT_DIGEST if name == DEFAULT else None)
        digest = layout.digest()
        if is_folder(name):
            return cls(str(layout.folder), digest, digest)
        return cls(name.partition("@")[0], layout.folder.name, digest)

    def __str__(self) -> str:
        return f"{self.name} (revision {self.revision[:SHOWN_DIGITS]})"

    @property
    def is_local(self) -> bool:
        return self.revision == self.digest

    @property
    def address(self) -> str:
        """The setting that names exactly this encoder."""
        return self.name if self.is_local else f"{self.name}@{self.revision}"

    def found_at(self, name: str) -> "Encoder":
        """This encoder, to be run from another copy of its files."""
        other = Encoder.named(name)
        self.require_same(other.digest, str(other))
        return other

    def require_same(self, digest: str, other: str) -> None:
        if digest != self.digest:
            raise InputError(
                f"The model was trained with the encoder {self}, and {other} is another. "
                "Name a copy of the right one with `encoder`, or train again."
            )

    def layout(self) -> Layout:
        if self.is_local and not is_folder(self.name):
            raise InputError(
                f"The model's encoder was in {self.name}, which is not there. "
                "Name a copy of it with `encoder`."
            )
        layout = layout_of(self.address, self.digest)
        self.require_same(layout.digest(), f"what is now in {layout.folder}")
        return layout

    def encode(
        self,
        texts: Sequence[str],
        threads: int | None = None,
        cached: bool = True,
        say: Callable[[str], object] = str,
    ) -> NDArray:
        """Shape (texts, dimensions). Each distinct text is encoded once, unless it is in the cache.

        `say` is told how many those are.
        """
        network = network_of(self)
        cache = VectorCache(usual_file() if cached else None)
        keys = list(map(self._key, texts))
        text_of = dict(zip(keys, texts, strict=True))
        vectors = cache.get(list(text_of))
        new = [key for key in text_of if key not in vectors]
        known = f", and taking {len(vectors):,} from the cache" if vectors else ""
        say(f"Encoding {counted(len(new), 'text')} with {self}{known}.")

        def encoded(key: bytes) -> tuple[bytes, bytes]:
            return key, network.vector(text_of[key]).astype("<f4").tobytes()

        threads = min(thread_count(threads), len(new))
        fresh = {}
        work = streamed(encoded, new, threads, ahead=16 * threads)
        for key, vector in progress(work, len(new), "encoding", "text"):
            vectors[key] = fresh[key] = vector
            if len(fresh) == CACHED_AT_ONCE or key == new[-1]:
                cache.put(fresh)
                fresh = {}
        whole = b"".join(vectors[key] for key in keys)
        return np.frombuffer(whole, "<f4").reshape(len(keys), network.dimensions)

    def _key(self, text: str) -> bytes:
        whole = f"{self.digest} {text}"
        return hashlib.sha256(whole.encode(errors="replace")).digest()


def layout_of(name: str, digest: str | None) -> Layout:
    if is_folder(name):
        return Layout.of(Path(name).expanduser().absolute(), name)
    from pipelinelib.encoders.hub import from_hub  # noqa: PLC0415  (an optional library)

    return from_hub(name, digest)


@lru_cache(maxsize=2)
def network_of(encoder: Encoder) -> Any:
    from pipelinelib.encoders.network import Network  # noqa: PLC0415  (optional libraries)

    return Network(encoder.layout())
