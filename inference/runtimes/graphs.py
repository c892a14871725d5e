"""This machine's int8 graph of each model. Imports no torch."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from inference.spec import checksum

# Raise this when the network or its export changes, so that cached graphs are made again.
GRAPH_VERSION = 3
NODES_FILE, VALUES_FILE, CHECKSUM_FILE = "graph.onnx", "values", "checksum"
SOURCE_ROOT = Path(__file__).parents[2]


def cached_graph(folder: Path, cache: Path) -> Path:
    """One that is missing or damaged is made again."""
    home = cache.resolve() / "graphs" / checksum(folder)
    home.mkdir(parents=True, exist_ok=True)
    graph = home / str(GRAPH_VERSION)
    with FileLock(home / "lock"):
        if not _is_whole(graph):
            for older in home.glob("*/"):
                shutil.rmtree(older)
            with TemporaryDirectory(dir=home) as scratch:
                (made := Path(scratch, "graph")).mkdir()
                _convert(folder.resolve(), made)
                (made / CHECKSUM_FILE).write_bytes(_checksum(made))
                made.rename(graph)
    return graph


def delete_graph(files: str, cache: Path) -> None:
    shutil.rmtree(cache / "graphs" / files, ignore_errors=True)


def _convert(folder: Path, graph: Path) -> None:
    # In a process of its own, so that this one never holds torch's memory.
    command = [sys.executable, "-m", "inference.runtimes.export", str(folder), str(graph)]
    done = subprocess.run(command, cwd=SOURCE_ROOT, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise OSError(f"The model in {folder} could not be converted for the CPU: {cause}")


def _is_whole(graph: Path) -> bool:
    with suppress(FileNotFoundError):
        return (graph / CHECKSUM_FILE).read_bytes() == _checksum(graph)
    return False


def _checksum(graph: Path) -> bytes:
    return checksum(graph, (NODES_FILE, VALUES_FILE)).encode()
