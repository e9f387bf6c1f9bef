"""A trained model with all that it needs to read new documents, and its file."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pipelinelib.corpus.documents import Documents
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.errors import InputError
from pipelinelib.estimators.blocks import Graph
from pipelinelib.estimators.credence import CredenceClassifier
from pipelinelib.estimators.expectation import held_out_sentences, newest_test
from pipelinelib.estimators.voters import Voter
from pipelinelib.files.archives import DAMAGE, check_zip
from pipelinelib.randomness import stream_seed

FORMAT, VERSION = "credence-model", 1


@dataclass(frozen=True)
class Model:
    classifier: CredenceClassifier
    vocabulary: list[str]
    intake: dict[str, Any]  # how the training documents were read
    class_sizes: dict[str, int]
    expectation: list[str]

    @classmethod
    def train(cls, documents: Documents, intake: dict[str, Any], seed: int) -> "Model":
        """The year is used only if it does better on the newest documents than leaving it out."""

        def fit(training: Documents, dated: bool) -> CredenceClassifier:
            classifier = CredenceClassifier(random_state=stream_seed(seed, "model") % 2**32)
            links = training.rows if dated else training.rows[GRAPH_COLUMNS]
            return classifier.fit(training.X, training.labels, links=links)

        documents = documents.for_training()
        dated, about_newest = newest_test(documents, fit)
        classifier = fit(documents, dated)
        expectation = held_out_sentences(documents, classifier) + about_newest
        sizes = documents.rows["label"].value_counts().sort_index().to_dict()
        return cls(classifier, list(documents.vocabulary), intake, sizes, expectation)

    def credible_terms(self, number: int) -> dict[str, list[str]]:
        weights = self.classifier.term_weights()
        return {
            label: [
                self.vocabulary[t]
                for t in np.argsort(-column, kind="stable")[:number]
                if column[t] > 0
            ]
            for label, column in zip(self.classifier.classes_, weights.T, strict=True)
        }

    def save(self, path: Path) -> None:
        """A zip of JSON and plain arrays, so that loading runs no code."""
        fitted = self.classifier
        description = {
            "format": FORMAT,
            "version": VERSION,
            "class_sizes": self.class_sizes,
            "expectation": self.expectation,
            "intake": self.intake,
            "blend": dict(zip(fitted.voters_, fitted.blend_.tolist(), strict=True)),
            "bias": fitted.bias_.tolist(),
            "calibration": fitted.calibration_,
            "vocabulary": self.vocabulary,
            "years": fitted.graph_.years,
            "citers": fitted.graph_.citers,
            "link_tokens": {kind: list(tokens) for kind, tokens in fitted.graph_.tokens.items()},
        }
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(
                zipfile.ZipInfo("model.json"), json.dumps(description), zipfile.ZIP_DEFLATED
            )
            for name, voter in fitted.voters_.items():
                for part, values in voter._asdict().items():
                    with archive.open(f"{name}/{part}.npy", "w", force_zip64=True) as file:
                        np.save(file, values, allow_pickle=False)

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            with zipfile.ZipFile(path) as archive:
                check_zip(archive, str(path))
                saved = json.loads(archive.read("model.json"))
                if (saved["format"], saved["version"]) != (FORMAT, VERSION):
                    raise InputError(
                        f"{path} has format version {saved['version']}, and this Credence reads "
                        f"version {VERSION}. Upgrade Credence."
                    )
                classifier = restored(saved, archive)
                return cls(
                    classifier,
                    *(saved[k] for k in ("vocabulary", "intake", "class_sizes", "expectation")),
                )
        except InputError:
            raise
        except (*DAMAGE, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a Credence model, or is damaged ({error}).") from None


def restored(saved: dict[str, Any], archive: zipfile.ZipFile) -> CredenceClassifier:
    fitted = CredenceClassifier()
    fitted.classes_ = np.array(list(saved["class_sizes"]), object)
    fitted.n_features_in_ = len(saved["vocabulary"])
    fitted.blend_, fitted.bias_ = np.array(list(saved["blend"].values())), np.array(saved["bias"])
    fitted.calibration_ = tuple(saved["calibration"])
    columns = {
        kind: {t: i for i, t in enumerate(tokens)} for kind, tokens in saved["link_tokens"].items()
    }
    fitted.graph_ = Graph(saved["citers"], columns, saved["years"])
    fitted.voters_ = {
        name: Voter(
            *(
                np.load(archive.open(f"{name}/{part}.npy"), allow_pickle=False)
                for part in Voter._fields
            )
        )
        for name in saved["blend"]
    }
    return fitted
