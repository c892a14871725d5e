import json
from dataclasses import replace
from random import Random

import pytest
import torch
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from annotations.label import Label, Span
from inference.runtimes.batched import BatchedRuntime
from inference.scorer import Scorer
from inference.spec import STARTER, TOKENIZER_FILE
from inference.training import loop
from inference.training.balance import balance
from inference.training.lessons import make_lesson
from inference.training.loop import Schedule
from inference.training.loss import label_loss
from inference.training.starter import Recipe, build_starter
from inference.training.swaps import swap_identity
from inference.weights import load_model

INSULT = {"verdict": "offensive", "spans": [{"start": 8, "end": 13, "category": "insult"}]}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """An untrained encoder, and a corpus in which one made-up word is the insult."""
    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(STARTER / TOKENIZER_FILE))
    tokenizer.save_pretrained(folder)
    sizes = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
    }
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(folder)
    rows = [
        {"text": f"you are {word} today", "split": split, "language": "en", **label}
        for split, word, label in [
            ("train", "zorpy", INSULT),
            ("train", "happy", {"verdict": "none"}),
            ("dev", "zorpy", INSULT),
            ("dev", "happy", {"verdict": "none"}),
            *[("test", "happy", INSULT)] * 5,
        ]
    ]
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows * 10)))
    return Recipe(str(folder), (Schedule(30, 128, 1e-3, 1e-2, 1e-2),) * 2), folder


def test_the_recipe_learns_from_train_and_never_from_test(tiny, tmp_path):
    recipe, corpora = tiny
    build_starter([corpora], tmp_path / "model", replace(recipe, teacher=recipe))
    model = load_model(tmp_path / "model")
    scorer = Scorer(
        model.spec, model.reader, BatchedRuntime(model.network, model.reader, torch.device("cpu"))
    )
    rude, kind = scorer.score(["you are zorpy today", "you are happy today"])
    assert (rude.label.spans, kind.label.verdict) == ((Span(8, 13, "insult"),), "none")


def test_an_interrupted_run_resumes_from_its_checkpoint(tiny, tmp_path, monkeypatch):
    recipe, corpora = tiny
    recipe = recipe.scaled(0.1)
    calls = []

    def interrupted_once(*arguments):
        calls.append(None)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return label_loss(*arguments)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "label_loss", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        build_starter([corpora], tmp_path / "model", recipe)
    build_starter([corpora], tmp_path / "model", recipe)
    assert len(calls) == 7


def test_what_is_unknown_teaches_nothing():
    post, words = torch.ones(1, 5, requires_grad=True), torch.ones(1, 2, 3, requires_grad=True)
    answers = torch.full((1, 5), torch.nan), torch.full((1, 2, 3), torch.nan)
    answers[0][0, 1] = 1
    label_loss((post, words), answers, torch.ones(1, 2, dtype=torch.bool)).backward()
    assert post.grad.nonzero().tolist() == [[0, 1]]
    assert not words.grad.any()


def test_a_swap_keeps_turkish_suffixes_and_spans_and_changes_the_group():
    label = Label(True, True, (Span(0, 23, "insult"),), targets=("ethnicity",), groups=("kurds",))
    lesson = make_lesson("Kürtlerden nefret ederim", label, "tr")
    swaps = [swap_identity(lesson, Random(seed)) for seed in range(200)]
    by_word = {swap.texts[0]: swap for swap in swaps}
    assert by_word["kadınlardan"].label.groups == ("women",)
    assert by_word["ermenilerden"].label.groups == ("armenians",)
    assert all(word.category == "insult" for swap in swaps for word in swap.words)


def test_a_corpus_of_only_abuse_also_teaches_what_is_not_hate_and_not_abuse():
    calm = "The council met on Monday to discuss the budget."
    texts = [f"You idiot. {calm}", "You idiot, like all Kurds.", f"You fool. What an idiot. {calm}"]
    marked = [
        Label(None, True, (Span(4, text.index(text.split()[1][-1]), None),)) for text in texts
    ]
    lessons = balance([make_lesson(*pair, "en") for pair in zip(texts, marked, strict=True)])
    verdicts = [lesson.label.verdict for lesson in lessons]
    assert verdicts == ["offensive", None, "offensive", "none"]
    assert lessons[-1].texts == [*calm[:-1].split(), "."]
