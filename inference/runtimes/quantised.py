"""Run the network in int8 on ONNX Runtime: the CPU's runtime. Imports no torch."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import onnxruntime
from filelock import FileLock

from inference.reader import Reader, Word
from inference.scorer import Logits
from inference.spec import checksum

# Raise this when the network or its export changes, so that cached graphs are made again.
GRAPH_VERSION = 2
SOURCE_ROOT = Path(__file__).parents[2]


def cached_graph(folder: Path, cache: Path) -> Path:
    cache.mkdir(parents=True, exist_ok=True)
    graph = cache.resolve() / f"{checksum(folder)[:16]}-{GRAPH_VERSION}.onnx"
    with FileLock(graph.with_suffix(".lock")):
        if not graph.exists():
            # In a process of its own, so that this one never holds torch's memory.
            command = [sys.executable, "-m", "inference.runtimes.export"]
            subprocess.run([*command, folder.resolve(), graph], check=True, cwd=SOURCE_ROOT)
    return graph


class QuantisedRuntime:
    """Each post runs alone, on one core.

    Activations are scaled per run, so posts that shared one would shift each other's scores.
    """

    def __init__(self, graph: Path, reader: Reader, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self.session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.reader = reader
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        self.pool = ThreadPoolExecutor(cores)

    def __call__(self, posts: Sequence[Sequence[Word]]) -> list[Logits]:
        # A short post runs in the caller's thread, so it never queues behind a long one's windows.
        if len(posts) == 1:
            return [self._run(posts[0])]
        return list(self.pool.map(self._run, posts))

    def _run(self, words: Sequence[Word]) -> Logits:
        post, word_logits = self.session.run(None, self.reader.pack([words])._asdict())
        return post[0], word_logits[0]
