"""All that a run needs in order to go on, in one safetensors file."""

from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch.optim import Optimizer

from inference.network import Network


def save_checkpoint(path: Path, network: Network, optimiser: Optimizer, step: int) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in moments.items()}
    unfinished = path.with_suffix(".part")
    save_file(tensors | {"run/step": torch.tensor(step)}, unfinished)
    unfinished.replace(path)


def restore_checkpoint(path: Path, network: Network, optimiser: Optimizer) -> int:
    """Returns the number of steps that are done."""
    if not path.exists():
        return 0
    parts: defaultdict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, value in load_file(path).items():
        part, name = key.split("/")
        parts[part][name] = value
    network.load_state_dict(parts.pop("network"))
    step = int(parts.pop("run")["step"])
    moments = {int(index): own for index, own in parts.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return step
