import pytest

from annotations.label import HARMLESS
from annotations.rows import Row
from inference.evaluation.scorable import scorable
from tests.training import WordScorer, failing_on, import_rows


def test_texts_that_the_live_model_fails_on_are_left_out_of_the_gate(labels, train, monkeypatch):
    import_rows([(f"poison {number}", HARMLESS, "test") for number in range(3)])
    monkeypatch.setattr(WordScorer, "score", failing_on("poison", WordScorer.score))
    run = train()
    assert (run.state, run.comparison["labels"]) == ("finished", 120)


def test_a_model_that_fails_on_everything_blames_no_text(monkeypatch):
    monkeypatch.setattr(WordScorer, "score", failing_on("", WordScorer.score))
    with pytest.raises(RuntimeError):
        scorable([Row(1, "a calm day", HARMLESS)], WordScorer([]))
