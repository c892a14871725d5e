"""Make a model folder an int8 ONNX graph: `python -m inference.runtimes.export FOLDER FILE`."""

import logging
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from inference.reader import Inputs
from inference.runtimes.batched import to_tensors
from inference.spec import load_reader
from inference.weights import load_network


def export(folder: Path, graph: Path) -> None:
    reader = load_reader(folder)
    example = reader.pack([reader.read(["an", "unremarkable", "example"])])
    with TemporaryDirectory(dir=graph.parent) as scratch:
        exact, quantised = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
        torch.onnx.export(
            load_network(folder, fused_attention=False),
            tuple(to_tensors(example, torch.device("cpu"))),
            exact,
            input_names=list(Inputs._fields),
            dynamic_axes={"tokens": {1: "T"}, "token_words": {1: "T"}, "grams": {1: "W"}},
            dynamo=False,
        )
        # Seven-bit weights, since eight overflow on x86 processors that lack VNNI.
        quantize_dynamic(
            exact,
            quantised,
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=_safe_to_quantise(exact),
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        quantised.replace(graph)


def _safe_to_quantise(graph: Path) -> list[str]:
    """The encoder's products, less each layer's last: outliers in its input triple the error."""
    names = [node.name for node in onnx.load(graph).graph.node]
    inside = [name for name in names if name.startswith("/encoder/")]
    return [name for name in inside if "/output/" not in name or "/attention/" in name]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    export(Path(sys.argv[1]), Path(sys.argv[2]))
