"""Train the adapter. Stop it at any time: the same command goes on from the last checkpoint.

python -m training.train --work DIR [--public DIR]
"""

import argparse
import random
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.numpy import save_file
from sklearn.metrics import roc_auc_score
from tokenizers import Tokenizer

from training.encoder import Encoder
from training.examples import ENTAILED, NOT_ENTAILED, Example, cached, training_examples, validation_examples
from writegate_tools.review.local.weights import BASE_MODEL, BASE_REVISION, FILES

Encoded = tuple[list[int], int]
_BATCH, _STEP = 4, 16
_LONGEST = 300
_CHECKPOINT_STEPS = 25


def encoded(examples: Sequence[Example], folder: Path) -> list[Encoded]:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    pairs = [(tokenizer.encode(example.premise, example.hypothesis).ids, example.label) for example in examples]
    return [pair for pair in pairs if len(pair[0]) <= _LONGEST]


def steps_of(pairs: list[Encoded], epochs: float, rng: random.Random) -> list[list[list[Encoded]]]:
    """Small batches of one length waste nothing on padding; several of different lengths make one step."""
    batches = []
    while len(batches) * _BATCH < epochs * len(pairs):
        ordered = sorted(pairs, key=lambda pair: len(pair[0]) + 6 * rng.random())
        epoch = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
        batches += rng.sample(epoch, len(epoch))
    size = _STEP // _BATCH
    return [batches[start : start + size] for start in range(0, int(epochs * len(pairs) / _BATCH), size)]


def loss_of(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Supported or not is what matters. Telling a contradiction from a gap counts for less."""
    logs = logits.log_softmax(-1)
    refused = logs[:, 1:].logsumexp(-1)
    binary = torch.where(labels == ENTAILED, 0.98 * logs[:, 0] + 0.02 * refused, 0.98 * refused + 0.02 * logs[:, 0])
    which = logs.gather(1, labels.clamp(max=2)[:, None])[:, 0] - refused
    return -(binary + 0.3 * which * ((labels != ENTAILED) & (labels != NOT_ENTAILED))).sum()


@torch.no_grad()
def measure(model: Encoder, pairs: list[Encoded]) -> float:
    ordered = sorted(pairs, key=lambda pair: len(pair[0]))
    batches = (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))
    scores = torch.cat([model([ids for ids, _ in batch]).softmax(-1)[:, 0] for batch in batches])
    return float(roc_auc_score([label == ENTAILED for _, label in ordered], scores))


def train(model: Encoder, steps: list[list[list[Encoded]]], rate: float, checkpoint: Path) -> None:
    # The up matrices start at zero, and learn best at a higher rate than the down matrices.
    groups = [[p for name, p in model.named_parameters() if name.endswith(part)] for part in ("down", "up")]
    optimizer = torch.optim.AdamW(
        [{"params": groups[0], "lr": rate / 2}, {"params": groups[1], "lr": rate}], fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / 20, 1, 1.6 * (1 - n / len(steps))))
    parts = (model, optimizer, schedule)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    started, total = time.monotonic(), 0.0
    for number in range(schedule.last_epoch, len(steps)):
        for batch in steps[number]:
            loss = loss_of(model([ids for ids, _ in batch]), torch.tensor([label for _, label in batch])) / _STEP
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if (number + 1) % _CHECKPOINT_STEPS == 0 or number + 1 == len(steps):
            torch.save([part.state_dict() for part in parts], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            mean, seconds = total / _CHECKPOINT_STEPS, time.monotonic() - started
            print(f"step {number + 1}/{len(steps)}, loss {mean:.3f}, {seconds:.0f} s")
            total = 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="for examples, checkpoints and the adapter")
    parser.add_argument("--public", type=Path, help="a folder with ragtruth.jsonl, to keep the model's skill on prose")
    parser.add_argument("--name", default="adapter")
    parser.add_argument("--base", default=BASE_MODEL, help="any DeBERTa-v3 entailment model, for comparison")
    parser.add_argument("--layers", type=int, default=12, help="how many of the top layers to adapt")
    parser.add_argument("--rank", type=int, default=16)
    parser.add_argument("--rate", type=float, default=6e-4)
    parser.add_argument("--epochs", type=float, default=1.3)
    parser.add_argument("--after", type=Path, help="the first round's adapter, to train a second round on whole drafts")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    options.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(options.seed)
    revision = BASE_REVISION if options.base == BASE_MODEL else None
    folder = Path(snapshot_download(options.base, revision=revision, allow_patterns=list(FILES)))
    make = partial(training_examples, options.public, options.seed, bool(options.after))
    pairs = encoded(cached(options.work / ("second.json" if options.after else "train.json"), make), folder)
    held_out = encoded(cached(options.work / "validate.json", lambda: validation_examples(options.seed)), folder)
    model = Encoder(folder, options.layers, options.rank)
    if options.after:
        model.load_adapter(options.after)
    print(f"{len(pairs)} examples")
    if steps := steps_of(pairs, options.epochs, random.Random(options.seed)):
        train(model, steps, options.rate, options.work / f"{options.name}.checkpoint")
        save_file(model.adapter(), options.work / f"{options.name}.safetensors")
    print(f"AUC {measure(model, held_out):.3f} on {len(held_out)} held-out claims")


if __name__ == "__main__":
    main()
