"""A model as a zip of JSON and plain arrays, so that loading it runs no code.

Every part is a dataclass with a `kind`. It is saved as its fields, and can be restored only as one
of the classes in `PARTS`. So a new part needs no new version: an older release refuses it by name.
"""

import json
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from pipelinelib.classifier.decision import SingleLabel
from pipelinelib.classifier.ensemble import Ensemble, Panel
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import Featuriser
from pipelinelib.classifier.graph import Links, Years
from pipelinelib.classifier.meaning import Neighbours, Projection, Vectors
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.multi_label import MultiLabel
from pipelinelib.classifier.phrases import Letters, Pairs
from pipelinelib.classifier.scorers import Linear, LogFactor
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.track_record import TrackRecord
from pipelinelib.classifier.version1 import migrated, unknown_part
from pipelinelib.credibility.links import LINK_COLUMNS
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.errors import InputError
from pipelinelib.files.archives import DAMAGE, check_zip

FORMAT = "credence-model"
VERSION = 3
FEATURES = (Featuriser, Terms, Pairs, Letters, Vectors, Encoder, Links, Years)
DECIDING = (
    Model,
    Ensemble,
    Panel,
    Linear,
    LogFactor,
    Projection,
    Neighbours,
    SingleLabel,
    MultiLabel,
    TrackRecord,
)
PARTS: dict[str, Any] = {part.kind: part for part in (*FEATURES, *DECIDING)}
SPARSE_ARRAYS = ("data", "indices", "indptr")


def save_model(model: Model, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        description = {
            "format": FORMAT,
            "version": VERSION,
            "model": stored(model, "model", archive),
        }
        # A ZipInfo has no time of writing, so equal models have equal bytes.
        archive.writestr(
            zipfile.ZipInfo("model.json"), json.dumps(description), zipfile.ZIP_DEFLATED
        )


def stored(value: Any, name: str, archive: zipfile.ZipFile) -> Any:
    """`value` as JSON, in which an object has one of `kind`, `array`, `sparse` and `mapping`."""
    if isinstance(value, np.ndarray):
        with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
            np.save(file, value, allow_pickle=False)
        return {"array": f"{name}.npy"}
    if isinstance(value, sparse.csr_array):
        arrays = [stored(getattr(value, part), f"{name}/{part}", archive) for part in SPARSE_ARRAYS]
        return {"sparse": arrays, "shape": list(map(int, value.shape))}
    if isinstance(value, dict):
        return {"mapping": {k: stored(item, f"{name}/{k}", archive) for k, item in value.items()}}
    if isinstance(value, list | tuple) and value and not isinstance(value[0], str):
        return [stored(item, f"{name}/{number}", archive) for number, item in enumerate(value)]
    if value is None or isinstance(value, str | int | float | list | tuple):
        return value
    if PARTS.get(getattr(value, "kind", "")) is not type(value):
        raise InputError(
            f"A model's file cannot hold a {type(value).__name__}: only Credence's own voters, and "
            "labels that are text or numbers. Use pickle for this model."
        )
    own = {
        f.name: stored(getattr(value, f.name), f"{name}/{f.name}", archive) for f in fields(value)
    }
    return {"kind": value.kind, **own}


def read_model(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            check_zip(archive, str(path))
            saved = json.loads(archive.read("model.json"))
            if saved["version"] == 2:
                raise InputError(f"{path} is in format 2, which no release had. Train it again.")
            if saved["format"] != FORMAT or saved["version"] not in (1, VERSION):
                raise InputError(
                    f"{path} has format version {saved['version']}, and this Credence reads "
                    f"versions up to {VERSION}. Upgrade Credence."
                )
            is_old = saved["version"] == 1
            model = migrated(saved, archive) if is_old else restored(saved["model"], archive)
        check_parts_fit(model)
    except InputError:
        raise
    except (*DAMAGE, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a Credence model, or is damaged ({error}).") from None
    return model


def restored(saved: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(saved, list) and saved and not isinstance(saved[0], str):
        return [restored(item, archive) for item in saved]
    if not isinstance(saved, dict):
        return saved
    if "array" in saved:
        return np.load(archive.open(saved["array"]), allow_pickle=False)
    if "sparse" in saved:
        matrix = sparse.csr_array(tuple(restored(saved["sparse"], archive)), tuple(saved["shape"]))
        matrix.check_format()  # SciPy's products trust the indices
        return matrix
    if "mapping" in saved:
        return {key: restored(item, archive) for key, item in saved["mapping"].items()}
    part: Any = PARTS.get(saved["kind"])
    unknown = (
        saved.keys() - {"kind", *(field.name for field in fields(part))}
        if part
        else [saved["kind"]]
    )
    if unknown:
        raise unknown_part(archive, min(unknown))
    return part(**{key: restored(item, archive) for key, item in saved.items() if key != "kind"})


def check_parts_fit(model: Model) -> None:
    """Classifying one empty document meets every array."""
    empty = Examples(
        texts=[""],
        vectors=np.zeros((1, 0)),
        encoder=model.ensemble.featuriser.encoder,  # so that it is not loaded
        link_columns=frozenset(LINK_COLUMNS),
    )
    if model.ensemble.judge(empty).answers.scores.shape != (1, len(model.classes)):
        raise ValueError("its classes do not match its weights")
