import io
import shutil
import tarfile
import zipfile

import pytest
import yaml
from sklearn.datasets import dump_svmlight_file

from pipelinelib.corpus.source import Collection, Reading
from pipelinelib.errors import InputError
from pipelinelib.files import limits
from tests.corpus.reading import DROPPED, contents, read
from tests.files.making import make_files
from tests.studies import ROOT


@pytest.mark.parametrize("packing", [None, "zip", "gztar", "tar"])
def test_a_folder_per_class(tmp_path, packing):
    folder = make_files(
        tmp_path / "odd [name] {x} $HOME",
        {
            "news/a/1.txt": "café".encode("cp1252"),
            "news/b/1.txt": "naïve".encode("utf-16"),
            "news/a/2.txt": b"in both",
            "news/b/2.txt": b"in both",
            "news/b/deeper/3.txt": b"deep",
            "news/a/.DS_Store": b"\0\1",
            "news/README": b"about",
            "news/index.csv": b"x,y",
            "__MACOSX/news/._1.txt": b"\0",
        },
    )
    path = (
        tmp_path / shutil.make_archive(tmp_path / "packed", packing, folder) if packing else folder
    )
    assert contents(path) == [
        ("a/1.txt", "a", {"café": 1}),
        ("b/1.txt", "b", {"naïve": 1}),
        ("b/deeper/3.txt", "b", {"deep": 1}),
    ]
    assert DROPPED in read(path).notes


def test_two_levels_that_could_each_be_the_classes(tmp_path):
    names = ("train/a/1", "train/b/2", "test/a/3", "test/b/4")
    folder = make_files(tmp_path, {name: name.encode() for name in names})
    with pytest.raises(InputError, match="Set `label_level`"):
        read(folder)
    assert list(read(folder, label_level=2).documents.labels) == list("abab")


def test_a_document_that_is_not_text(tmp_path):
    folder = make_files(tmp_path, {"a/licence.txt": b"x", "b/2.txt": b"y", "b/3.pdf": b"%PDF"})
    with pytest.raises(InputError, match=r"b/3\.pdf is not plain text"):
        read(folder)
    assert len(contents(folder, members="*.txt")) == 2


def test_sgml(tmp_path):
    def story(number, topics, text):
        listed = "".join(f"<D>{topic}</D>" for topic in topics)
        body = f"<TOPICS>{listed}</TOPICS><PLACES><D>uk</D></PLACES><TEXT>{text}</TEXT>"
        return f'<REUTERS NEWID="{number}">{body}</REUTERS>\n'

    text = story(1, ["earn"], "<TITLE>Up</TITLE><BODY>&lt;IBM> über&#3;</BODY>") + story(
        2, ["a", "b"], "x"
    )
    text += story(3, [], "y") + story(4, ["ship"], "raw")
    make_files(tmp_path, {"a.sgm": text.encode("latin-1"), "cut.sgml": text.encode()[:-20]})
    assert contents(tmp_path / "a.sgm") == [
        ("1", "earn", {"up": 1, "ibm": 1, "über": 1}),
        ("4", "ship", {"raw": 1}),
    ]
    assert len(contents(tmp_path / "a.sgm", classes="EARN")) == 1
    with pytest.raises(InputError, match="story 4"):
        read(tmp_path / "cut.sgml")


def test_counts_and_svmlight(tmp_path):
    dump_svmlight_file(
        [[2, 0, 0.5], [0, 0, 0], [0, 3, 0]], [1, -1, 1], str(tmp_path / "a.svm"), comment="note"
    )
    make_files(
        tmp_path, {"a.dat": b"1;1980;CLASS=1;0;1;2;.5;0;1\r\n\n2;1980;CLASS=-1\n3;;CLASS=1;1;3;\n"}
    )
    expected = [("1", "1", {"0": 2, "2": 0.5}), ("2", "-1", {}), ("3", "1", {"1": 3})]
    assert contents(tmp_path / "a.svm") == contents(tmp_path / "a.dat") == expected


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.svm", b"1 3:-2"),
        ("a.svm", b"1 3:nan"),
        ("a.dat", b"1;1980;CLASS=1;4"),
        ("a.dat", b"1;1;CLASS=1;4;1e99"),
    ],
)
def test_bad_counts_name_their_line(tmp_path, name, line):
    with pytest.raises(InputError, match=f"{name}, line 2"):
        read(make_files(tmp_path, {name: b"\n" + line}) / name)


def test_an_archive_writes_nothing_anywhere(tmp_path):
    (tmp_path / "inside").mkdir()
    with tarfile.open(tmp_path / "inside/a.tar", "w") as archive:
        for name in ("../a/1", "/b/2"):
            entry = tarfile.TarInfo(name)
            entry.size = 1
            archive.addfile(entry, io.BytesIO(b"x"))
        link = tarfile.TarInfo("b/3")
        link.type, link.linkname = tarfile.SYMTYPE, __file__
        archive.addfile(link)
    assert [name for name, *_ in contents(tmp_path / "inside/a.tar")] == ["a/1", "b/2"]
    assert len(list(tmp_path.rglob("*"))) == 2


def test_limits(tmp_path):
    too_big = limits.MAX_FILE_BYTES + 1
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(too_big)
    entry = tarfile.TarInfo("a/1")
    entry.size = too_big
    (tmp_path / "a.tar").write_bytes(entry.tobuf())
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a/1", "x")
        archive.filelist[0].file_size = too_big
    for name in ("a.csv", "a.tar", "a.zip"):
        with pytest.raises(InputError, match=f"{name}.* over the limit of 4,096 MiB"):
            read(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "labelled", "classes"),
    [
        ("20news", 18_828, 20),
        ("bbc", 2225, 5),
        ("ohsumed", 18_302, 23),
        ("reuters", 7878, 8),
        ("vis", 2751, 4),
    ],
)
def test_the_public_archives(data, name, labelled, classes):
    listed = yaml.safe_load((ROOT / "studies/raw.yaml").read_text())["collections"]
    collection = Collection.checked(next(c for c in listed if c["name"] == name))
    options = collection.model_dump(include=set(Reading.model_fields))
    labels = read(
        data / "collections/raw" / collection.path.removeprefix("data/"), **options
    ).documents.rows.label
    assert (labels.count(), labels.nunique(), labels.isna().sum()) == (
        labelled,
        classes,
        name == "vis",
    )
