"""The GPU's code, run on the CPU."""

import torch

from annotations.rows import read_rows
from benchmarks.speed.rows.gpu import beside_pipeline, disagreement
from inference.runtimes.batched import half_precision_scorer
from inference.spec import STARTER
from moderation.intake.local import SAMPLES

CPU = torch.device("cpu")
TEXTS = [row.text for row in read_rows(SAMPLES)][::6]


def test_half_precision_gives_the_verdicts_of_int8(scorer):
    assert disagreement(half_precision_scorer(STARTER, CPU), scorer, TEXTS).ours == "0 %"


def test_both_sides_of_the_comparison_run():
    line = beside_pipeline(STARTER, TEXTS[:2], CPU)
    assert min(float(rate.split()[0]) for rate in (line.ours, line.peer)) > 0
