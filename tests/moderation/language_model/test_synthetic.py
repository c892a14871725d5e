import json
from io import StringIO
from itertools import count

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError
from django.utils import timezone

from annotations.formats.catalogue import FORMATS
from annotations.label import HARMLESS, Label
from annotations.models import Example, StoredLabel, Term
from annotations.rows import RowError, read_rows
from inference.evaluation.files import evaluate_file
from moderation.find.bulk import decide_in_bulk
from moderation.language_model.work import ask_once
from moderation.models import Commission, LanguageModel, Outbox, Post, Queue, Review, User
from moderation.privacy.erasure import erase
from tests.exports import export_to, exported, store
from tests.helpers import NONE, arrive, draw, session_of, store_scores
from tests.language_model import says
from tests.training import WordScorer, import_rows

TEXT = "You will regret coming here, number 0"
THREAT = Label(False, True, categories=("threat",))


@pytest.fixture
def writer(configure, model_server, monkeypatch):
    monkeypatch.setattr("moderation.management.commands.write_examples.REST_SECONDS", 0)
    texts = (f"You will regret coming here, number {n}" for n in count())
    model_server.answer = lambda handler: says(
        {"posts": [next(texts) for _ in range(model_server.asked[-1]["count"])]}
    )(handler)
    configure(queues=[])
    return model_server


@pytest.fixture
def written(writer):
    write(1)
    store_scores(0.8)


@pytest.fixture
def decided(written, first):
    first.decide(at_desk()[1], {"verdict": "offensive"})


def write(count, *flags):
    flags = flags or ("--category", "threat")
    call_command("write_examples", *flags, "--language=en", f"--count={count}", stdout=StringIO())


def ask_on_page(admin, wanted):
    term = Term.objects.get(key="threat").pk
    return admin.post("/synthetic/", {"term": term, "language": "en", "wanted": wanted})


def at_desk():
    queue = Queue.objects.get(name="Synthetic examples")
    page = session_of("first").post(f"/review/next/?queue={queue.pk}")
    return page.text, {"id": Review.objects.latest("id").pk}


def import_file(path, command, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    call_command(command, path, stdout=StringIO(), stderr=StringIO())


def test_the_worker_writes_what_the_page_asked_for_after_training_shots(admin, writer):
    import_rows([(f"a threat in {split}", THREAT, split) for split in ("train", "dev", "test")])
    import_rows([("kind words", HARMLESS, "train")])
    ask_on_page(admin, 7)
    while ask_once():
        pass
    assert [(each["count"], each["examples"]) for each in writer.asked] == [
        (5, ["a threat in train"]),
        (2, ["a threat in train"]),
    ]
    assert (Post.objects.count(), StoredLabel.objects.count()) == (7, 4)
    assert "7 / 7" in admin.get("/synthetic/").text


def test_only_a_persons_decision_makes_the_label(written, first):
    assert first.lease().status_code == 204
    assert exported("--predictions") == []
    page, review = at_desk()
    assert "Model-written" in page
    first.decide(review, NONE)
    [row] = exported()
    assert (row["text"], row["verdict"], row["synthetic"]) == (TEXT, "none", True)
    assert not Outbox.objects.exists()


def test_a_bulk_decision_makes_none(written):
    revisions, token = [Post.objects.get().revision_id], "0" * 32
    decide_in_bulk(revisions, "hate", "remove", token=token, by=User.objects.get())
    assert not StoredLabel.objects.exists()


def test_no_copy_leaves_the_training_split_even_before_the_decision(written, forum, first):
    draw(blind=100)
    arrive(forum, "1", 0.8, f"@ali {TEXT}")
    first.judge(NONE)
    import_rows([(TEXT.upper(), THREAT, "test"), (TEXT, THREAT, "dev")])
    assert [(row["split"], row["synthetic"]) for row in exported()] == [("train", True)] * 3
    with pytest.raises(IntegrityError):
        Example.objects.update(split="test")


def test_a_recited_test_text_is_not_taken(writer):
    import_rows([(TEXT.upper(), THREAT, "test")])
    write(2, "--target", "disability")
    assert Post.objects.count() == 2 and not Post.objects.filter(revision__text=TEXT)
    assert Example.objects.get(synthetic=False).split == "test"


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "label-studio"])
def test_the_mark_survives_an_export(decided, tmp_path, format):
    store("real")
    path = tmp_path / f"labels{FORMATS[format].suffix}"
    export_to(path, "--format", format)
    assert [row["id"] for row in exported("--only", "real")] == ["real"]
    assert "which a model wrote: 1." in next(tmp_path.glob("*.md")).read_text()
    assert [row.synthetic for row in read_rows(path)] == [True, False]
    Example.objects.all().delete()
    call_command("import_labels", path, stdout=StringIO(), stderr=StringIO())
    assert [row["synthetic"] for row in exported()] == [True, False]


def test_a_file_cannot_make_a_test_text_or_a_post_of_one(db, tmp_path):
    import_rows([("a real one", HARMLESS, "test")])
    row, path = {"verdict": "hate", "split": "test", "synthetic": True}, tmp_path / "rows.jsonl"
    rows = [row | {"text": text} for text in ("A real one", "a new one")]
    import_file(path, "import_labels", *rows)
    assert [(each["text"], each["split"]) for each in exported()] == [
        ("a real one", "test"),
        ("a new one", "train"),
    ]
    assert {each.split for each in read_rows(path)} == {"train"}
    import_file(path, "import_posts", *rows, {"text": "a shirt", "synthetic": "nylon"})
    assert Post.objects.get().revision.text == "a shirt"


def test_erasing_an_undecided_one_leaves_no_text(written):
    erase(Post.objects.all(), cause="admin")
    assert not Example.objects.exists()


@pytest.mark.parametrize(
    ("reply", "reason", "kept"), [("No.", "declined", 0), ({"posts": [TEXT]}, "nothing new", 1)]
)
def test_it_gives_up_on_a_model_that_brings_nothing(admin, writer, reply, reason, kept):
    writer.answer = says(reply)
    with pytest.raises(CommandError, match=reason):
        write(3)
    assert (Post.objects.count(), len(writer.calls)) == (kept, kept + 5)
    assert reason in admin.get("/synthetic/").text


def test_a_request_outlasts_an_outage_and_can_be_cancelled(admin, writer):
    writer.answer = 503
    ask_on_page(admin, 7)
    for _ in range(6):
        LanguageModel.objects.update(leased_until=timezone.now())
        assert ask_once()
    admin.post(f"/synthetic/{Commission.objects.get(state='open').pk}/cancellation/")
    assert Commission.objects.get().state == "cancelled"


def test_nothing_is_asked_without_a_model_or_of_an_unknown_class(admin):
    assert ask_on_page(admin, 7).status_code == 200
    with pytest.raises(CommandError, match="No language model"):
        write(1)
    with pytest.raises(CommandError, match="The targets are: ethnicity"):
        write(1, "--target", "threat")
    assert not Commission.objects.exists()


def test_evaluate_leaves_them_out(tmp_path):
    row, path = {"text": TEXT, "verdict": "none", "language": "en"}, tmp_path / "rows.jsonl"
    path.write_text(json.dumps(row | {"synthetic": True}))
    with pytest.raises(RowError, match="only synthetic"):
        evaluate_file({}, path, None)
    path.write_text(f"{path.read_text()}\n{json.dumps(row | {'text': 'a real one'})}")
    assert evaluate_file({"en": WordScorer([])}, path, None)["overall"]["posts"] == 1


def test_a_synthetic_copy_in_the_same_file_takes_no_real_text_out_of_test(db, tmp_path):
    real = {"text": "a real one", "verdict": "hate", "split": "test"}
    copy = real | {"text": "A real one", "synthetic": True}
    import_file(tmp_path / "rows.jsonl", "import_labels", real, copy)
    assert [(row["split"], row["synthetic"]) for row in exported()] == [("test", False)]
