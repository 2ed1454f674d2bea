"""An ONNX graph for a DeBERTa-v3 classifier, built from its safetensors file so that nobody has to install torch.

The graph takes one sequence of word embeddings, already looked up: the embedding table is half of the model, and
can stay on disk. An adapter's low-rank differences are added to the weights here, so they cost nothing afterwards.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

VERSION = 1
Floats = NDArray[np.float32]
ADAPTED = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_BUCKETS, _LONGEST, _BLOCK = 256, 512, 128


@lru_cache(maxsize=16)
def relative_positions(length: int) -> NDArray[np.int64]:
    """For each pair of tokens, the row of the position table: exact when near, logarithmic when far."""
    distance = np.subtract.outer(np.arange(length), np.arange(length))
    near = _BUCKETS // 2
    far = np.ceil(np.log(np.maximum(np.abs(distance), near) / near) / np.log((_LONGEST - 1) / near) * (near - 1)) + near
    bucket = np.where(np.abs(distance) <= near, distance, np.sign(distance) * far)
    rows: NDArray[np.int64] = np.clip(bucket + _BUCKETS, 0, 2 * _BUCKETS - 1).astype(np.int64)
    return rows


class _Graph:
    def __init__(self, folder: Path, adapter: Mapping[str, NDArray[Any]]) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.stored = safe_open(folder / "model.safetensors", "numpy")
        self.adapter = adapter
        self.heads, self.width = self.config["num_attention_heads"], self.config["hidden_size"]
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def tensor(self, name: str) -> Floats:
        return np.asarray(self.stored.get_tensor(name), np.float32)  # type: ignore[no-untyped-call]

    def apply(self, operator: str, *inputs: str | list[int] | NDArray[Any], **attributes: Any) -> str:
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if not isinstance(value, str):
                array = np.array(value, np.int64) if isinstance(value, list) else np.ascontiguousarray(value)
                self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(operator, names, [f"value{len(self.nodes)}"], **attributes))
        return f"value{len(self.nodes) - 1}"

    def linear(self, x: str, name: str, scale: float = 1.0, exact: bool = False) -> str:
        weight = self.tensor(f"{name}.weight")
        if f"{name}.up" in self.adapter:
            weight = weight + self.adapter[f"{name}.up"].astype(np.float32) @ self.adapter[f"{name}.down"].astype(
                np.float32
            )
        weight, bias = weight * np.float32(scale), self.tensor(f"{name}.bias") * np.float32(scale)
        if exact:
            return self.apply("Add", self.apply("MatMul", x, weight.T), bias)
        # One scale for each block of inputs. With one for a whole row, a few outliers cost much of the accuracy.
        outputs, inputs = weight.shape
        blocks = weight.reshape(outputs, -1, _BLOCK)
        scales = (np.abs(blocks).max(axis=-1) / 127 + 1e-12).astype(np.float32)
        packed = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        return self.apply("Add", self.apply("MatMulNBits", x, packed, scales, domain="com.microsoft", **shape), bias)

    def norm(self, x: str, name: str) -> str:
        gain, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.apply("LayerNormalization", x, gain, bias, epsilon=self.config["layer_norm_eps"])

    def gelu(self, x: str) -> str:
        return self.apply("Gelu", x, domain="com.microsoft")

    def flipped(self, x: str) -> str:
        return self.apply("Transpose", x, perm=[0, 2, 1])

    def attention(self, x: str, rows: str, layer: str, positions: Floats, picks: str) -> str:
        size = self.width // self.heads
        scale = (3 * size) ** -0.5

        def in_heads(source: str, name: str, factor: float = 1.0) -> str:
            split = self.apply("Reshape", self.linear(source, f"{layer}.{name}", factor), [-1, self.heads, size])
            return self.apply("Transpose", split, perm=[1, 0, 2])

        def by_position(content: str, name: str, factor: float, index: str) -> str:
            table = positions @ self.tensor(f"{layer}.{name}.weight").T + self.tensor(f"{layer}.{name}.bias")
            table = (table * np.float32(factor)).reshape(-1, self.heads, size).transpose(1, 2, 0)
            used = self.apply("Slice", table, "first_position", "after_position", [2])
            return self.apply("GatherElements", self.apply("MatMul", content, used), index, axis=2)

        query, key, value = in_heads(rows, ADAPTED[0], scale), in_heads(x, ADAPTED[1]), in_heads(x, ADAPTED[2])
        scores = self.apply(
            "Sum",
            self.apply("MatMul", query, self.flipped(key)),
            by_position(query, ADAPTED[1], 1.0, picks),
            self.flipped(by_position(key, ADAPTED[0], scale, self.flipped(picks))),
        )
        context = self.apply("MatMul", self.apply("Softmax", scores), value)
        return self.apply("Reshape", self.apply("Transpose", context, perm=[1, 0, 2]), [-1, self.width])

    def logits(self) -> str:
        positions = self.tensor("deberta.encoder.rel_embeddings.weight")
        positions = positions - positions.mean(axis=-1, keepdims=True)
        positions /= np.sqrt(positions.var(axis=-1, keepdims=True) + self.config["layer_norm_eps"])
        positions = positions * self.tensor("deberta.encoder.LayerNorm.weight") + self.tensor(
            "deberta.encoder.LayerNorm.bias"
        )
        x, picks = (
            self.norm("embeddings", "deberta.embeddings.LayerNorm"),
            self.apply("Expand", "positions", [self.heads, 1, 1]),
        )
        depth = self.config["num_hidden_layers"]
        for number in range(depth):
            layer, rows = f"deberta.encoder.layer.{number}", x
            if number == depth - 1:
                # The classifier reads the first token alone.
                rows, picks = self.apply("Slice", x, [0], [1], [0]), self.apply("Slice", picks, [0], [1], [1])
            attended = self.linear(self.attention(x, rows, layer, positions, picks), f"{layer}.{ADAPTED[3]}")
            x = self.norm(self.apply("Add", attended, rows), f"{layer}.attention.output.LayerNorm")
            fed = self.linear(self.gelu(self.linear(x, f"{layer}.{ADAPTED[4]}")), f"{layer}.{ADAPTED[5]}")
            x = self.norm(self.apply("Add", fed, x), f"{layer}.output.LayerNorm")
        logits = self.linear(self.gelu(self.linear(x, "pooler.dense", exact=True)), "classifier", exact=True)
        labels = {label.lower(): int(number) for number, label in self.config["id2label"].items()}
        return self.apply(
            "Gather", logits, [labels[label] for label in ("entailment", "neutral", "contradiction")], axis=1
        )


def build_graph(folder: Path, adapter: Mapping[str, NDArray[Any]], target: Path) -> None:
    """Write the graph to `target`, and the embedding table beside it."""
    import onnx
    from onnx import TensorProto, helper

    graph = _Graph(folder, adapter)
    output = helper.make_tensor_value_info(graph.logits(), TensorProto.FLOAT, [1, 3])
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["tokens", graph.width]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["tokens", "tokens"]),
        helper.make_tensor_value_info("first_position", TensorProto.INT64, [1]),
        helper.make_tensor_value_info("after_position", TensorProto.INT64, [1]),
    ]
    body = helper.make_graph(graph.nodes, "entailment", inputs, [output], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(body, ir_version=9, opset_imports=operators), target)
    words = graph.stored.get_tensor("deberta.embeddings.word_embeddings.weight")  # type: ignore[no-untyped-call]
    np.save(target.with_name("embeddings.npy"), words)
