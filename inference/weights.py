"""Save and load a network. Large matrices are stored as int8, with a scale per row."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from inference.network import Network
from inference.reader import Reader
from inference.spec import TOKENIZER_FILE, WEIGHTS_FILE, Spec

SCALE = ".scale"
SMALLEST_PACKED = 100_000


def save_model(folder: Path, network: Network, spec: Spec, reader: Reader) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS_FILE).write_bytes(save(pack(network.state_dict())))
    reader.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    spec.save(folder)


def load_network(folder: Path, attention: str = "sdpa") -> Network:
    network = Network(Spec.load(folder), attention)
    network.load_state_dict(unpack(load_file(folder / WEIGHTS_FILE)))
    return network.eval()


def pack(state: Mapping[str, Tensor]) -> dict[str, Tensor]:
    packed = {}
    for name, tensor in state.items():
        packed[name] = tensor = tensor.detach().float().cpu().contiguous()
        if tensor.ndim == 2 and tensor.numel() >= SMALLEST_PACKED:
            scale = tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            packed[name] = (tensor / scale).round().to(torch.int8)
            packed[name + SCALE] = scale
    return packed


def unpack(packed: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * packed[name + SCALE] if tensor.dtype == torch.int8 else tensor
        for name, tensor in packed.items()
        if not name.endswith(SCALE)
    }
