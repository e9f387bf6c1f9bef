"""Vectors on disk, by encoder and text. The texts themselves are not kept."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

MOST_BYTES = 1 << 30
DROPPED_AT_ONCE = 100
SECONDS_TO_WAIT = 30  # for another process to finish writing
DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
SCHEMA = """
    CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB);
    CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, time REAL) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_time ON uses (time);
"""


def usual_file() -> Path | None:
    """CREDENCE_CACHE names another folder, or is `none`."""
    folder = os.environ.get("CREDENCE_CACHE")
    if folder == "none":
        return None
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return Path(folder or home / "credence") / "vectors.sqlite"


class VectorCache:
    """Past `MOST_BYTES`, it forgets those unused for longest. Without a file it keeps nothing."""

    def __init__(self, file: Path | None) -> None:
        self.file = file

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Those of the keys that it has, with their vectors."""
        found: dict[bytes, bytes] = {}

        def read(database: sqlite3.Connection) -> None:
            for key in keys:
                found.update(database.execute("SELECT * FROM vectors WHERE key = ?", [key]))
            note_use(database, found)

        self._attempt(read)
        return found

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
            note_use(database, vectors)
            while bytes_used(database) > MOST_BYTES and forget_oldest(database):
                pass

        self._attempt(write)

    def _attempt(self, work: Callable[[sqlite3.Connection], None]) -> None:
        """In one transaction. A cache that cannot be used costs only time, so the run goes on."""
        if not self.file:
            return
        try:
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.file, SECONDS_TO_WAIT)) as database, database:
                database.executescript(SCHEMA)
                work(database)
        except (OSError, sqlite3.Error) as error:
            print(f"Going on without the cache {self.file}: {error}.", file=sys.stderr)
            if getattr(error, "sqlite_errorname", "") in DAMAGED:
                with suppress(OSError):
                    self.file.unlink()
            self.file = None


def note_use(database: sqlite3.Connection, keys: Iterable[bytes]) -> None:
    now = time.time()
    database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?)", ((key, now) for key in keys))


def bytes_used(database: sqlite3.Connection) -> int:
    facts = ("page_count", "freelist_count", "page_size")
    pages, free, size = (database.execute(f"PRAGMA {fact}").fetchone()[0] for fact in facts)
    return (pages - free) * size


def forget_oldest(database: sqlite3.Connection) -> bool:
    """Whether there was anything to forget."""
    oldest = database.execute("SELECT key FROM uses ORDER BY time LIMIT ?", [DROPPED_AT_ONCE])
    keys = oldest.fetchall()
    database.executemany("DELETE FROM vectors WHERE key = ?", keys)
    database.executemany("DELETE FROM uses WHERE key = ?", keys)
    return bool(keys)
