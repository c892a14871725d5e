"""Save and load a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from inference.network import Network
from inference.reader import Reader
from inference.spec import TOKENIZER_FILE, WEIGHTS_FILE, Spec, load_reader

SCALE = ".scale"
SMALLEST_PACKED = 100_000


@dataclass(frozen=True)
class Model:
    network: Network
    spec: Spec
    reader: Reader


def save_model(folder: Path, model: Model, *, small: bool = False) -> None:
    """A `small` one has int8 matrices, which would round a short run's changes away."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS_FILE).write_bytes(save(pack(model.network.state_dict(), small)))
    model.reader.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    model.spec.save(folder)


def load_model(folder: Path) -> Model:
    return Model(load_network(folder), Spec.load(folder), load_reader(folder))


def load_network(folder: Path, fused_attention: bool = True) -> Network:
    network = Network(Spec.load(folder), fused_attention)
    network.load_state_dict(unpack(load_file(folder / WEIGHTS_FILE)))
    return network.eval()


def pack(state: Mapping[str, Tensor], small: bool) -> dict[str, Tensor]:
    packed = {}
    for name, tensor in state.items():
        packed[name] = tensor = tensor.detach().float().cpu().contiguous()
        if tensor.ndim != 2 or tensor.numel() < SMALLEST_PACKED:
            continue
        if small:
            scale = tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            packed[name] = (tensor / scale).round().to(torch.int8)
            packed[name + SCALE] = scale
        else:
            packed[name] = tensor.half()
    return packed


def unpack(packed: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * packed[name + SCALE] if tensor.dtype == torch.int8 else tensor
        for name, tensor in packed.items()
        if not name.endswith(SCALE)
    }
