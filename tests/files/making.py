"""Small files to read."""

import io
import tarfile


def make_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def text_file(folder, text, name="a.csv"):
    return make_files(folder, {name: text}) / name


def tar_bytes(files, **options):
    """`files` is a list of names with their bytes, in which a name may come twice."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", **options) as archive:
        for name, data in files:
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()
