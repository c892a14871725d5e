"""Run the torch network over large batches of similar length: the GPU's runtime."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch

from inference.network import Network
from inference.reader import Inputs, Reader, Word, count_tokens
from inference.scorer import Logits, Scorer, in_order, without_padding
from inference.weights import load_model

BATCH_TOKENS = 32_768

# cuDNN builds a new attention plan for every new shape, which costs more than the batch does.
torch.backends.cuda.enable_cudnn_sdp(False)


def best_device(wanted: str = "auto") -> torch.device:
    if wanted == "auto":
        wanted = "cuda" if torch.cuda.is_available() else "cpu"
    return torch.device(wanted)


def half_precision(device: torch.device) -> torch.autocast:
    """Where the hardware has bfloat16. Emulating it is slower than full precision."""
    if device.type == "cuda":
        has_it = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_it = torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.autocast(device.type, torch.bfloat16, enabled=bool(has_it))


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Batches of indices that hold at most `budget` tokens once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * (lengths[index] + 2) > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def to_tensors(inputs: Inputs, device: torch.device) -> list[torch.Tensor]:
    return [torch.from_numpy(array).to(device, non_blocking=True) for array in inputs]


class BatchedRuntime:
    def __init__(self, network: Network, reader: Reader, device: torch.device) -> None:
        self.network = network.to(device).eval()
        self.reader = reader
        self.device = device

    def __call__(self, posts: Sequence[Sequence[Word]]) -> Iterator[Logits]:
        batches = list(by_length([count_tokens(post) for post in posts], BATCH_TOKENS))
        started = [self._start([posts[index] for index in batch]) for batch in batches]
        return in_order(batches, (finish() for finish in started))

    @torch.inference_mode()
    def _start(self, posts: Sequence[Sequence[Word]]) -> Callable[[], list[Logits]]:
        outputs = self.network(*to_tensors(self.reader.pack(posts), self.device))
        # A blocking copy would also wait for every batch that was started after this one.
        whole, words = (each.float().to("cpu", non_blocking=True) for each in outputs)
        copied = torch.get_device_module(self.device).Event()
        copied.record()

        def finish() -> list[Logits]:
            copied.synchronize()
            return without_padding(posts, whole.numpy(), words.numpy())

        return finish


def half_precision_scorer(folder: Path, device: torch.device) -> Scorer:
    """float16, which is as fast as bfloat16 and keeps three more bits of each score."""
    model = load_model(folder)
    runtime = BatchedRuntime(model.network.half(), model.reader, device)
    return Scorer(model.spec, model.reader, runtime)
