"""The entailment model on onnxruntime."""

import os
from pathlib import Path

import numpy as np

from writegate_tools.review.local.graph import relative_positions
from writegate_tools.review.local.weights import base_folder, prepared_folder

WINDOW = 512
Scores = tuple[float, float, float]
"""Logits for entailment, neutral and contradiction."""


class EntailmentModel:
    def __init__(self, folder: Path | None, adapter: Path | None) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        base = base_folder(folder)
        prepared = prepared_folder(base, adapter)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, 4)
        # Spinning threads would keep a laptop's cores busy between drafts.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            prepared / "model.onnx", options, providers=["CPUExecutionProvider"]
        )
        self._embeddings = np.load(prepared / "embeddings.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "[SEP]" in a draft or a source is text, not the boundary between them.
        self._tokenizer.encode_special_tokens = True

    def scores(self, premise: str, hypothesis: str) -> Scores | None:
        """None if the pair does not fit the window: a part is never judged in place of the whole."""
        ids = self._tokenizer.encode(premise, hypothesis).ids
        if len(ids) > WINDOW:
            return None
        positions = relative_positions(len(ids))
        first, after = positions.min(), positions.max() + 1
        inputs = {
            "embeddings": self._embeddings[ids].astype(np.float32),
            "positions": positions - first,
            "first_position": np.array([first]),
            "after_position": np.array([after]),
        }
        entailment, neutral, contradiction = map(float, self._session.run(None, inputs)[0][0])
        return entailment, neutral, contradiction
