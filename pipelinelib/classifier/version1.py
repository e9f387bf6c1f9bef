"""The migration of model format 1, which Credence 0.1 wrote."""

import zipfile
from typing import Any

import numpy as np

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.decision import SingleLabel
from pipelinelib.classifier.features import KNOWN, NEW, UNLINKED
from pipelinelib.classifier.graph import Links, Years
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.voters import VOTERS


def migrated(saved: dict[str, Any], archive: zipfile.ZipFile) -> dict[str, Any]:
    """A description that `model_file.restored` reads, of a model that answers as this one did."""
    intake = saved["intake"]
    featuriser = {
        "kind": "featuriser",
        "terms": Terms(intake["reading"]["language"], intake["stop_words"], saved["vocabulary"]),
        "links": Links(saved["citers"], saved["link_tokens"]) if saved["link_tokens"] else None,
        "years": Years(saved["years"]) if saved["years"] else None,
    }
    voters = [
        {"kind": name}  # which `restored` refuses by name
        if name not in VOTERS
        else {
            "kind": name,
            "squared_scale": np.load(archive.open(f"{name}/scale.npy"), allow_pickle=False) ** 2,
            "weights": {"array": f"{name}/weights.npy"},
            "intercept": {"array": f"{name}/intercept.npy"},
        }
        for name in saved["blend"]
    ]
    # It had one blend for all documents, and no other answer for those without evidence.
    blend = Blend(np.array(list(saved["blend"].values())), np.array(saved["bias"]))
    slope, shift = saved["calibration"]
    decision = SingleLabel(slope, shift, None, np.zeros(len(saved["bias"])))
    situations = (UNLINKED, NEW, KNOWN)
    ensemble = {
        "kind": "ensemble",
        "featuriser": featuriser,
        "voters": voters,
        "blends": {"mapping": dict.fromkeys(situations, blend)},
        "decisions": {"mapping": dict.fromkeys(situations, decision)},
    }
    return {
        "kind": "model",
        "ensemble": ensemble,
        "classes": list(saved["class_sizes"]),
        "class_sizes": list(saved["class_sizes"].values()),
        "reading": {"mapping": intake["reading"]},
        "format": intake["format"],
        "expectation": saved["expectation"],
    }
