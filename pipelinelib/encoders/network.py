"""Running an encoder on the CPU."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.encoders.layout import TOKENISER, Layout
from pipelinelib.encoders.libraries import from_the_extra
from pipelinelib.errors import InputError

with from_the_extra():
    import onnxruntime
    from tokenizers import Tokenizer

CHARACTERS_PER_TOKEN = 50  # at the very most, so that no more of a long text is tokenised
FINISHED = "sentence_embedding"
ONLY_FATAL = 4  # onnxruntime's level of logging; its errors are raised too
POOL: dict[str, Callable[[NDArray], NDArray]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "lasttoken": lambda tokens: tokens[-1],
    "weightedmean": lambda tokens: np.average(tokens, 0, np.arange(1, len(tokens) + 1)),
}
INPUTS: dict[str, Callable[[list[int]], Any]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": lambda ids: [1] * len(ids),
    "token_type_ids": lambda ids: [0] * len(ids),
    "position_ids": lambda ids: range(len(ids)),
}


class Network:
    """It takes one text at a time, on one thread, and many threads can share it.

    With 8-bit weights, a text's vector would otherwise depend on the rest of its batch.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = ONLY_FATAL
        file = layout.folder / TOKENISER
        try:
            self._tokeniser = Tokenizer.from_file(str(file))
            self._tokeniser.no_padding()
            self._tokeniser.enable_truncation(layout.length)
            file = layout.folder / layout.network[0]
            self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has a narrower base for its errors
            raise InputError(f"{file} is damaged, or is not an encoder's ({error}).") from None
        self._file = file
        self._inputs = {
            given.name: np.int32 if "int32" in given.type else np.int64
            for given in self._session.get_inputs()
        }
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = FINISHED if FINISHED in outputs else outputs[0]
        if unknown := self._inputs.keys() - INPUTS.keys():
            raise InputError(f"{file} is no encoder of text: it asks for {min(unknown)}.")
        if self._output == "logits":
            raise InputError(f"{file} gives logits. Export it for feature extraction.")
        if layout.has_more_layers and self._output != FINISHED:
            raise InputError(f"{file} lacks the layers that modules.json lists after the pooling.")
        added = self._tokeniser.get_added_tokens_decoder()
        self._special = {number for number, token in added.items() if token.special}
        self.dimensions = len(self._pooled(self._tokeniser.encode("a").ids))

    def vector(self, text: str) -> NDArray:
        """Of length 1; or all 0 for a text with no token that the encoder knows.

        Only the start of a long text is read. The other voters have all its words.
        """
        layout = self.layout
        text = text.strip()[: layout.length * CHARACTERS_PER_TOKEN]
        ids = self._tokeniser.encode(
            layout.prefix + (text.lower() if layout.lower_case else text)
        ).ids
        if not text or self._special.issuperset(ids):
            return np.zeros(self.dimensions, np.float32)
        vector = self._pooled(ids)
        return vector / (np.sqrt(np.square(vector).sum()) or 1)

    def _pooled(self, ids: list[int]) -> NDArray:
        inputs = {name: np.array([INPUTS[name](ids)], kind) for name, kind in self._inputs.items()}
        try:
            found = self._session.run([self._output], inputs)[0][0].astype(np.float32)
        except Exception as error:
            raise InputError(f"{self._file} failed on {len(ids)} tokens ({error}).") from None
        if not np.isfinite(found).all():
            raise InputError(f"{self._file} gave a vector that is not all numbers.")
        return found if found.ndim == 1 else POOL[self.layout.pooling](found)
