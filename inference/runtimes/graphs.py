"""This machine's int8 graph of each model. Imports no torch."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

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
            _make(folder, graph)
    return graph


def delete_graph(files: str, cache: Path) -> None:
    shutil.rmtree(cache / "graphs" / files, ignore_errors=True)


def _make(folder: Path, graph: Path) -> None:
    # A converter can outlive a killed caller, so no two ever share a folder.
    scratch = Path(mkdtemp(dir=graph.parent))
    # In a process of its own, so that this one never holds torch's memory.
    command = [
        sys.executable,
        "-m",
        "inference.runtimes.export",
        f"{folder.resolve()}",
        f"{scratch}",
    ]
    done = subprocess.run(command, cwd=SOURCE_ROOT, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        shutil.rmtree(scratch)
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise OSError(f"The model in {folder} could not be converted for the CPU: {cause}")
    (scratch / CHECKSUM_FILE).write_text(_checksum(scratch))
    scratch.rename(graph)


def _is_whole(graph: Path) -> bool:
    with suppress(FileNotFoundError):
        return (graph / CHECKSUM_FILE).read_bytes() == _checksum(graph).encode()
    return False


def _checksum(graph: Path) -> str:
    return checksum(graph, (NODES_FILE, VALUES_FILE))
