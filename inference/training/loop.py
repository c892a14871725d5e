"""The training loop, which resumes from its last checkpoint."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.utils.data import DataLoader

from inference.network import Network
from inference.reader import Inputs
from inference.runtimes.batched import half_precision, to_tensors
from inference.training.batches import Batch, Batches
from inference.training.checkpoints import restore_checkpoint, save_checkpoint
from inference.training.lessons import Lesson
from inference.training.loss import Outputs, feature_loss, label_loss, with_teacher
from inference.weights import Model

CHECKPOINT_SECONDS = 90
WARM_UP_SHARE = 0.06


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch_tokens: int
    encoder_rate: float
    head_rate: float = 1e-3
    gram_rate: float = 5e-4
    seed: int = 0
    token_rate: float | None = None  # for the token embeddings, if not the encoder's


class Step(NamedTuple):
    done: int
    loss: float
    is_saved: bool


def train(
    model: Model,
    lessons: Sequence[Lesson],
    schedule: Schedule,
    checkpoint: Path,
    teacher: Model | None,
    device: torch.device,
) -> Iterator[Step]:
    """Trains for as long as it is iterated. Between steps, the caller may use the network."""
    torch.manual_seed(schedule.seed)
    on_gpu = device.type == "cuda"
    network = model.network.to(device)
    if not on_gpu:
        _streamline_for_cpu(network)
    if teacher:
        teacher.network.to(device).eval()
    optimiser = _optimiser(network, schedule)
    peaks = [group["lr"] for group in optimiser.param_groups]
    first = restore_checkpoint(checkpoint, network, optimiser)

    batches = Batches(
        lessons,
        model.spec,
        model.reader,
        schedule.batch_tokens,
        seed=schedule.seed + first,
        teacher_reader=teacher.reader if teacher else None,
    )
    workers = min(12, (os.cpu_count() or 1) - 1, len(lessons)) if on_gpu else 0
    loader = DataLoader(batches, batch_size=None, num_workers=workers, collate_fn=_unchanged)
    warm_up = max(1.0, WARM_UP_SHARE * schedule.steps)
    saved_at = time.monotonic()
    for step, batch in zip(range(first, schedule.steps), loader, strict=False):
        for group, peak in zip(optimiser.param_groups, peaks, strict=True):
            group["lr"] = peak * min((step + 1) / warm_up, 1 - step / schedule.steps)
        loss = _batch_loss(network.train(), teacher, batch, device)
        # Dividing by a constant, not the batch's size, lets every post count the same.
        torch.autograd.backward(loss * 32 / schedule.batch_tokens)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, error_if_nonfinite=True)
        optimiser.step()
        optimiser.zero_grad()
        if is_due := time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            save_checkpoint(checkpoint, network, optimiser, step + 1)
            saved_at = time.monotonic()
        yield Step(step + 1, loss.item() / len(batch.post), is_due)
    network.eval()


def _batch_loss(
    network: Network, teacher: Model | None, batch: Batch, device: torch.device
) -> torch.Tensor:
    post, words, deferring = (
        torch.from_numpy(array).to(device) for array in (batch.post, batch.words, batch.deferring)
    )
    features, logits, real = _read(network, batch.inputs, device)
    if not (teacher and batch.clean_inputs):
        return label_loss(logits, (post, words), real)
    with torch.no_grad():
        wanted, taught, _ = _read(teacher.network, batch.clean_inputs, device)
    loss = label_loss(logits, with_teacher((post, words), taught, deferring), real)
    return loss + feature_loss(features, wanted, real * deferring[:, None])


def _read(
    network: Network, inputs: Inputs, device: torch.device
) -> tuple[torch.Tensor, Outputs, torch.Tensor]:
    """Each word's features, the logits, and which words are not padding."""
    with half_precision(device):
        features, present = network.understand(*to_tensors(inputs, device))
        return features, network.answer(features, present), present[..., 0] > 0


def _streamline_for_cpu(network: Network) -> None:
    """Fused attention and dropout are both slow on the CPU, where a run is too short to overfit."""
    network.encoder.set_attn_implementation("eager")
    for module in network.encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0


def _optimiser(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    heads = (network.mix, network.word_head, network.post_head)
    tokens = network.encoder.get_input_embeddings().weight
    layers = [each for each in network.encoder.parameters() if each is not tokens]
    groups: list[dict[str, Any]] = [
        {"params": [*layers, network.grams_in.weight]},
        {"params": [tokens], "lr": schedule.token_rate or schedule.encoder_rate},
        {"params": [network.grams.weight], "lr": schedule.gram_rate},
        {"params": [p for head in heads for p in head.parameters()], "lr": schedule.head_rate},
    ]
    return torch.optim.AdamW(groups, schedule.encoder_rate, betas=(0.9, 0.98), fused=True)


def _unchanged(batch: Any) -> Any:
    return batch
