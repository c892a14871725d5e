"""Scoring on a GPU, beside the same encoder in a transformers pipeline. Needs no database."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import torch
from transformers import AutoModelForSequenceClassification, PreTrainedTokenizerFast, pipeline

from benchmarks.speed.bench import Bench, seconds
from benchmarks.speed.lines import Line, beside, under
from inference.loading import load_scorer
from inference.runtimes.batched import half_precision_scorer
from inference.scorer import Scorer
from inference.spec import STARTER
from inference.weights import load_model

PIPELINE_POSTS = 256


def measure(bench: Bench) -> Iterator[Line]:
    if not torch.cuda.is_available():
        yield Line("Scoring on a GPU", "not measured: no GPU", target="3×")
        return
    cpu, gpu = load_scorer(STARTER, bench.work / "cache", "cpu"), torch.device("cuda")
    texts = [bench.text(number) for number in range(bench.size(50_000))]
    for count in (bench.size(256), len(texts)):
        yield beside_pipeline(STARTER, texts[:count], gpu)
    yield disagreement(half_precision_scorer(STARTER, gpu), cpu, texts[:5000])


def beside_pipeline(folder: Path, texts: Sequence[str], device: torch.device) -> Line:
    """The pipeline gives a verdict and no spans, and its posts are sorted for it."""
    model = load_model(folder)
    encoder = model.network.encoder
    classifier = AutoModelForSequenceClassification.from_config(encoder.config)
    classifier.base_model.load_state_dict(encoder.state_dict(), strict=False)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=model.reader.tokenizer, pad_token="<pad>", model_max_length=512
    )
    peer = pipeline("text-classification", classifier.half(), tokenizer=tokenizer, device=device)
    rates = []
    for score in (
        half_precision_scorer(folder, device).score,
        partial(peer, batch_size=PIPELINE_POSTS, truncation=True),
    ):
        score(["warm up"])
        rates.append(len(texts) / seconds(partial(score, sorted(texts, key=len))))
    return beside(f"Scoring {len(texts):,} posts on a GPU", rates[0], rates[1], "posts/s", 3)


def disagreement(one: Scorer, other: Scorer, texts: Sequence[str]) -> Line:
    pairs = zip(one.score(texts), other.score(texts), strict=True)
    share = fmean(first.label.verdict != second.label.verdict for first, second in pairs)
    return under("Verdicts that differ from the CPU's", 100 * share, "%", 1)
