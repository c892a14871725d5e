"""XLM-R base, the architecture of Detoxify's multilingual model. It gives a verdict and no spans.

Its head is untrained, which costs it nothing in speed.
"""

import os
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from inference.runtimes.batched import by_length

NAME = "FacebookAI/xlm-roberta-base"
# Tokens in a batch of similar lengths.
TORCH_TOKENS, ONNX_TOKENS = 1024, 256

Peer = Callable[[Sequence[str]], object]


def in_transformers() -> Peer:
    tokenizer, model = AutoTokenizer.from_pretrained(NAME), _model("sdpa")

    @torch.inference_mode()
    def score(texts: Sequence[str]) -> object:
        return [model(**each).logits for each in _batches(tokenizer, texts, TORCH_TOKENS, "pt")]

    return score


def in_int8(work: Path) -> Peer:
    """One stream on each core, which beats one stream on all."""
    tokenizer, graph = AutoTokenizer.from_pretrained(NAME), work / "xlm-r-int8.onnx"
    if not graph.exists():
        _export(tokenizer, graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)

    def score(texts: Sequence[str]) -> object:
        batches = _batches(tokenizer, texts, ONNX_TOKENS, "np")
        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            return list(pool.map(lambda each: session.run(None, dict(each)), batches))

    return score


def _model(attention: str) -> Any:
    return AutoModelForSequenceClassification.from_pretrained(NAME, attn_implementation=attention)


def _batches(tokenizer: Any, texts: Sequence[str], tokens: int, kind: str) -> list[Any]:
    ids = tokenizer(list(texts), truncation=True)["input_ids"]
    return [
        tokenizer.pad({"input_ids": [ids[index] for index in batch]}, return_tensors=kind)
        for batch in by_length([len(each) for each in ids], tokens)
    ]


def _export(tokenizer: Any, graph: Path) -> None:
    example = tokenizer(["one", "and a longer one"], padding=True, return_tensors="pt")
    names = ["input_ids", "attention_mask"]
    with TemporaryDirectory(dir=graph.parent) as scratch, warnings.catch_warnings(action="ignore"):
        exact, quantised = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
        torch.onnx.export(
            _model("eager"),
            tuple(example[name] for name in names),
            exact,
            input_names=names,
            dynamic_axes={name: {0: "B", 1: "T"} for name in names},
            dynamo=False,
        )
        quantize_dynamic(exact, quantised, ["MatMul"], weight_type=QuantType.QInt8)
        quantised.rename(graph)
