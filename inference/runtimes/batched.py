"""Run the torch network over large batches of similar length: the GPU's runtime."""

from collections.abc import Iterator, Sequence

import torch

from inference.network import Network
from inference.reader import Inputs, Reader, Word, count_tokens
from inference.scorer import Logits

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

    @torch.inference_mode()
    def __call__(self, posts: Sequence[Sequence[Word]]) -> list[Logits]:
        # Results are fetched only at the end, so the CPU packs a batch while the GPU runs another.
        started = []
        for batch in by_length([count_tokens(post) for post in posts], BATCH_TOKENS):
            inputs = self.reader.pack([posts[index] for index in batch])
            started.append((batch, self.network(*to_tensors(inputs, self.device))))
        found: dict[int, Logits] = {}
        for batch, outputs in started:
            post_logits, word_logits = (output.float().cpu().numpy() for output in outputs)
            for row, index in enumerate(batch):
                found[index] = post_logits[row], word_logits[row, : len(posts[index])]
        return [found[index] for index in range(len(posts))]
