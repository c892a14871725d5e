"""Load a model folder on the best runtime that this machine has."""

from ctypes.util import find_library
from pathlib import Path

from inference.runtimes.graphs import cached_graph
from inference.scorer import Scorer
from inference.spec import Spec, load_reader


def load_scorer(
    folder: Path, cache: Path, device: str = "auto", threads: int = 1, files: str = ""
) -> Scorer:
    """Each runtime is imported only when it is chosen, so the web process never loads torch.

    `files` is the folder's checksum, if the caller has just checked it.
    """
    if device == "cuda" or (device == "auto" and _has_cuda()):
        import torch

        from inference.runtimes.batched import half_precision_scorer

        return half_precision_scorer(folder, torch.device("cuda"))
    from inference.runtimes.quantised import QuantisedRuntime

    spec, reader = Spec.load(folder), load_reader(folder)
    graph = cached_graph(folder, cache, files)
    return Scorer(spec, reader, QuantisedRuntime(graph, reader, threads))


def _has_cuda() -> bool:
    # Importing torch costs seconds and 300 MB, so look for the driver first.
    if not find_library("cuda"):
        return False
    import torch

    return torch.cuda.is_available()
