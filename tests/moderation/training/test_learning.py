"""With the real starter."""

from random import Random

import pytest
from django.core.exceptions import ValidationError

from annotations.label import Label
from inference.loaded import scorers_for
from inference.versions import serving
from moderation.training.leases import lease_run
from moderation.training.promotion import objections, promote
from moderation.training.runs import request_run
from moderation.training.work import carry_out
from tests.helpers import live_version
from tests.training import import_rows, slur_rows


def trained():
    request_run(by=None, effort=0.3, languages=["en"])
    carry_out(run := lease_run())
    return run


def test_the_gate_refuses_a_model_trained_on_shuffled_labels(db):
    """The live model has learnt the slur from the true labels, and the same texts then mislead."""
    import_rows(rows := slur_rows())
    promote(good := trained(), by=None)
    [learnt] = scorers_for(serving())["en"].score(["Some mechanic is zorpy now"])
    assert learnt.label.verdict == "offensive"

    texts = [text for text, _, split in rows if split == "train"]
    verdicts = [Label(label.hate, label.offensive) for _, label, split in rows if split == "train"]
    Random(0).shuffle(verdicts)
    import_rows([(text, label, "train") for text, label in zip(texts, verdicts, strict=True)])
    shuffled = trained()
    assert "The candidate is no better overall." in objections(shuffled)
    assert shuffled.comparison["heads"]["overall"]["gain"]["high"] <= 0
    with pytest.raises(ValidationError):
        promote(shuffled, by=None)
    assert live_version("en") == good.version
