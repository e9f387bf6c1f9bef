import bz2
import gzip
import lzma
import tarfile
import unicodedata
import zipfile

import pytest

from pipelinelib.errors import InputError
from tests.corpus.reading import contents, read
from tests.files.making import tar_bytes, text_file

FILES = [("a/1", b"first words"), ("b/2", b"second words"), ("b/3", b"third words")]
ENTRY = 2 * tarfile.BLOCKSIZE  # a header, and a block of data


def test_a_flipped_bit_that_only_the_checksum_shows(tmp_path):
    stored = gzip.compress(tar_bytes(FILES), compresslevel=0)
    assert len(contents(text_file(tmp_path, stored, "a.tar.gz"))) == 3
    with pytest.raises(InputError, match=r"a\.tar\.gz is damaged"):
        read(text_file(tmp_path, stored.replace(b"second", b"secone"), "a.tar.gz"))


@pytest.mark.parametrize(
    ("name", "compress"),
    [("a.tar.bz2", bz2.compress), ("a.tar.xz", lzma.compress), ("a.csv.bz2", bz2.compress)],
)
@pytest.mark.parametrize("place", [40, -3])
def test_damage_under_other_compressions(tmp_path, name, compress, place):
    packed = bytearray(compress(tar_bytes(FILES)))
    packed[place] ^= 0x10
    with pytest.raises(InputError, match="is damaged"):
        read(text_file(tmp_path, bytes(packed), name))


@pytest.mark.parametrize("length", [2 * ENTRY, 2 * ENTRY + 100, 2 * ENTRY + 515])
def test_a_tar_that_is_cut_short(tmp_path, length):
    with pytest.raises(InputError, match="damaged or cut short"):
        read(text_file(tmp_path, tar_bytes(FILES)[:length], "a.tar"))


def test_a_tar_with_a_broken_header(tmp_path):
    with pytest.raises(InputError, match="header is broken"):
        read(text_file(tmp_path, tar_bytes(FILES).replace(b"b/3", b"b/4"), "a.tar"))


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_the_last_version_of_a_name_counts(tmp_path):
    versions = [("a.csv", b"label,text\na,old\n"), ("a.csv", b"label,text\na,new\n")]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for version in versions:
            archive.writestr(*version)
    for path in (tmp_path / "a.zip", text_file(tmp_path, tar_bytes(versions), "a.tar")):
        assert contents(path) == [("1", "a", {"new": 1})]


def test_names_from_macos(tmp_path):
    name = unicodedata.normalize("NFD", "santé").encode()
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("#" * len(name) + "/1", "x")
        archive.writestr("b/2", "y")
    unflagged = (tmp_path / "a.zip").read_bytes().replace(b"#" * len(name), name)
    assert set(read(text_file(tmp_path, unflagged, "a.zip")).documents.labels) == {"santé", "b"}


def test_names_in_latin_1_stay_apart(tmp_path):
    packed = tar_bytes(
        [("é/1", b"x"), ("è/1", b"y")], encoding="latin-1", format=tarfile.GNU_FORMAT
    )
    assert set(read(text_file(tmp_path, packed, "a.tar")).documents.labels) == {"é", "è"}


def test_deflate64(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "label,text\na,x\n")
        archive.filelist[0].compress_type = 9
    with pytest.raises(InputError, match=r"Deflate64.*Unpack it first"):
        read(tmp_path / "a.zip")
