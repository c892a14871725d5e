import hashlib
import json
import subprocess
import sys
import time

import pytest
from django.core.management import CommandError, call_command

from annotations.formats.catalogue import FORMATS
from annotations.models import Example
from annotations.schemes import EXPORT_SCHEMES
from moderation.exports.writing import files_under
from moderation.intake.local import load_samples
from moderation.models import Event
from tests.exports import export_to, exported, marked, marking, store
from tests.helpers import INSULT, arrive, automate, store_scores
from tests.site import Site

pytestmark = pytest.mark.django_db

TEXT = "@ali_42 🚀 sen salaksın\r\nara 0532 123 45 67"
VALUE = marking(TEXT, "salaksın", verdict="hate", targets=["religion"], groups=[], intensity=2.5)
PREDICTION = marking(TEXT, "sen") | {"scores": {"offensive": 0.9, "hate": 0.1}}


@pytest.fixture
def labels():
    store("post-4711", TEXT, VALUE, "tr", author="ali_42", labeller="ayse", predicted=PREDICTION)
    store("post-4711", TEXT, VALUE, "tr", state="vote", labeller="ayse")
    store("2", "كلام", {"verdict": "none", "spans": []}, "ar", method="imported", by_model=True)
    store("3", "unknown details", {"offensive": True}, origin="a|b <img>")
    Example.objects.update(split="train")
    Example.objects.filter(language="ar").update(split="dev")
    call_command("freeze_dataset", "set")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in files_under(folder)}


def test_the_default_export_names_nobody(labels, tmp_path):
    export_to(tmp_path / "out.jsonl", "--format", "jsonl")
    files = contents(tmp_path)
    assert list(files) == ["out.jsonl", "out.jsonl.card.md"]
    for secret in (b"ali_42", b"ayse", b"post-4711", b"0532 "):
        assert secret not in b"".join(files.values())
    row, *others = map(json.loads, files["out.jsonl"].splitlines())
    assert (row["text"], len(others)) == ("@user 🚀 sen salaksın\r\nara PHONE", 2)
    assert marked(row["text"], row["prediction"]["spans"] + row["spans"]) == ["sen", "salaksın"]
    assert Event.objects.get(kind="labels.exported").details["redact"] is True


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("--raw", (True, True)),
        ("--no-redaction", (True, False)),
        ("--no-pseudonyms", (False, True)),
    ],
)
def test_each_protection_can_be_turned_off(labels, flag, expected):
    row = exported(flag, raw=False)[0]
    assert (row["text"] == TEXT, (row["id"], row["author"]) == ("post-4711", "ali_42")) == expected


def test_every_format_exports_the_same_bytes_later(labels, tmp_path):
    for folder in (tmp_path / "now", tmp_path / "later"):
        folder.mkdir()
        for name, format in FORMATS.items():
            export_to(folder / f"{name}{format.suffix}", "--format", name, "--dataset", "set")
        store("4")
        time.sleep(1)  # a clock in a file would show
    files = contents(tmp_path / "now")
    assert files == contents(tmp_path / "later")
    cards = [text.decode() for name, text in files.items() if name.endswith(".md")]
    assert len(cards) == len(FORMATS)
    assert all(f"`{hashlib.sha256(files['jsonl.jsonl']).hexdigest()}`" in card for card in cards)
    for name in files.keys() - {name for name in files if name.endswith(".md")}:
        assert hashlib.sha256(files[name]).hexdigest() in "".join(cards)


def test_the_card_gives_counts_origins_and_agreement(labels, tmp_path):
    for number, verdicts in enumerate(["hate hate", "none none", "none none", "hate none"]):
        store(f"v{number}", origin="voted")
        for verdict in verdicts.split():
            store(f"v{number}", None, {"verdict": verdict}, origin="voted", state="vote")
    export_to(tmp_path / "out", "--scheme", "arabic-7")
    card = (tmp_path / "out.card.md").read_text()
    for line in (
        "| Settled labels | 7 |",
        "| forum | 1 | 1 |",
        r"| a\|b \<img\> | 1 | 0 |",
        "| ar | 0 | 1 | 0 | 1 |",
        "| scheme_arabic_7 | train | dev | test | all |",
        "| verdict | 4 | 0.533 |",  # 1 - (7 * 2) / (2 * 3 * 5)
        "| PHONE | 1 |",
    ):
        assert line in card


def test_load_dataset_reads_the_exports(labels, tmp_path, forum):
    from datasets import load_dataset

    def load(*names, **options):
        return load_dataset(*map(str, names), cache_dir=str(tmp_path / "cache"), **options)

    arrive(forum, "unreviewed", 0.9)
    flags = ["--votes", "--predictions", *(f"--scheme={name}" for name in EXPORT_SCHEMES)]
    for name in ("huggingface", "jsonl", "csv"):
        export_to(tmp_path / name, "--format", name, "--raw", *flags)
    rows, splits = exported(*flags), load(tmp_path / "huggingface")
    assert splits.num_rows == {"train": 2, "validation": 1}
    assert (splits["train"][1], splits["validation"][0]) == (rows[2], rows[1])
    assert splits["validation"].features == splits["train"].features
    first = splits["train"][0]
    assert (first["text"], first["spans"], first["intensity"]) == (TEXT, VALUE["spans"], 2.5)
    assert [first[name] for name in first if name.startswith("scheme_")] == [
        *("hate", "insult_or_threat", "insult", "hateful", "religion", ["religion"])
    ]
    assert load(tmp_path / "huggingface", "votes")["train"].to_list()[0]["state"] == "vote"
    [guessed] = load(tmp_path / "huggingface", "predictions").values()
    assert guessed[0]["prediction"]["scores"]["offensive"] == 0.9
    for builder, name in (("json", "jsonl"), ("csv", "csv")):
        loaded = load(builder, data_files=str(tmp_path / name), split="train")
        assert list(loaded["state"]) == [row["state"] for row in rows]
        assert loaded[1]["text"] == "كلام"


def test_predictions_are_of_unreviewed_posts_and_marked_as_the_models(forum, first, review):
    store_scores(*[0.5] * load_samples())
    first.decide(review, INSULT)
    automate()
    arrive(forum, "waiting", 0.6, "YOU idiot, go away", author="ali")
    arrive(forum, "hidden", 0.95)
    arrive(forum, "edited", 0.6, "you idiot, once")
    arrive(forum, "edited", 0.2, "sorry")
    arrive(forum, "foreign", 0.6, language="ru")
    forum.send({"id": "unscored", "text": "a"})
    Example.objects.update(split="test")
    assert len(exported()) == 1
    _, *rows = exported("--predictions")
    assert [(row["id"], row["verdict"]) for row in rows] == [
        ("waiting", "offensive"),
        ("hidden", "offensive"),
        ("edited", "none"),
    ]
    assert {(r["state"], r["by_model"], r["labeller"]) for r in rows} == {("predicted", True, None)}
    assert (rows[0]["split"], rows[0]["author"]) == ("test", "ali")
    flags = "--predictions", "--category", "insult", "--queue", rows[0]["queue"]
    assert [r["id"] for r in exported(*flags) if r["by_model"]] == ["waiting", "hidden"]
    assert exported("--predictions", "--language", "ar") == []


def test_an_erased_row_is_said_to_be_erased(labels, tmp_path, admin):
    Example.objects.filter(text=TEXT).delete()
    erased, *others = exported("--dataset", "set")
    known = {name: value for name, value in erased.items() if value is not None}
    assert (known, len(others)) == ({"state": "erased", "language": "tr", "split": "train"}, 2)
    said = export_to(tmp_path / "out", "--dataset", "set", "--format", "huggingface")
    assert "Rows left out (erased): 1" in said
    assert "| Erased since the dataset was frozen | 1 |" in (tmp_path / "out/README.md").read_text()
    assert "Erased: 1" in admin.get("/datasets/").text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--dataset other", "frozen so far: set v1"),
        ("--dataset set --dataset-version 0", "no such dataset"),
        ("--dataset-version 1", "needs --dataset"),
        ("--dataset set --language tr", "fixed when it was frozen"),
        ("--format conll-bio --scheme 2-class", "no columns"),
        ("--format huggingface", "new or empty"),
        ("--format csv", "not a file"),
        ("--since dün", "--since"),
    ],
)
def test_the_command_explains_what_it_refuses(labels, tmp_path, flags, message):
    (tmp_path / "mine").write_text("kept")
    with pytest.raises(CommandError, match=message):
        export_to(tmp_path, *flags.split())
    assert contents(tmp_path) == {"mine": b"kept"}


def test_a_failure_leaves_the_earlier_export_whole(labels, tmp_path, monkeypatch):
    export_to(tmp_path / "out")
    before = contents(tmp_path)
    monkeypatch.setattr("moderation.exports.writing.pseudonymise", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        export_to(tmp_path / "out")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_of_nothing_still_has_its_card(tmp_path, name):
    if FORMATS[name].is_folder:
        (tmp_path / "out").mkdir()
    export_to(tmp_path / "out", "--format", name)
    [card] = tmp_path.rglob("*.md")
    assert "| Settled labels | 0 |" in card.read_text()


def test_standard_output_holds_only_rows_on_an_empty_data_folder(tmp_path):
    done = Site(tmp_path).run("export_dataset")
    assert (done.stdout, "Rows: 0." in done.stderr) == ("", True)


def test_the_pages_load_no_format_library():
    script = "import sys, hakem.wsgi, hakem.urls; print({'pyarrow', 'xlsxwriter'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
