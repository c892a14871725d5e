"""Run the network in int8 on ONNX Runtime: the CPU's runtime. Imports no torch."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

import onnxruntime

from inference.reader import Reader, Word, count_tokens
from inference.runtimes.graphs import NODES_FILE
from inference.scorer import Logits, in_order, without_padding

BATCH_TOKENS = 192  # more no longer fits a core's cache
# So that a backlog yields to pages and intake. On Linux it applies to the calling thread alone.
NICENESS = 5


class QuantisedRuntime:
    """Posts of exactly one length run together, each batch on one core, so nothing is padded."""

    def __init__(self, graph: Path, reader: Reader, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self.session = onnxruntime.InferenceSession(
            graph / NODES_FILE,
            options,
            ["CPUExecutionProvider"],
            # The fused kernel is three times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self.reader = reader
        self.pool = ThreadPoolExecutor(
            os.process_cpu_count(), initializer=os.nice, initargs=(NICENESS,)
        )

    def __call__(self, posts: Sequence[Sequence[Word]]) -> Iterator[Logits]:
        # A short post runs in the caller's thread, so it never queues behind a long one's windows.
        if len(posts) == 1:
            return iter(self._run(posts))
        batches = list(_of_one_length(posts))
        done = self.pool.map(self._run, [[posts[index] for index in each] for each in batches])
        return in_order(batches, done)

    def _run(self, posts: Sequence[Sequence[Word]]) -> list[Logits]:
        return without_padding(posts, *self.session.run(None, self.reader.pack(posts)._asdict()))


def _of_one_length(posts: Sequence[Sequence[Word]]) -> Iterator[tuple[int, ...]]:
    """Batches of indices. The shortest posts come last, so that the cores finish together."""
    indices = defaultdict(list)
    for index, post in enumerate(posts):
        indices[count_tokens(post) + 2].append(index)
    for length in sorted(indices, reverse=True):
        yield from batched(indices[length], max(1, BATCH_TOKENS // length), strict=False)
