"""Small files to read."""

import io
import tarfile
import zipfile
from itertools import groupby
from xml.sax.saxutils import escape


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


def write_ods(path, rows, spans=None):
    """Equal neighbours are written once, as LibreOffice does. `spans` has merged cells' heights."""
    spans = spans or {}
    body = ""
    top = 0
    for row, equal_rows in groupby(rows):
        height = len(list(equal_rows))
        body += f'<table:table-row table:number-rows-repeated="{height}">'
        left = 0
        for cell, equal_cells in groupby(row):
            width = len(list(equal_cells))
            body += f'<table:table-cell table:number-columns-repeated="{width}"'
            if (top, left) in spans:
                body += f' table:number-rows-spanned="{spans[top, left]}"'
            if cell:
                body += f' office:value-type="string"><text:p>{escape(cell)}</text:p'
            body += "></table:table-cell>"
            left += width
        body += "</table:table-row>"
        top += height
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
