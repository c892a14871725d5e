"""This machine's int8 graph of each model. Imports no torch."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from inference.cache import cached
from inference.spec import checksum

# Raise this when the network or its export changes, so that cached graphs are made again.
GRAPH_VERSION = 3
NODES_FILE, VALUES_FILE = "graph.onnx", "values"
SOURCE_ROOT = Path(__file__).parents[2]


def cached_graph(folder: Path, cache: Path, files: str = "") -> Path:
    """`files` is the model's checksum, if the caller has just checked it."""
    home = cache.resolve() / "graphs" / (files or checksum(folder))
    convert = partial(_convert, folder.resolve())
    return cached(home, str(GRAPH_VERSION), (NODES_FILE, VALUES_FILE), convert)


def delete_graph(files: str, cache: Path) -> None:
    shutil.rmtree(cache / "graphs" / files, ignore_errors=True)


def _convert(folder: Path, graph: Path) -> None:
    # In a process of its own, so that this one never holds torch's memory.
    command = [sys.executable, "-m", "inference.runtimes.export", str(folder), str(graph)]
    done = subprocess.run(command, cwd=SOURCE_ROOT, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise OSError(f"The model in {folder} could not be converted for the CPU: {cause}")
