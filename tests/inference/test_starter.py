"""What the shipped model must do, through the CPU path."""

from pathlib import Path

import pytest
import torch

from annotations.rows import read_rows
from inference.runtimes.batched import BatchedRuntime
from inference.scorer import Scorer
from inference.spec import STARTER
from inference.weights import load_network
from moderation.intake.local import SAMPLES

TEXTS = [row.text for row in read_rows(SAMPLES)]
CALM = "The library opens on Saturday and entry is free. We walked by the river after lunch. "


def test_it_fits_in_50_mb():
    assert sum(path.stat().st_size for path in Path(STARTER).iterdir()) <= 50_000_000


def test_a_label_does_not_depend_on_the_batch(scorer):
    for text, together in zip(TEXTS, scorer.score(TEXTS), strict=True):
        [alone] = scorer.score([text])
        assert together.label == alone.label
        assert together.hate == pytest.approx(alone.hate, abs=2e-4)
        assert together.offensive == pytest.approx(alone.offensive, abs=2e-4)


def test_the_batched_runtime_agrees_with_the_quantised_one(scorer):
    runtime = BatchedRuntime(load_network(STARTER), scorer.reader, torch.device("cpu"))
    batched = Scorer(scorer.spec, scorer.reader, runtime)
    together = [prediction.offensive for prediction in batched.score(TEXTS)]
    assert together == pytest.approx(
        [batched.score([text])[0].offensive for text in TEXTS], abs=1e-3
    )
    assert together == pytest.approx([each.offensive for each in scorer.score(TEXTS)], abs=0.1)


def test_abuse_after_800_harmless_words_is_found_where_it_is(scorer):
    text = CALM * 50 + "Shut up, you stupid idiot."
    [prediction] = scorer.score([text])
    assert prediction.label.offensive
    assert all(span.start >= len(CALM) * 50 for span in prediction.label.spans)


@pytest.mark.parametrize("joint", [" ", "\n"])
def test_padding_hardly_lowers_the_score_of_a_mild_insult(scorer, joint):
    insult = "What a pathetic loser you are."
    alone, buried = scorer.score([insult, joint.join([CALM * 25, insult, CALM * 25])])
    assert buried.label.offensive
    assert buried.offensive >= alone.offensive - 0.11


def test_length_alone_does_not_raise_the_score(scorer):
    short, long = scorer.score([CALM * 6, CALM * 500])
    assert long.offensive <= short.offensive + 0.02
    assert long.label.verdict == "none"


@pytest.mark.parametrize(
    "text",
    [
        "sık sık gelir",
        "SIK SIK GELİR",
        "I am Kurdish and proud",
        "Kürdüm ve gururluyum",
        "أنا كردي وأفتخر",
    ],
)
def test_harmless_posts_are_left_alone(scorer, text):
    assert scorer.score([text])[0].label.verdict == "none"


@pytest.mark.parametrize(
    "text",
    [
        "Refugees? They should all be thrown out.",
        "Suriyelilerin hepsi bu ülkeden atılmalı.",
        "يجب طرد اللاجئين كلهم من البلد",
    ],
)
def test_hate_without_a_slur_is_caught(scorer, text):
    label = scorer.score([text])[0].label
    assert (label.verdict, label.categories, label.groups) == (
        "hate",
        ("exclusion",),
        ("refugees",),
    )


def test_a_span_lands_on_the_disguised_word(scorer):
    text = "🚀 sen tam bir s a l a k"
    [span] = scorer.score([text])[0].label.spans
    assert text[span.start : span.end].endswith("s a l a k")


def test_the_next_group_is_started_before_the_last_is_waited_for(scorer, monkeypatch):
    monkeypatch.setattr("inference.scorer.AT_ONCE", 2)
    steps = []

    def runtime(posts):
        steps.extend("started" for _ in posts)
        return (steps.append("waited") or logits for logits in scorer.runtime(posts))

    found = Scorer(scorer.spec, scorer.reader, runtime).score(TEXTS[:5])
    assert [each.label for each in found] == [each.label for each in scorer.score(TEXTS[:5])]
    assert steps[:7] == ["started"] * 4 + ["waited"] * 2 + ["started"]
