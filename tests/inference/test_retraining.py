from dataclasses import replace

import pytest
import torch

from annotations.label import HARMLESS, Label, Span
from annotations.rows import Row
from annotations.taxonomy import DEFAULT_TAXONOMY, Taxonomy
from inference.bundled import bundled_rows
from inference.runtimes.batched import BatchedRuntime
from inference.scorer import Scorer
from inference.spec import STARTER, load_reader
from inference.training.batches import UNASKED
from inference.training.focus import pull_back
from inference.training.lessons import make_lesson
from inference.training.loss import label_loss, with_teacher
from inference.training.pieces import in_pieces
from inference.training.retraining import Course, retrain
from inference.training.terms import with_terms
from inference.weights import load_model
from tests.training import SLUR, failing_on, slur_rows

WIDER = Taxonomy(
    (*DEFAULT_TAXONOMY.categories, "mockery"),
    (*DEFAULT_TAXONOMY.targets, "planet"),
    (*DEFAULT_TAXONOMY.groups, "martians", "untaught"),
)


def scorer_of(model):
    runtime = BatchedRuntime(model.network, model.reader, torch.device("cpu"))
    return Scorer(model.spec, model.reader, runtime)


def test_new_outputs_change_no_prediction():
    texts = [row.text for row in bundled_rows("dev", ["tr"])[:30]]
    before, after = (
        scorer_of(with_terms(load_model(STARTER), each)).score(texts)
        for each in (DEFAULT_TAXONOMY, WIDER)
    )
    assert [each.label for each in after] == [each.label for each in before]


def test_new_terms_are_learnt_and_other_languages_are_kept(tmp_path):
    def renamed(label):
        spans = tuple(replace(span, category="mockery") for span in label.spans)
        return Label(True, True, spans, ("mockery",), ("planet",), ("martians",), 5)

    lessons = [
        make_lesson(text, renamed(label) if label.offensive else label, "en")
        for text, label, _ in slur_rows()[:200]
    ]
    list(retrain(Course(STARTER, lessons, [], WIDER, ["tr", "ar", "en"]), tmp_path))
    trained, starter = scorer_of(load_model(tmp_path)), scorer_of(load_model(STARTER))
    [new] = trained.score([f"Some mechanic is {SLUR} now"])
    assert (new.label.categories, new.label.targets, new.label.groups) == (
        ("mockery",),
        ("planet",),
        ("martians",),
    )
    assert "untaught" not in trained.spec.taxonomy.groups

    texts = [row.text for row in bundled_rows("dev", ["tr", "ar"])[::4]]
    pairs = list(zip(trained.score(texts), starter.score(texts), strict=True))
    assert sum(a.label.verdict == b.label.verdict for a, b in pairs) > 0.9 * len(pairs)
    assert sum("martians" in a.label.groups for a, _ in pairs) < 0.05 * len(pairs)


@pytest.mark.parametrize(("steps", "kept"), [(60, 0.3), (500, 0.5), (4000, 1)])
def test_a_short_run_keeps_part_of_what_it_changed_in_the_layers(steps, kept):
    model, start = load_model(STARTER), load_model(STARTER)
    for weights in model.network.parameters():
        weights.data += 1
    pull_back(model, start, steps)
    before, after = start.network.state_dict(), model.network.state_dict()
    for name in before:
        is_whole = any(part in name for part in ("word_embeddings", "grams.", "_head"))
        change = (after[name] - before[name]).mean().item()
        assert change == pytest.approx(1 if is_whole else kept, abs=1e-4), name


def test_a_sites_label_overrules_the_teacher_who_fills_in_the_rest():
    post = torch.tensor([[1, torch.nan, UNASKED]] * 2)
    teacher = torch.zeros(2, 3), torch.zeros(2, 1, 2)
    answers, _ = with_teacher((post, torch.zeros(2, 1, 2)), teacher, torch.tensor([0.0, 1.0]))
    assert answers[0].tolist() == [1, 0.5, UNASKED]
    assert answers[1, 0] == pytest.approx(0.7)


def test_a_term_that_was_not_asked_about_teaches_nothing():
    post, words = torch.ones(1, 5, requires_grad=True), torch.ones(1, 1, 4, requires_grad=True)
    answers = torch.tensor([[1, 1, 0.5, 1, UNASKED]]), torch.tensor([[[1.0, 1, 0, UNASKED]]])
    label_loss((post, words), answers, torch.ones(1, 1, dtype=torch.bool)).backward()
    assert (post.grad[0] != 0).tolist() == [True] * 4 + [False]
    assert (words.grad[0, 0] != 0).tolist() == [True] * 3 + [False]


def test_a_long_post_teaches_by_the_windows_that_its_label_covers():
    text, reader = "a calm day " * 300 + "idiot", load_reader(STARTER)
    marked = Label(False, True, (Span(len(text) - 5, len(text), "insult"),))
    found = [
        in_pieces(make_lesson(text, each, "en"), reader)
        for each in (marked, Label(False, True), HARMLESS)
    ]
    assert [piece.texts[-1] for piece in found[0]] == ["idiot"]
    assert (len(found[1]), len(found[2])) == (0, 4)


def test_no_post_teaches_by_more_than_four_windows():
    reader = load_reader(STARTER)
    lessons = (make_lesson("a calm day " * n, HARMLESS, "en") for n in range(120, 700, 40))
    assert max(len(in_pieces(each, reader)) for each in lessons) == 4


def test_a_dev_text_that_the_model_fails_on_does_not_fail_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(Scorer, "score", failing_on("poison", Scorer.score))
    lessons = [make_lesson("a fine day", HARMLESS, "en")]
    monkeypatch.setattr("inference.training.retraining.rehearsal_lessons", lambda *_: lessons)
    dev = [Row(text, text, HARMLESS) for text in ("poison", "a calm day")]
    course = Course(STARTER, lessons, dev, DEFAULT_TAXONOMY, ["en"])
    assert next(retrain(course, tmp_path)).quality is not None
