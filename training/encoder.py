"""DeBERTa-v3 in torch, with low-rank adapters on its upper layers.

The projections of the relative positions are computed once and left alone. That halves the time of a step on a CPU,
and it is what the runtime graph does too.
"""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file
from torch import Tensor, nn
from torch.nn import functional

from writegate_tools.review.local.graph import ADAPTED, relative_positions

# Where the processor has to emulate bfloat16, it is several times slower than float32.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Adapted(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str, rank: int) -> None:
        super().__init__()
        self.name = name
        self.weight, self.bias = weights[f"{name}.weight"].to(PRECISION), weights[f"{name}.bias"].to(PRECISION)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5) if rank else None
        self.up = nn.Parameter(torch.zeros(outputs, rank)) if rank else None

    def forward(self, x: Tensor) -> Tensor:
        flat = x.reshape(-1, x.shape[-1])
        y = functional.linear(flat, self.weight, self.bias)
        if self.down is not None and self.up is not None:
            y = y.addmm_(flat @ self.down.to(PRECISION).T, self.up.to(PRECISION).T)
        return y.view(*x.shape[:-1], -1)


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], number: int, heads: int, positions: Tensor, rank: int) -> None:
        super().__init__()
        prefix = f"deberta.encoder.layer.{number}"
        self.heads = heads
        self.linears = nn.ModuleList(Adapted(weights, f"{prefix}.{name}", rank) for name in ADAPTED)
        self.norms = [
            [weights[f"{prefix}.{name}.LayerNorm.{part}"].to(PRECISION) for part in ("weight", "bias")]
            for name in ("attention.output", "output")
        ]
        self.position_queries, self.position_keys = (
            functional.linear(positions, weights[f"{prefix}.{name}.weight"], weights[f"{prefix}.{name}.bias"])
            .view(len(positions), heads, -1)
            .permute(1, 2, 0)
            .to(PRECISION)
            for name in ADAPTED[:2]
        )

    def forward(self, x: Tensor, relative: Tensor, padding: Tensor, first_only: bool) -> Tensor:
        query, key, value, attended, widen, narrow = self.linears
        batch, _, width = x.shape
        rows = x[:, :1] if first_only else x
        q, k, v = (
            linear(source).view(batch, -1, self.heads, width // self.heads).permute(2, 0, 1, 3).contiguous()
            for linear, source in ((query, rows), (key, x), (value, x))
        )
        low, high = int(relative.min()), int(relative.max()) + 1
        index = (relative - low)[: rows.shape[1]]

        def by_position(content: Tensor, table: Tensor, picks: Tensor) -> Tensor:
            scores = (content.flatten(1, 2) @ table[:, :, low:high]).view(*content.shape[:3], -1)
            return scores.gather(-1, picks.expand(self.heads, batch, -1, -1))

        scores = q @ k.transpose(-1, -2) + by_position(q, self.position_keys, index)
        scores = scores + by_position(k, self.position_queries, index.T).transpose(-1, -2)
        attention = torch.add(padding, scores, alpha=(3 * width / self.heads) ** -0.5).softmax(-1)
        context = (attention @ v).permute(1, 2, 0, 3).reshape(batch, -1, width)
        x = functional.layer_norm(attended(context) + rows, (width,), *self.norms[0], 1e-7)
        return functional.layer_norm(narrow(functional.gelu(widen(x))) + x, (width,), *self.norms[1], 1e-7)


class Encoder(nn.Module):
    def __init__(self, folder: Path, adapted_layers: int, rank: int) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        stored = load_file(folder / "model.safetensors")
        weights = {name: torch.from_numpy(array.astype(np.float32)) for name, array in stored.items()}

        def norm(x: Tensor, name: str) -> Tensor:
            return functional.layer_norm(x, x.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"], 1e-7)

        self.embeddings = norm(weights["deberta.embeddings.word_embeddings.weight"], "deberta.embeddings.LayerNorm")
        positions = norm(weights["deberta.encoder.rel_embeddings.weight"], "deberta.encoder.LayerNorm")
        depth, heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.layers = nn.ModuleList(
            Layer(weights, number, heads, positions, rank if number >= depth - adapted_layers else 0)
            for number in range(depth)
        )
        self.pooler = Adapted(weights, "pooler.dense", rank)
        self.classifier = Adapted(weights, "classifier", min(rank, 3))
        labels = {label.lower(): int(number) for number, label in config["id2label"].items()}
        self.order = [labels[label] for label in ("entailment", "neutral", "contradiction")]

    def forward(self, pairs: list[list[int]]) -> Tensor:
        """Logits for entailment, neutral and contradiction."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(pair) for pair in pairs], batch_first=True)
        padding = torch.where(ids == 0, -1e4, 0.0).to(PRECISION)[None, :, None, :]
        relative = torch.from_numpy(relative_positions(ids.shape[1]))
        x = self.embeddings[ids].to(PRECISION)
        for layer in self.layers:
            x = layer(x, relative, padding, layer is self.layers[-1])
        logits: Tensor = self.classifier(functional.gelu(self.pooler(x[:, 0])))
        return logits.float()[:, self.order]

    def load_adapter(self, file: Path) -> None:
        stored = load_file(file)
        for module in (module for module in self.modules() if isinstance(module, Adapted)):
            for part, tensor in module.named_parameters():
                tensor.data = torch.from_numpy(stored[f"{module.name}.{part}"].astype(np.float32))

    def adapter(self) -> dict[str, np.ndarray]:
        return {
            f"{module.name}.{part}": tensor.detach().numpy().astype(np.float16)
            for module in self.modules()
            if isinstance(module, Adapted)
            for part, tensor in module.named_parameters()
        }
