"""What an encoder's own files say about how to run it."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pipelinelib.errors import InputError

TOKENISER = "tokenizer.json"
SETTINGS = (
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "1_Pooling/config.json",
)
# In order of preference. 8-bit weights run several times as fast.
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
POOLINGS = ("mean", "cls", "max", "lasttoken", "weightedmean")
USUAL_LENGTH = 512
NO_LIMIT = 1_000_000  # transformers writes a far larger number where there is none


def network_files(names: Collection[str], place: str) -> list[str]:
    """The ONNX file among `names`, then any that hold its weights."""
    every = sorted(name for name in names if name.endswith(".onnx"))
    chosen = [name for name in NETWORKS if name in every][:1] or every
    if len(chosen) != 1:
        found = f"several, and none of them is model.onnx: {', '.join(every)}" if every else "none"
        raise InputError(
            f"The encoder {place} needs one ONNX file, and has {found}. "
            "`optimum-cli export onnx --model NAME FOLDER` makes a folder that will do."
        )
    return chosen + sorted(
        name for name in names if name[:-5] == chosen[0] and name.endswith("data")
    )


@dataclass(frozen=True)
class Layout:
    folder: Path
    network: tuple[str, ...]  # as from `network_files`
    pooling: str
    length: int  # the most tokens in one run
    prefix: str  # put before every text
    lower_case: bool
    has_more_layers: bool  # after the pooling, so the network must give the finished vector

    @classmethod
    def of(cls, folder: Path, place: str) -> Self:
        """`place` names the encoder in messages."""
        files = [*folder.glob("*"), *folder.glob("onnx/*")]
        network = network_files([file.relative_to(folder).as_posix() for file in files], place)
        if not (folder / TOKENISER).is_file():
            raise InputError(f"The encoder {place} has no {TOKENISER}.")
        stated = {name: settings_in(folder / name) for name in (*SETTINGS, TOKENISER)}
        try:
            own = stated["sentence_bert_config.json"]
            prompts = stated["config_sentence_transformers.json"]
            layers = {module["type"].rpartition(".")[2] for module in stated["modules.json"]}
            if "Pooling" in layers and not stated["1_Pooling/config.json"]:
                raise InputError(
                    f"The encoder {place} lacks 1_Pooling/config.json, which it names."
                )
            return cls(
                folder,
                tuple(network),
                pooling=pooling_of(stated["1_Pooling/config.json"], place),
                length=length_of(stated),
                prefix=prompts.get("prompts", {}).get(prompts.get("default_prompt_name"), ""),
                lower_case=bool(own.get("do_lower_case")),
                has_more_layers=bool(layers - {"Transformer", "Pooling", "Normalize"}),
            )
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(
                f"The encoder {place} has settings of an unknown form ({error})."
            ) from None

    def files(self) -> list[str]:
        """All that it takes to run the encoder."""
        return [
            *(name for name in SETTINGS if (self.folder / name).exists()),
            TOKENISER,
            *self.network,
        ]

    def digest(self) -> str:
        """Equal for encoders that give the same vectors, wherever their files lie."""
        facts: list[Any] = [self.pooling, self.length, self.prefix, self.lower_case]
        for name in (TOKENISER, *self.network):
            with (self.folder / name).open("rb") as file:
                facts.append(hashlib.file_digest(file, "sha256").hexdigest())
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def settings_in(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError as error:
        raise InputError(f"{file} is not JSON ({error}).") from None


def pooling_of(stated: dict[str, Any], place: str) -> str:
    """sentence-transformers has a flag for each kind, or in newer files their names."""
    flagged = [
        key.removeprefix("pooling_mode_").removesuffix("_tokens").removesuffix("_token")
        for key, is_on in stated.items()
        if key.startswith("pooling_mode_") and is_on
    ]
    named = stated.get("pooling_mode") or flagged or "mean"
    pooling = named if isinstance(named, str) else " and ".join(named)
    if pooling.startswith("mean_sqrt_len") and " " not in pooling:  # only the length differs
        return "mean"
    if pooling not in POOLINGS:
        raise InputError(f"The encoder {place} pools by {pooling}, which Credence cannot.")
    return pooling


def length_of(stated: dict[str, Any]) -> int:
    """The length that it is meant for, if that is stated, and else the most that it can take."""
    meant = stated["sentence_bert_config.json"].get("max_seq_length")
    meant = meant or (stated[TOKENISER].get("truncation") or {}).get("max_length")
    limits = (
        stated["tokenizer_config.json"].get("model_max_length"),
        stated["config.json"].get("max_position_embeddings"),
    )
    return int(meant or min((n for n in limits if n and n < NO_LIMIT), default=USUAL_LENGTH))
