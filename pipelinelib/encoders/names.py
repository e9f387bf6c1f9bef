"""What the setting `encoder` can name."""

import re
from pathlib import Path

from pipelinelib.errors import InputError

# all-MiniLM-L6-v2, for English. This copy has it in ONNX, with 8-bit weights.
DEFAULT = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_DIGEST = "09766d77807bab0056effb7b8fa49dcb83e7c4350aa34ed9db3b2610a46cd40f"
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?")


def encoder_name(setting: object) -> str | None:
    """A folder's path, or a hub's `owner/model` with any `@revision`; None for no encoder."""
    if setting is None or setting is False:
        return None
    if setting is True or setting == DEFAULT.partition("@")[0]:
        return DEFAULT
    name = str(setting)
    if name and is_folder(name):
        return str(Path(name).expanduser())
    if not HUB_NAME.fullmatch(name):
        raise InputError(
            f"The encoder {name!r} is neither a folder nor a name on the Hugging Face hub, "
            f"such as {DEFAULT.partition('@')[0]}."
        )
    return name


def is_folder(name: str) -> bool:
    return Path(name).expanduser().is_dir()
