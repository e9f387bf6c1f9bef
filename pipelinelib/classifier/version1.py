"""The migration of model format 1, which Credence 0.1 wrote."""

import zipfile
from dataclasses import replace
from typing import Any

import numpy as np

from pipelinelib.classifier.decision import SingleLabel
from pipelinelib.classifier.ensemble import Ensemble, Panel
from pipelinelib.classifier.features import UNLINKED, Featuriser
from pipelinelib.classifier.graph import Links, Years
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.scorers import Linear, LogFactor, Scorer
from pipelinelib.classifier.terms import Terms
from pipelinelib.errors import InputError

OVERLAPS = {"amsler": "neighbours", "coupling": "references", "cocitation": "cited_by"}
BLOCKS = {
    **dict.fromkeys(("credibility_svm", "entropy_svm", "bayes"), "terms"),
    **OVERLAPS,
    "link_svm": "neighbours_and_authors",
    "time": "year",
}


def migrated(saved: dict[str, Any], archive: zipfile.ZipFile) -> Model:
    """A model that answers as this one did."""
    intake = saved["intake"]
    featuriser = Featuriser(
        replace(Terms.of_intake(intake), vocabulary=saved["vocabulary"]),
        Links(saved["citers"], saved["link_tokens"]) if saved["link_tokens"] else None,
        Years(saved["years"]) if saved["years"] else None,
    )
    # It had one blend for all documents, and no other answer for those without evidence.
    slope, shift = saved["calibration"]
    panel = Panel(
        scorers=[scorer_of(voter, archive) for voter in saved["blend"]],
        shares=list(saved["blend"].values()),
        bias=np.array(saved["bias"], float),
        decision=SingleLabel(slope, shift, None, np.zeros(len(saved["bias"]))),
    )
    return Model(
        ensemble=Ensemble(featuriser, {UNLINKED: panel}),
        classes=list(saved["class_sizes"]),
        class_sizes=list(saved["class_sizes"].values()),
        reading=intake["reading"],
        format=intake["format"],
        expectation=saved["expectation"],
    )


def scorer_of(voter: str, archive: zipfile.ZipFile) -> Scorer:
    if voter not in BLOCKS:
        raise unknown_part(archive, voter)
    scale, weights, intercept = (
        np.load(archive.open(f"{voter}/{part}.npy"), allow_pickle=False)
        for part in ("scale", "weights", "intercept")
    )
    linear = Linear(BLOCKS[voter], scale**2, weights, intercept, np.zeros_like(intercept))
    return LogFactor(linear) if voter in OVERLAPS else linear


def unknown_part(archive: zipfile.ZipFile, name: str) -> InputError:
    return InputError(
        f"{archive.filename} has a voter or other part that this Credence does not know: "
        f"{name!r}. Upgrade Credence."
    )
