import json
import subprocess
from datetime import timedelta
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.models import F

from annotations.models import Dataset, Example, StoredLabel
from inference.versions import serving
from moderation.datasets.filters import Filters
from moderation.datasets.freezing import freeze
from moderation.exports.jobs import request_export
from moderation.exports.options import Options
from moderation.exports.worker import build_waiting
from moderation.find import text_index
from moderation.find.reversal import reverse
from moderation.models import (
    Controls,
    Event,
    Export,
    Import,
    Post,
    Prediction,
    Revision,
    Ruling,
    User,
)
from moderation.pacing import MOST_SECONDS
from moderation.privacy.retention import erase_old
from moderation.scoring.leases import lease_batch
from moderation.scoring.work import store_predictions
from moderation.supervision.gold import gold_answers, usable_gold
from moderation.tasks import watch_backlog
from moderation.triage.chores import catch_up
from tests.helpers import HATE, INSULT, NONE, arrive, automate, draw, prediction, settled

SECRET = "you zqxjkvwsecret, go away"


def erase(forum, post_id="1"):
    return forum.delete(f"/api/v1/posts/{post_id}/").json()


def files_with(word):
    """Read by another process, since closing a file here would drop SQLite's locks on it."""
    # A model's weights hold any few bytes by chance.
    command = ["grep", "-rlai", "--exclude-dir=graphs", word, settings.DATA_DIR]
    found = subprocess.run(command, capture_output=True, text=True)
    return found.stdout.split()


@pytest.mark.sqlite
@pytest.mark.usefixtures("real_commits")
def test_no_file_keeps_a_trace(forum, first, boss, admin):
    random = Random(0)
    crowd = [
        {"id": f"c{n}", "text": "you idiot " * random.randint(1, 90), "language": "en"}
        for n in range(400)
    ]
    for number, post in enumerate(crowd[::4]):
        post |= {"text": f"{post['text']} zqxjkvw{number}", "author": "zqxjkvwauthor"}
    forum.send(crowd)
    while batch := lease_batch():
        store_predictions(batch, [prediction(0.5)] * len(batch), serving())
    arrive(forum, "1", 0.9, "an earlier zqxjkvwsecret " * 900, author="zqxjkvwauthor")
    arrive(forum, "1", 0.9, SECRET, url="https://example.com/zqxjkvw", thread_title="zqxjkvw title")
    arrive(forum, "reply", 0.1, "Rude!", parent_text=SECRET)
    first.do(first.lease().json(), "escalation", note="zqxjkvw note")
    decision = boss.judge(INSULT)
    admin.post(
        f"/api/v1/decisions/{decision['id']}/audit/",
        {"outcome": "overturned", "reason": "zqxjkvw reason", **HATE},
        "application/json",
    )
    forum.post("/api/v1/appeals/", {"id": "1", "reason": "zqxjkvw appeal"})
    for _ in range(30):
        first.judge(NONE)
    request_export(None, Options(redact=False), by=User.objects.get(username="admin"))
    build_waiting()
    for text in (SECRET, "something else"):
        admin.post(
            "/imports/",
            {"kind": "posts", "file": SimpleUploadedFile("a.csv", f'text\n"{text}"'.encode())},
        )
    assert len(files_with("zqxjkvw")) > 1

    assert forum.delete("/api/v1/authors/zqxjkvwauthor/").json() == {"erased": 101, "held": 0}
    assert files_with("zqxjkvw") == []
    assert (Export.objects.get().state, Import.objects.count()) == ("discarded", 1)
    assert not list(Path(settings.DATA_DIR).glob("files/exports/*"))
    assert forum.read("reply")["text"] == "Rude!"


@pytest.mark.sqlite
@pytest.mark.usefixtures("real_commits")
def test_a_large_database_is_rewritten_later_by_a_chore(forum, monkeypatch):
    monkeypatch.setattr("moderation.privacy.scrubbing.ALWAYS_MIB", 0)
    arrive(forum, "1", 0.9, SECRET * 900)
    erase(forum)
    watch_backlog()
    assert Controls.objects.get().unscrubbed
    Controls.objects.update(scrubbed_at=F("scrubbed_at") - timedelta(minutes=5))
    watch_backlog()
    assert not Controls.objects.get().unscrubbed
    assert connection.cursor().execute("PRAGMA freelist_count").fetchone() == (0,)


def test_the_decision_stays_and_the_post_does_not_come_back(forum, first, review, supervisor):
    first.decide(review, INSULT)
    assert [erase(forum)["erased"] for _ in range(2)] == [1, 0]
    for text in ("you idiot, go away", "an edit"):
        assert forum.send({"id": "1", "text": text}).json()["outcome"] == "erased"
    post = forum.read("1")
    assert (post["state"], post["text"], post["decision"]["action"]) == ("erased", "", "hide")
    assert not Example.objects.exists()
    arrive(forum, "reply", 0.1, parent_text="you idiot, go away")
    assert Revision.objects.latest("id").parent_text == ""
    assert Event.objects.filter(kind="post.erased").get().details == {"cause": "source"}
    assert first.do(review, "undo").status_code == 409
    assert forum.post("/api/v1/appeals/", {"id": "1"}).status_code == 409
    for url in ("/posts/", f"/posts/{Post.objects.first().pk}/", "/decisions/"):
        assert "<i>Erased</i>" in supervisor.get(url).text


def test_a_source_erases_only_its_own(forum, source):
    arrive(forum, "1", 0.8, author="a")
    other = source("other")
    assert other.delete("/api/v1/posts/1/").status_code == 404
    assert other.delete("/api/v1/authors/a/").json()["erased"] == 0


@pytest.mark.parametrize("verb", ["decision", "escalation", "skip", "renewal"])
def test_someone_who_holds_it_can_store_nothing(forum, first, second, review, verb):
    erase(forum)
    assert first.do(review, verb, note="It says idiot", **INSULT).status_code == 409
    catch_up()
    assert second.lease().status_code == 204


def test_a_worker_that_holds_it_stores_nothing(forum, first):
    forum.send({"id": "1", "text": SECRET})
    batch = lease_batch()
    erase(forum)
    store_predictions(batch, [prediction()], serving())
    assert (Prediction.objects.count(), lease_batch(), first.lease().status_code) == (0, [], 204)


def test_a_reversal_does_not_queue_it(forum, first):
    automate()
    arrive(forum, "1", 0.99)
    erase(forum)
    reverse(Ruling.objects.all(), by=User.objects.get(username="admin"))
    assert first.lease().status_code == 204


def test_other_peoples_copies_keep_a_label_of_their_own(forum, first):
    arrive(forum, "1", 0.9, "you idiot @ali", author="a")
    arrive(forum, "2", 0.8, "you idiot @veli", author="b")
    first.judge(INSULT, copies=True)
    erase(forum)
    label = StoredLabel.objects.get()
    assert (label.example.text, label.author, label.state) == ("you idiot @veli", "b", "settled")
    assert (label.predicted["verdict"], label.predicted["spans"]) == ("offensive", None)
    assert Example.objects.count() == 1


def test_a_frozen_dataset_says_so_and_an_old_export_does_not_bring_it_back(
    forum, first, review, admin, tmp_path
):
    first.decide(review, INSULT)
    call_command("freeze_dataset", "set")
    call_command("export_dataset", "--dataset", "set", "--raw", "--out", tmp_path / "old.jsonl")
    erase(forum)
    call_command("export_dataset", "--dataset", "set", "--raw", "--out", tmp_path / "new.jsonl")
    assert json.loads((tmp_path / "new.jsonl").read_text())["state"] == "erased"
    assert "erased" in admin.get(f"/datasets/{Dataset.objects.get().pk}/").text.lower()
    call_command("import_labels", tmp_path / "old.jsonl")
    call_command("import_posts", tmp_path / "old.jsonl")
    assert (settled(), Post.objects.count()) == ([], 1)


@pytest.mark.parametrize("flags", [(), ("--no-pseudonyms",), ("--no-redaction",)])
def test_an_old_export_with_other_ids_or_text_does_not_bring_it_back(forum, first, tmp_path, flags):
    for id, text in (("1", "you idiot @ali, call 0532 123 45 67"), ("2", "you idiot, go")):
        arrive(forum, id, 0.8, text)
        first.judge(INSULT)
    call_command("export_dataset", *flags, "--out", old := tmp_path / "old.jsonl")
    erase(forum)
    call_command("import_labels", old)
    call_command("import_posts", old)
    assert set(Example.objects.values_list("text", flat=True)) == {"you idiot, go"}
    assert set(Revision.objects.values_list("text", flat=True)) == {"", "you idiot, go"}


def test_a_label_that_came_back_under_its_pseudonym_goes_too(forum, first, review, tmp_path):
    first.decide(review, INSULT)
    call_command("export_dataset", "--out", tmp_path / "old.jsonl")
    call_command("import_labels", tmp_path / "old.jsonl")
    assert len(settled()) == 2
    erase(forum)
    assert not Example.objects.exists()


def test_a_hold_puts_erasure_off_until_an_admin_lifts_it(forum, review, supervisor, admin):
    url = f"/posts/{Post.objects.get().pk}/hold/"
    supervisor.post(url)
    assert erase(forum) == {"erased": 0, "held": 1}
    assert "you idiot, go away" in admin.get("/privacy/").text
    assert supervisor.post(url, {"lift": ""}).status_code == 403
    admin.post(url, {"lift": ""})
    assert forum.read("1")["state"] == "erased"
    assert "has been erased" in supervisor.post(url, follow=True).text


@pytest.mark.usefixtures("real_commits")
def test_a_hold_stays_if_the_erasure_that_it_put_off_fails(forum, admin, monkeypatch):
    arrive(forum, "1", 0.8, SECRET)
    admin.post(url := f"/posts/{Post.objects.get().pk}/hold/")
    erase(forum)
    with monkeypatch.context() as busy, pytest.raises(OperationalError):
        busy.setattr("moderation.privacy.erasure.erase_labels", Mock(side_effect=OperationalError))
        admin.post(url, {"lift": ""})
    assert "Lift the hold and erase" in admin.get(url.removesuffix("hold/")).text
    admin.post(url, {"lift": ""})
    assert (forum.states("1"), files_with("zqxjkvw")) == (["erased"], [])


def test_an_admin_confirms_before_anything_is_erased(forum, admin):
    for post_id, author in ("1a", "2a", "3b"):
        arrive(forum, post_id, 0.8, author=author)
    form = {"source": Post.objects.first().source_id, "by": "author", "q": "a"}
    assert "No post matches" in admin.post("/privacy/erasure/", form | {"q": "c"}).text
    assert "Posts to erase: 2" in admin.post("/privacy/erasure/", form).text
    assert forum.states("1") == ["queued"]
    admin.post("/privacy/erasure/", form | {"confirmed": ""})
    assert forum.states("1", "2", "3") == ["erased", "erased", "queued"]


def test_retention_is_off_until_set_and_spares_holds(forum, admin):
    arrive(forum, "old", 0.8)
    arrive(forum, "held", 0.8)
    admin.post(f"/posts/{Post.objects.latest('id').pk}/hold/")
    Revision.objects.update(received_at=F("received_at") - timedelta(days=31))
    arrive(forum, "new", 0.8)
    assert "Posts to erase: 1" in admin.post("/privacy/", {"days": 30}).text
    assert not erase_old()
    admin.post("/privacy/", {"days": 30, "confirmed": ""})
    assert [erase_old(), erase_old()] == [True, False]
    assert forum.states("old", "held", "new") == ["erased", "queued", "queued"]
    assert not Post.objects.filter(erasure_due=True).exists()


def test_an_erased_copy_holds_up_no_overturned_label(forum, first, boss):
    for post_id in "abc":
        arrive(forum, post_id, 0.8, "you idiot, go away")
    first.judge(HATE, copies=True)
    erase(forum, "c")
    boss.audit(forum.read("b")["decision"], "overturned", reason="Banter", **NONE)
    assert settled() == [("none", "audited")]


def test_only_the_exports_that_could_hold_it_go(forum, first, admin):
    user = User.objects.get(username="admin")
    for name in "ab":
        arrive(forum, name, 0.8)
        first.judge(INSULT)
        request_export(freeze(name, Filters(), by=user), Options(), by=user)
    build_waiting()
    erase(forum, "b")
    assert [each.state for each in Export.objects.order_by("id")] == ["ready", "discarded"]


def test_its_twins_in_a_collection_and_among_imported_labels_go_too(forum, tmp_path):
    arrive(forum, "1", 0.8, SECRET)
    (posts := tmp_path / "a.csv").write_text(f'id,text\n1,"{SECRET}"\n2,"{SECRET}"')
    (labels := tmp_path / "b.csv").write_text(f'text,label\n"{SECRET}",hate')
    call_command("import_posts", posts, "--collection", "Study")
    call_command("import_labels", labels)
    erase(forum)
    assert (Post.objects.get(erased_at=None).external_id, settled()) == ("2", [])


def test_a_held_reply_gives_up_its_erased_parent_with_the_hold(forum, admin):
    arrive(forum, "1", 0.8, SECRET)
    arrive(forum, "reply", 0.1, parent_text=SECRET)
    admin.post(url := f"/posts/{Post.objects.latest('id').pk}/hold/")
    erase(forum)
    assert Revision.objects.latest("id").parent_text == SECRET
    admin.post(url, {"lift": ""})
    assert Revision.objects.latest("id").parent_text == ""


def test_gold_answers_still_count_and_an_appeal_lapses(forum, first, second, supervisor, review):
    first.decide(review, INSULT)
    supervisor.post(f"/gold/{Post.objects.get().pk}/")
    arrive(forum, "2", 0.8)
    draw(gold=100)
    second.judge(INSULT)
    forum.post("/api/v1/appeals/", {"id": "1"})
    erase(forum)
    assert (gold_answers().count(), usable_gold().count()) == (1, 0)
    assert forum.read("1")["appeal"]["state"] == "lapsed"


def test_a_long_erasure_lets_other_writers_in_between_its_batches(forum, monkeypatch):
    def note_pause(seconds):
        pauses.append((seconds, Post.objects.exclude(erased_at=None).count()))

    pauses = []
    forum.send([{"id": str(n), "text": f"post {n}", "author": "a"} for n in range(5)])
    monkeypatch.setattr("moderation.privacy.erasure.AT_ONCE", 2)
    monkeypatch.setattr("moderation.pacing.BREATH_SECONDS", 0.1)
    monkeypatch.setattr("moderation.pacing.time", SimpleNamespace(sleep=note_pause))
    assert forum.delete("/api/v1/authors/a/").json()["erased"] == 5
    assert pauses == [(0.1, 2), (0.1, 4)]


def test_retention_takes_few_posts_at_once_only_where_an_index_must_be_wiped(forum):
    forum.send([{"id": str(n), "text": f"post {n}", "language": "en"} for n in range(40)])
    Revision.objects.update(received_at=F("received_at") - timedelta(days=2))
    Controls.objects.update(retention_days=1)
    assert erase_old()
    assert Post.objects.exclude(erased_at=None).count() == (25 if text_index.is_available() else 40)


def test_retention_may_work_for_a_third_of_the_day():
    assert MOST_SECONDS / settings.CELERY_BEAT_SCHEDULE["apply_retention"]["schedule"] >= 1 / 3
