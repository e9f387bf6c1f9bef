"""Fetch a file, from its address, a package index or a mirror, and check its hash."""

import gzip
import hashlib
import shutil
import subprocess
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import requests
import urllib3

from pipelinelib.errors import InputError
from pipelinelib.files.limits import check_size
from pipelinelib.files.location import Location
from pipelinelib.progress import progress

BLOCK_BYTES = 1 << 20
RETRIES = urllib3.Retry(total=4, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))


def fetch(location: Location, target: Path, mirror: Path | None) -> None:
    """Leave the file at `target`, or nothing."""
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        fetched = Path(folder, "file")
        trouble = ""
        if mirror:
            shutil.copyfile(from_mirror(location, mirror), fetched)
        elif location.package:
            fetched = from_index(location.package, Path(folder))
        else:
            trouble = from_address(location, fetched)
        found = sha256_of(fetched)
        if found != location.sha256:
            raise InputError(
                f"{location.file_name} from {mirror or location.url or 'the package index'} "
                f"has the SHA-256 {found}, not {location.sha256}.{trouble} Nothing was kept."
            )
        fetched.replace(target)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def from_address(location: Location, target: Path) -> str:
    """Returns a sentence if the download was cut short."""
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=RETRIES))
    try:
        headers = {"Accept-Encoding": "identity"}
        with session.get(location.url or "", headers=headers, stream=True, timeout=60) as reply:
            reply.raise_for_status()
            with target.open("wb") as file:
                blocks = reply.raw.stream(BLOCK_BYTES, decode_content=False)
                file.writelines(progress(blocks, None, location.file_name, "MiB"))
    except urllib3.exceptions.HTTPError:
        return " The download was cut short."
    except requests.RequestException as error:
        raise InputError(
            f"Cannot download {location.url} ({error}). If you have a copy, "
            "give its folder with --config mirror=FOLDER."
        ) from None
    # Servers say gzip both of a .gz file and of one that they compress on the way. The hash tells.
    if "gzip" in reply.headers.get("Content-Encoding", "") and sha256_of(target) != location.sha256:
        with suppress(OSError, EOFError, zlib.error):
            unpack(target)
    return ""


def unpack(path: Path) -> None:
    unpacked = path.with_name("unpacked")
    with gzip.open(path) as source, unpacked.open("wb") as file:
        while block := source.read(BLOCK_BYTES):
            file.write(block)
            check_size(file.tell(), "The download")
    unpacked.replace(path)


def from_mirror(location: Location, mirror: Path) -> Path:
    names, wanted = [mirror / location.file_name], location.file_name
    if location.package:
        project, version = location.package.split("==")
        wanted = f"{project.replace('-', '_').lower()}-{version}-*.whl"
        names += sorted(mirror.glob(wanted))
    for name in names:
        if name.is_file():
            return name
    raise InputError(f"The mirror {mirror} has no file {wanted}.")


def from_index(package: str, folder: Path) -> Path:
    """Wheels only: building a source package would run its code."""
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--ignore-requires-python"]
    options += ["--only-binary=:all:", "--dest", str(folder)]
    command = [sys.executable, "-m", "pip", "download", *options, package]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        # Its last error is only "no matching distribution"; a network's fault is in a retry.
        lines = done.stderr.strip().splitlines()
        retries = [line for line in lines if "Retrying" in line]
        errors = [line for line in lines if line.startswith("ERROR")] or lines[-1:]
        raise InputError(f"pip cannot download {package}: {' '.join([*retries[-1:], *errors])}")
    return next(folder.glob("*.whl"))
