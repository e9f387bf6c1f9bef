import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipelinelib.errors import InputError
from pipelinelib.files.download import fetch
from pipelinelib.files.location import Location

DATA = b"label,text\na,x\n" * 1000
SHA256 = hashlib.sha256(DATA).hexdigest()


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, *encoding = self.server.replies.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(len(body if encoding else DATA)))
            for name in encoding:
                self.send_header("Content-Encoding", name)
            self.end_headers()
            self.wfile.write(body)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.location = Location(
            url=f"http://127.0.0.1:{running.server_port}/a.csv", sha256=SHA256
        )
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (
            (200, DATA[:5000]),
            f"a.csv .* SHA-256 [0-9a-f]{{64}}, not {SHA256}. The download was cut short",
        ),
        (
            (200, DATA.upper()),
            f"a.csv .* SHA-256 {hashlib.sha256(DATA.upper()).hexdigest()}, not {SHA256}",
        ),
        ((404, DATA), "Cannot download .*a.csv .*404"),
    ],
    ids=["cut short", "wrong hash", "missing"],
)
def test_a_bad_download_keeps_nothing_and_is_tried_again(server, tmp_path, reply, message):
    server.replies = [reply, (200, DATA)]
    with pytest.raises(InputError, match=message):
        fetch(server.location, tmp_path / "a.csv", None)
    assert not list(tmp_path.iterdir())
    fetch(server.location, tmp_path / "a.csv", None)
    assert (tmp_path / "a.csv").read_bytes() == DATA


def test_a_mirror_is_checked_too(tmp_path):
    location, wheel = (
        Location(package="Some-Data==1.0", sha256=SHA256),
        tmp_path / "some_data-1.0-py3-none-any.whl",
    )
    with pytest.raises(InputError, match=r"has no file some_data-1\.0"):
        fetch(location, tmp_path / "out", tmp_path)
    wheel.write_bytes(b"other")
    with pytest.raises(InputError, match=f"not {SHA256}"):
        fetch(location, tmp_path / "out", tmp_path)
    wheel.write_bytes(DATA)
    fetch(location, tmp_path / "out", tmp_path)
    assert (tmp_path / "out").read_bytes() == DATA


def test_a_busy_server_is_asked_again(server, tmp_path):
    server.replies = [(503, DATA), (200, DATA)]
    fetch(server.location, tmp_path / "a.csv", None)
    assert (tmp_path / "a.csv").read_bytes() == DATA


@pytest.mark.parametrize("is_stored_so", [True, False])
def test_content_encoding(server, tmp_path, is_stored_so):
    packed = gzip.compress(DATA)
    wanted = packed if is_stored_so else DATA
    server.replies = [(200, packed, "gzip")]
    location = Location(url=server.location.url, sha256=hashlib.sha256(wanted).hexdigest())
    fetch(location, tmp_path / "a", None)
    assert (tmp_path / "a").read_bytes() == wanted


def test_pips_real_cause_is_given(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(InputError, match="Could not find a version") as refusal:
        fetch(Location(package="some-data==1.0", sha256=SHA256), tmp_path / "out", None)
    assert "notice" not in str(refusal.value)
