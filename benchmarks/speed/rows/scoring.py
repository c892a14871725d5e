"""Text to full label on the CPU: in the process, by `hakem score`, and from the API in bulk."""

import json
from collections.abc import Callable, Iterator, Sequence

import torch

from benchmarks.speed.bench import Bench, seconds
from benchmarks.speed.bulk import in_bulk
from benchmarks.speed.lines import Line, beside, figure, under
from benchmarks.speed.peers import xlm_r
from inference.evaluation.measures import Pair, scheme
from inference.loading import load_scorer
from inference.runtimes.batched import BatchedRuntime
from inference.scorer import Scorer
from inference.spec import STARTER
from inference.weights import load_network


def measure(bench: Bench) -> Iterator[Line]:
    yield from _beside_peers(bench)
    yield _cost_of_int8(bench)
    texts = [bench.text(number) for number in range(bench.size(8000))]
    for count in (bench.size(100), len(texts)):
        yield figure(f"`hakem score`, {count:,} posts", _by_command(bench, texts[:count]), "s")
    ours, bare = _through_api(bench, texts), _rate(_scorer(bench).score, texts)
    yield beside(f"API to stored prediction, {len(texts):,} posts", ours, bare, "posts/s", 0.7)


def _scorer(bench: Bench) -> Scorer:
    """A new one, which has met no word yet."""
    return load_scorer(STARTER, bench.work / "cache", "cpu")


def _rate(score: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    score(["warm up"])
    return len(texts) / seconds(lambda: score(texts))


def _beside_peers(bench: Bench) -> Iterator[Line]:
    peers = {
        "in transformers": (xlm_r.in_transformers(), 25),
        "in int8": (xlm_r.in_int8(bench.work), 3),
    }
    for name, (peer, target) in peers.items():
        for count in (bench.size(20), bench.size(600)):
            texts = [bench.text(number) for number in range(count)]
            ours, theirs = _rate(_scorer(bench).score, texts), _rate(peer, texts)
            work = f"Scoring {count:,} posts, beside XLM-R base {name}"
            yield beside(work, ours, theirs, "posts/s", target)


def _cost_of_int8(bench: Bench) -> Line:
    known = [row for row in bench.posts if row.split == "test" and row.label.offensive is not None]
    rows, quantised = known[: bench.size(3000)], _scorer(bench)
    runtime = BatchedRuntime(load_network(STARTER), quantised.reader, torch.device("cpu"))

    def macro_f1(scorer: Scorer) -> float:
        pairs = list(map(Pair, rows, scorer.score([row.text for row in rows]), strict=True))
        return float(scheme(pairs, "offensive")["macro_f1"]["value"])

    lost = macro_f1(Scorer(quantised.spec, quantised.reader, runtime)) - macro_f1(quantised)
    return under(f"Macro-F1 lost to int8, on {len(rows):,} test posts", round(lost, 4), "", 0.005)


def _by_command(bench: Bench, texts: Sequence[str]) -> float:
    site, file = bench.new_site("score"), bench.work / "score.jsonl"
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    site.run("migrate")
    return seconds(lambda: site.run("score", file))


def _through_api(bench: Bench, texts: Sequence[str]) -> float:
    site = bench.new_site("bulk", HAKEM_DEVICE="cpu")
    with site.up() as process:
        return in_bulk(site, process, texts).scored
