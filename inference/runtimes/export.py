"""Make a model an int8 ONNX graph: `python -m inference.runtimes.export MODEL GRAPH`."""

import logging
import sys
import warnings
from io import BytesIO
from pathlib import Path
from random import Random

import onnx
import torch

from inference.bundled import WRITTEN_IN, bundled_rows
from inference.reader import Inputs, Reader, Word, windows
from inference.runtimes.batched import to_tensors
from inference.runtimes.graphs import NODES_FILE, VALUES_FILE
from inference.runtimes.integers import quantise
from inference.spec import load_reader
from inference.weights import load_network
from inference.words import split_words

EXAMPLES = 60
# The bundled posts are tidier than real ones.
ORNAMENTS = ("{}", "@name @name {}", "{} 😂😂🤬", "RT: “{}” https://a.example", "#{} !!! 2024")


def export(folder: Path, graph: Path) -> None:
    reader, network = load_reader(folder), load_network(folder, fused_attention=False)
    examples = [to_tensors(reader.pack([post]), torch.device("cpu")) for post in _posts(reader)]
    quantise(network, examples)
    traced = BytesIO()
    torch.onnx.export(
        network,
        tuple(torch.cat([each, each]) for each in examples[0]),
        traced,  # type: ignore[arg-type]
        input_names=list(Inputs._fields),
        dynamic_axes={
            name: {0: "B", 1: "W" if name == "grams" else "T"} for name in Inputs._fields
        },
        dynamo=False,
    )
    # ONNX Runtime maps a separate file into memory, so processes share the embeddings.
    onnx.save(
        onnx.load_from_string(traced.getvalue()),
        graph / NODES_FILE,
        save_as_external_data=True,
        location=VALUES_FILE,
        convert_attribute=True,
    )


def _posts(reader: Reader) -> list[list[Word]]:
    """They show what values each layer meets: from one word to a full window."""
    random = Random(0)
    rows = random.sample(bundled_rows("train", WRITTEN_IN), EXAMPLES)
    texts = [random.choice(ORNAMENTS).format(row.text) for row in rows]
    posts = [reader.read(split_words(text)) for text in texts]
    long = [word for post in posts for word in post]
    return [*(post[: random.randint(1, 60)] for post in posts), long[windows(long)[0]], long[:1]]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    export(Path(sys.argv[1]), Path(sys.argv[2]))
