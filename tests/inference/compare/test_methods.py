import re
import shutil
import sys
from collections import Counter
from dataclasses import replace

import pytest
import torch
from joblib.externals.loky.process_executor import TerminatedWorkerError
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from annotations.label import HARMLESS, Label
from annotations.rows import Row
from inference.compare import baselines, fitting, majority, running, text
from inference.compare.encoder import _check_tokens
from inference.compare.errors import CompareError
from inference.compare.methods import default_methods
from inference.compare.tasks import Classes
from inference.compare.vectors import read_vectors
from inference.training.pretrained import load_encoder
from tests.language_model import completion, says
from tests.training import SLUR


@pytest.fixture(scope="module")
def encoder(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("encoder")
    tokenizer = Tokenizer(models.WordLevel(unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(special_tokens=["?", "<", ">"], show_progress=False)
    tokenizer.train_from_iterator([row.text for row in rows], trainer)
    tokenizer.post_processor = processors.BertProcessing((">", 2), ("<", 1))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "vocab_size": tokenizer.get_vocab_size()}
    config = BertConfig(num_hidden_layers=1, num_attention_heads=2, initializer_range=0.1, **sizes)
    BertModel(config).save_pretrained(folder)
    return f"encoder:name={folder},rate=0.01,width=16,epochs=8"


def headline(result):
    assert not result.error
    return next(iter(result.figures.values()))["value"]


@pytest.mark.parametrize(
    "title",
    [
        *baselines.CLASSIFIERS,
        "svm:ngrams=words,stem=true,stop_words=true,hashtags=true",
        "svm:ngrams=both,normalise=false",
        *(f"{name}:width=16,rate=0.02" for name in ("lstm", "gru", "bilstm")),
    ],
)
def test_each_baseline_learns_a_slur(run, title):
    assert headline(run(title)[0]) > {"knn": 0.6, "mlp": 0.75}.get(title, 0.9)


@pytest.mark.parametrize(
    "options",
    [
        "patience=0",
        "head=linear,sampling=none",
        "head=bilstm",
        "loss=dual",
        "lora=4",
        "hashtags=true",
    ],
)
def test_the_encoder_learns_it_with_each_option(run, encoder, options):
    assert headline(run(f"{encoder},{options}")[0]) > 0.95


@pytest.mark.parametrize("options", ["tags=together", "tags=apart", "head=linear"])
def test_the_encoder_marks_it(run, encoder, options):
    [result] = run(f"{encoder},{options}", scheme="spans")
    assert [figure["value"] for figure in result.figures.values()] == [1] * 5


def test_posts_without_words_are_nobodys_neighbours(run, rows):
    empty = [replace(rows[0], id=f"e{n}", text="!" * n, split="train") for n in range(1, 20)]
    terse = [replace(r, text=f"{SLUR} {r.id}") if r.label.offensive else r for r in rows[:120]]
    assert run("knn", rows=terse + rows[120:] + empty)[0].figures["recall"]["value"] > 0.7


def test_lora_leaves_the_encoders_own_weights_alone(run, encoder, monkeypatch):
    trained = []

    def note(learner, trial):
        trained.extend(n for n, each in learner.encoder.named_parameters() if each.requires_grad)
        return majority.answer(trial)

    monkeypatch.setattr("inference.compare.encoder.fit_and_answer", note)
    run(f"{encoder},lora=4")
    assert trained and all("lora" in name for name in trained)


def test_an_encoder_is_cut_to_its_first_layers(tmp_path, encoder):
    whole, _ = load_encoder(folder := re.search("name=([^,]+)", encoder)[1])
    whole.config.num_hidden_layers = 3
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (deep := type(whole)(whole.config)).save_pretrained(tmp_path)

    cut, _ = load_encoder(str(tmp_path), layers=2)

    assert len(cut.encoder.layer) == 2
    assert all(each.equal(deep.state_dict()[name]) for name, each in cut.state_dict().items())


def test_more_layers_than_an_encoder_has_are_refused(run, encoder):
    assert "It has only" in run(f"{encoder},layers=9")[0].error


def test_early_stopping_ends_a_run_that_gets_worse(run, monkeypatch):
    qualities = iter([0.5, 0.9, 0.8, 0.7, 0.6])
    monkeypatch.setattr(fitting, "quality", lambda *_: next(qualities))
    run("gru:width=4,epochs=9,patience=2")
    assert list(qualities) == [0.6]


@pytest.mark.parametrize(("sampling", "each"), [("over", 148), ("smote", 148), ("under", 16)])
def test_sampling_evens_out_the_training_classes_only(run, rows, monkeypatch, sampling, each):
    rare = [r for r in rows if r.split == "test" or not r.label.offensive or r.id % 18 == 1]
    seen = {}

    class Spy:
        def fit(self, features, classes, **weights):
            seen["classes"] = Counter(classes.tolist())
            return self

        def predict(self, features):
            seen["asked"] = features.shape[0]
            return [0] * features.shape[0]

    monkeypatch.setattr(baselines, "_classifier", lambda trial: Spy())
    run(f"svm:sampling={sampling}", rows=rare)
    assert seen == {"classes": {0: each, 1: each}, "asked": 18 + 120}


def test_a_search_chooses_on_dev_even_if_test_would_choose_otherwise(run, rows):
    flipped = [
        replace(row, label=replace(HARMLESS, offensive=not row.label.offensive))
        if row.split == "test"
        else row
        for row in rows
    ]
    [result] = run("knn:n_neighbors=296,n_neighbors=15", rows=flipped)
    assert result.chosen == {"n_neighbors": 15}
    assert headline(result) < 0.3 < 0.8 < result.dev


def test_gains_are_against_the_first_and_jobs_change_nothing(run):
    floor, svm = run("majority", "svm", folds=3, seeds=2)
    assert (headline(floor), floor.gain, svm.spread) == (pytest.approx(1 / 3, abs=0.02), None, 0)
    assert svm.gain["value"] == pytest.approx(1 - headline(floor), abs=1e-3)
    assert run("majority", "svm", folds=3, seeds=2, jobs=2)[1].gain == svm.gain


def test_a_class_of_one_post_does_not_stretch_the_interval(run, rows):
    rare = replace(rows[0], id="rare", text="Unlike any other", label=Label(True, True))
    [result] = run("svm", scheme="verdict", rows=[*rows, rare])
    assert result.figures["macro-F1"] == pytest.approx(
        dict.fromkeys(("value", "low", "high"), 2 / 3), abs=0.01
    )


def test_the_default_methods_need_no_extra(run, monkeypatch):
    for name in ("imblearn", "Stemmer", "stopwordsiso", "inference.compare.hashtags"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(text, "_stemmer", text._stemmer.__wrapped__)
    text._prepare_word.cache_clear()
    assert not any(result.error for result in run(*default_methods(Classes("offensive"))))


def test_a_failing_method_does_not_lose_the_others(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    *failed, svm = run("xgboost", "encoder:name=/nowhere", "language-model", "svm")
    causes = ["[compare]", "cannot be used", "No language model is set"]
    assert all(cause in result.error for cause, result in zip(causes, failed, strict=True))
    assert headline(svm) == 1


@pytest.mark.parametrize(
    ("title", "scheme", "message"),
    [
        ("bert", "offensive", "no method bert"),
        ("svm:c=1", "offensive", "no option c"),
        ("svm:C=0", "offensive", "above 0"),
        ("gru:batch=" + "9" * 400, "offensive", "at most 10,000"),
        ("svm:C=nan", "offensive", "above 0"),
        ("gru:epochs=1.5", "offensive", "whole number"),
        ("svm:stem=yes", "offensive", "true or false"),
        ("gru:sampling=smote", "offensive", "TF-IDF methods only"),
        ("knn:sampling=weighted", "offensive", "cannot weigh"),
        ("svm", "spans", "cannot mark spans"),
        ("encoder:loss=dual", "spans", "for classes"),
    ],
)
def test_a_bad_method_is_refused_before_anything_runs(run, title, scheme, message):
    with pytest.raises(CompareError, match=message):
        run(title, scheme=scheme)


def test_word_vectors_carry_a_class_to_words_that_training_never_met(run, rows, tmp_path):
    path = tmp_path / "words.vec"
    path.write_text(f"2 4\r\n{SLUR} 3 -3 3 -3 \r\nGlorb 3 -3 3 -3 \r\n", "utf-8-sig")
    renamed = [
        replace(r, text=r.text.replace(SLUR, "glorb")) if r.split == "test" else r for r in rows
    ]
    plain = "gru:width=16,rate=0.01"
    without, given = run(plain, f"{plain},vectors={path}", rows=renamed)
    assert headline(without) < 0.8 < 0.95 < headline(given)


@pytest.mark.parametrize("line", ["b 1", "b 1 x", "b 1 nan", "b"])
def test_a_bad_line_of_vectors_is_named(tmp_path, line):
    (tmp_path / "bad").write_text(f"a 1 2\n{line}\n")
    with pytest.raises(CompareError, match="line 2"):
        read_vectors(tmp_path / "bad", {"a", "b"}, str)


def test_retraining_teaches_hakems_model_what_it_missed(run):
    before, after = run("hakem", "hakem:retrain=true", scheme="spans")
    assert headline(before) < 0.5 < 0.9 < headline(after)


def test_a_language_model_gets_shots_from_train_and_its_spans_are_aligned(run, rows, model_server):
    spans = [{"text": SLUR[:-1] + "i", "category": "insult"}]
    model_server.answer = says({"verdict": "offensive", "spans": spans})
    [result] = run("language-model:shots=2", scheme="spans", endpoint=model_server.endpoint())
    assert result.figures["category"]["value"] == 1
    shown = " ".join(each["content"] for each in model_server.requests[0]["messages"][:-1])
    shots = [row for row in rows if row.text in shown]
    assert sorted((r.split, r.label.offensive) for r in shots) == [
        ("train", False),
        ("train", True),
    ]


def test_a_language_model_that_keeps_failing_is_given_up(run, model_server):
    model_server.answer = completion("I would rather not.")
    [result] = run("language-model", endpoint=model_server.endpoint())
    assert "10 replies in a row failed" in result.error


def test_nor_does_any_other_failure_lose_them(run, monkeypatch, tmp_path):
    (tmp_path / "model.json").write_text("{}")
    monkeypatch.setattr(majority, "answer", lambda trial: torch.empty(10**16))
    *failed, svm = run("majority", f"hakem:folder={tmp_path}", "svm")
    assert all(result.error for result in failed)
    assert headline(svm) == 1


def test_a_killed_process_keeps_the_finished_runs(run, monkeypatch):
    def killed_after_one(calls):
        function, arguments, _ = next(calls)
        yield function(*arguments)
        raise TerminatedWorkerError

    monkeypatch.setattr(running, "Parallel", lambda *_, **options: killed_after_one)
    svm, knn = run("svm", "knn", jobs=2)
    assert headline(svm) == 1 and "fewer --jobs" in knn.error


@pytest.mark.parametrize("tokens", [1, 513])
def test_tokens_that_the_encoder_cannot_read_are_refused(run, encoder, tokens):
    assert "from 3 to 512" in run(f"{encoder},tokens={tokens}")[0].error


def test_roberta_reads_two_tokens_fewer_than_it_has_positions():
    sizes = dict.fromkeys(("vocab_size", "hidden_size", "intermediate_size"), 12)
    model = RobertaModel(RobertaConfig(num_hidden_layers=1, max_position_embeddings=514, **sizes))
    with pytest.raises(CompareError, match="to 512 "):
        _check_tokens(513, model)


@pytest.mark.parametrize("scheme", ["offensive", "spans"])
def test_the_encoder_takes_empty_and_very_long_posts(run, rows, encoder, scheme):
    texts = {"train": ["", "busy " * 2000], "test": ["\N{ZERO WIDTH SPACE}!", "here " * 2000]}
    odd = [Row(0, text, HARMLESS, "en", split) for split in texts for text in texts[split]]
    title = encoder.replace("epochs=8", "epochs=1,tokens=512,batch=4")
    assert not run(title, scheme=scheme, rows=[*rows[110:140], *odd])[0].error
