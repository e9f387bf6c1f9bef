import json


def copy_of(encoder, folder, **settings):
    """A folder with the encoder's files, and JSON `settings`. `pooling__` is 1_Pooling/."""
    layout = encoder.layout()
    for name in layout.files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to((layout.folder / name).resolve())
    for name, content in settings.items():
        file = folder / f"{name.replace('pooling__', '1_Pooling/')}.json"
        file.parent.mkdir(exist_ok=True)
        file.unlink(missing_ok=True)
        file.write_text(json.dumps(content))
    return str(folder)
