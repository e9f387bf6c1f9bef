"""Encoders from the Hugging Face hub, by way of its own cache."""

import sys
from contextlib import suppress
from pathlib import Path

from pipelinelib.encoders.layout import SETTINGS, TOKENISER, Layout, network_files
from pipelinelib.encoders.libraries import from_the_extra
from pipelinelib.errors import InputError

with from_the_extra():
    import huggingface_hub as hub

SECONDS_TO_ANSWER = 20
NOT_THERE = (401, 403, 404)


def from_hub(name: str, digest: str | None) -> Layout:
    """`name` is as from `encoder_name`. A cached copy with that `digest` needs no network.

    The result's folder is named after its commit.
    """
    repository, _, revision = name.partition("@")
    known = cached(repository, revision)
    if known and digest and known.digest() == digest:
        return known
    try:
        found = hub.model_info(repository, revision=revision or None, timeout=SECONDS_TO_ANSWER)
        names = [file.rfilename for file in found.siblings or ()]
        # The network comes last, so that a download that was cut short is not taken for whole.
        wanted = [file for file in (*SETTINGS, TOKENISER) if file in names]
        wanted += reversed(network_files(names, name))
        if not (known and known.folder.name == found.sha):
            print(f"Downloading the encoder {repository}.", file=sys.stderr)
        files = [hub.hf_hub_download(repository, file, revision=found.sha) for file in wanted]
    except InputError:
        raise
    except Exception as error:  # its HTTP library's errors have no other base in common
        if known and not digest:
            return known
        raise InputError(failure(name, error)) from None
    return Layout.of(Path(files[-1]).parents[wanted[-1].count("/")], name)


def cached(repository: str, revision: str) -> Layout | None:
    with suppress(ValueError):  # a name that is not valid, or files that are missing
        file = hub.try_to_load_from_cache(repository, TOKENISER, revision=revision or None)
        if isinstance(file, str):
            return Layout.of(Path(file).parent, repository)
    return None


def failure(name: str, error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in NOT_THERE:
        return (
            f"The encoder {name} is no folder, and the Hugging Face hub answers {status} for it. "
            "Check its name and revision. For a private one, set HF_TOKEN."
        )
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return (
        f"Cannot download the encoder {name} ({cause}). Try again with a network, or copy its "
        "files from another machine and name their folder with `encoder`."
    )
