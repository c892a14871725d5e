"""Put a row in every table, with invented posts, and through the site's own code where it can."""

import json
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.test.utils import setup_test_environment
from django.utils import timezone

from annotations.label import HARMLESS
from annotations.models import StoredLabel, Term
from annotations.taxonomy import DEFAULT_TAXONOMY
from inference.training.pretrained import from_pretrained
from inference.versions import serving
from inference.weights import save_model
from moderation import models as tables
from moderation.capacity.surveys import draw_survey
from moderation.datasets.filters import Filters
from moderation.datasets.freezing import freeze
from moderation.exports.jobs import request_export
from moderation.exports.options import Options
from moderation.exports.worker import build_waiting
from moderation.figures.keeping import keep_tallies
from moderation.find.text_index import index_some
from moderation.imports.jobs import accept_upload
from moderation.language_model.commissions import cancel, commission
from moderation.models import Outbox, Post, Queue, Role, Route, Source, WatchTerm
from moderation.people.accounts import add_user
from moderation.people.keys import add_key, add_source_key
from moderation.privacy.holds import hold
from moderation.supervision.gold import mark_gold
from moderation.training.doubts import doubt_some
from moderation.training.leases import lease_run
from moderation.training.promotion import promote
from moderation.training.runs import request_run
from moderation.training.work import carry_out
from moderation.triage.chores import catch_up
from moderation.triage.queues import save_queue, save_route
from moderation.watch.lists import watch_term, watch_thread
from moderation.webhooks.endpoints import add_endpoint, pause
from moderation.webhooks.publishing import publish_due
from tests.conftest import Caller
from tests.helpers import (
    INSULT,
    NONE,
    PASSWORD,
    arrive,
    automate,
    draw,
    prediction,
    session_of,
    store_scores,
)
from tests.inference.test_encoders import save_encoder
from tests.training import import_rows

TEXTS = {
    "en": 'you goose, that was my "last" biscuit\r\n\ttab \\N back\\slash 👨\u200d👩\u200d👧 ',
    "tr": "sen şapşal mısın, İstanbul'da çay ılık içilmez",
    "ar": "يا لك من كَسُول، تأخرتَ عن المكتبة\u200f",
}


def fill():
    """Returns what people and platforms outside the site would hold."""
    setup_test_environment()
    admin, supervisor, moderator = (
        add_user(name=role, role=role, password=PASSWORD) for role in reversed(Role.values)
    )
    forum = Caller(key := add_source_key("forum"))
    endpoint, secret = add_endpoint(
        Source.objects.get(), url="https://forum.invalid/", types=Outbox.Type.values, by=admin
    )
    pause(endpoint, by=admin)
    Client().post("/login/", {"username": "admin", "password": "a slip of the finger"})
    draw(blind=0, audit=0, gold=0)
    _moderate(forum, Caller(add_key(user=moderator)), supervisor)
    _steer(forum, admin, supervisor)
    _train(admin)
    _exchange_files(forum, admin)
    _stand_in_for_other_servers(admin)
    forum.send({"id": "unscored", "text": "Is anyone there?", "language": "en"})
    publish_due()
    _count_ahead()
    return {
        "source_key": key,
        "webhook_secret": secret,
        "feed": forum.get("/api/v1/events/").json(),
    }


def _moderate(forum, moderator, supervisor):
    context = {"author": "a1", "thread_id": "t1", "thread_title": "Tea", "parent_text": "Hello"}
    decisions = []
    for language, text in TEXTS.items():
        arrive(forum, language, 0.8, text, language=language, **context)
        decisions.append(
            moderator.judge(INSULT | {"spans": [{"start": 0, "end": 2, "category": "insult"}]})
        )
    boss = Caller(add_key(user=supervisor))
    boss.audit(decisions[0])
    boss.audit(decisions[1], "overturned", reason="It is between friends.", **NONE)
    mark_gold(Post.objects.get(external_id="en"), by=supervisor)
    hold(Post.objects.get(external_id="tr"), by=supervisor)
    forum.post("/api/v1/appeals/", {"id": "ar", "reason": "كانت مزحة"})
    arrive(forum, "erased", 0.8, "you goose, ask @someone")
    moderator.judge(INSULT)
    arrive(forum, "edited", 0.3, "The bus is late", created_at="2026-12-31T23:59:59.000001Z")
    arrive(forum, "edited", 0.3, "The bus is very late", edited_at="2027-01-01T00:00:00Z")
    forum.post("/api/v1/reports/", {"id": "edited", "reporter": "r1", "reason": "Off topic"})
    moderator.lease()
    session_of("moderator").post("/wellbeing/", {"mask_spans": "on", "break_minutes": 45})


def _steer(forum, admin, supervisor):
    save_queue(queue := Queue(name="Türkçe"), [supervisor], by=admin)
    save_route(Route(queue=queue, languages=["tr"]), by=admin)
    forum.send([{"id": f"n{n}", "text": f"Tea at table {n}", "language": "en"} for n in range(12)])
    store_scores(*(number / 12 for number in range(12)))
    with patch("moderation.capacity.surveys.FEWEST_POSTS", 10):
        draw_survey(by=admin)
    automate()
    arrive(forum, "allowed", 1e-7, "Good morning")
    insult, later = Term.objects.get(key="insult"), timezone.now() + timedelta(days=7)
    watch_term(WatchTerm(phrase="goose", category=insult, user=supervisor, expires_at=later))
    watch_thread(Source.objects.get(), "t1", hours=1, by=supervisor)
    catch_up()


def _train(admin):
    """A real model folder goes live for Arabic. Its weights are zeros, which pack small."""

    def retrain(course, out, device):
        with TemporaryDirectory() as folder:
            model = from_pretrained(save_encoder(Path(folder)), DEFAULT_TAXONOMY, [])
        for weights in model.network.parameters():
            torch.nn.init.zeros_(weights)
        torch.nn.init.constant_(model.network.post_head.bias, -1)
        save_model(out, model, small=True)
        yield from ()

    splits = ["train"] * 4 + ["dev", "test"]
    import_rows([(f"صباح الخير {n}", HARMLESS, split) for n, split in enumerate(splits)], "ar")
    request_run(by=admin, languages=["ar"])
    with (
        patch("moderation.training.work.retrain", retrain),
        patch("moderation.training.comparing.bundled_rows", lambda *_: []),
    ):
        carry_out(run := lease_run())
    promote(run, by=admin, reason="It is only a sample.")
    with _an_hour_later():
        while doubt_some():
            pass
    label, said = StoredLabel.objects.latest("id"), prediction().to_json()
    tables.Difference.objects.create(run=run, label=label, kind="other", live=said, candidate=said)
    doubt = {"version": serving()["ar"], "prediction": said, "confidence": 0.95}
    tables.Doubt.objects.get_or_create(label=label, defaults=doubt)


def _exchange_files(forum, admin):
    rows = [{"id": "c1", "text": "Bugün hava çok güzel"}, {"id": "c2", "text": ""}]
    lines = "\n".join(map(json.dumps, rows)).encode()
    with TemporaryDirectory() as folder:
        (path := Path(folder, "study.jsonl")).write_bytes(lines)
        call_command("import_posts", path, "--collection", "Study")
    dataset = freeze("Sample", Filters(), by=admin)
    request_export(dataset, Options(), by=admin)
    build_waiting()
    forum.delete("/api/v1/posts/erased/")
    request_export(dataset, Options(), by=admin)
    build_waiting()
    accept_upload(SimpleUploadedFile("more.jsonl", lines), "posts", by=admin)


def _count_ahead():
    """As the chores do on a large site."""
    with (
        patch("moderation.figures.keeping.MOST_COUNTED_LIVE", 0),
        _an_hour_later(),
    ):
        keep_tallies(seconds=60)
        index_some()


def _stand_in_for_other_servers(admin):
    tables.LanguageModel.objects.create(url="https://model.invalid/v1", name="none")
    revision = Post.objects.get(external_id="n1").revision
    tables.Suggestion.objects.create(revision=revision, model="none", value=HARMLESS.to_json())
    cancel(commission(Term.objects.get(key="insult"), "tr", 5, by=admin).pk)
    tables.Alert.objects.create(kind="spike", sent_at=timezone.now())


def _an_hour_later():
    """Chores leave the newest rows alone."""
    return patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(hours=1))
