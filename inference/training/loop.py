"""The training loop, which resumes from its last checkpoint."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch.utils.data import DataLoader
from tqdm import tqdm

from inference.network import Network
from inference.reader import Reader
from inference.runtimes.batched import best_device, to_tensors
from inference.spec import Spec
from inference.training.batches import Batch, Batches
from inference.training.lessons import Lesson
from inference.training.loss import feature_loss, label_loss

CHECKPOINT_SECONDS = 600
WARM_UP_SHARE = 0.06


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch_tokens: int
    encoder_rate: float
    head_rate: float = 1e-3
    gram_rate: float = 5e-4
    seed: int = 0


@dataclass(frozen=True)
class Model:
    network: Network
    spec: Spec
    reader: Reader


def train(
    model: Model,
    lessons: Sequence[Lesson],
    schedule: Schedule,
    checkpoint: Path,
    teacher: Model | None = None,
) -> None:
    torch.manual_seed(schedule.seed)
    device = best_device()
    on_gpu = device.type == "cuda"
    network = model.network.to(device).train()
    if not on_gpu:
        _streamline_for_cpu(network)
    if teacher:
        teacher.network.to(device, torch.bfloat16 if on_gpu else torch.float32).eval()
    optimiser = _optimiser(network, schedule)
    warm_up = max(1.0, WARM_UP_SHARE * schedule.steps)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / schedule.steps)
    )
    parts: list[Any] = [network, optimiser, rates]
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, map_location=device), strict=True):
            part.load_state_dict(state)

    first = rates.last_epoch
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
    progress = tqdm(range(first, schedule.steps), desc="Training", mininterval=5)
    saved_at = time.monotonic()
    for step, batch in zip(progress, loader, strict=False):
        # Dividing by a constant, not the batch's size, lets every post count the same.
        loss = _batch_loss(network, teacher, batch, device) * 32 / schedule.batch_tokens
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
        if step % 50 == 0:
            progress.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            unfinished = checkpoint.with_suffix(".part")
            torch.save([part.state_dict() for part in parts], unfinished)
            unfinished.replace(checkpoint)
            saved_at = time.monotonic()
    network.eval()


def _batch_loss(
    network: Network, teacher: Model | None, batch: Batch, device: torch.device
) -> torch.Tensor:
    inputs = to_tensors(batch.inputs, device)
    post, words = (torch.from_numpy(array).to(device) for array in (batch.post, batch.words))
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
        features, present = network.understand(*inputs)
        logits = network.answer(features, present)
    real = present[..., 0] > 0
    if not (teacher and batch.clean_inputs):
        return label_loss(logits, (post, words), real, None)
    with torch.no_grad():
        wanted, present = teacher.network.understand(*to_tensors(batch.clean_inputs, device))
        taught = teacher.network.answer(wanted, present)
    return label_loss(logits, (post, words), real, taught) + feature_loss(features, wanted, real)


def _streamline_for_cpu(network: Network) -> None:
    """Fused attention and dropout are both slow on the CPU, where a run is too short to overfit."""
    network.encoder.set_attn_implementation("eager")
    for module in network.encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _optimiser(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    heads = (network.mix, network.word_head, network.post_head)
    groups: list[dict[str, Any]] = [
        {"params": [*network.encoder.parameters(), network.grams_in.weight]},
        {"params": [network.grams.weight], "lr": schedule.gram_rate},
        {"params": [p for head in heads for p in head.parameters()], "lr": schedule.head_rate},
    ]
    return torch.optim.AdamW(groups, schedule.encoder_rate, betas=(0.9, 0.98), fused=True)


def _unchanged(batch: Any) -> Any:
    return batch
