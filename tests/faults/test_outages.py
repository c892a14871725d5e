"""A full disk, a database that is away, or a damaged model: a clear error, and nothing lost."""

import errno
import io
import json
import resource
import sqlite3
from contextlib import closing, contextmanager
from html import unescape

import psycopg
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.utils import translation

from benchmarks.site import free_port
from inference import loaded
from inference.spec import STARTER
from moderation.imports import background
from moderation.models import Decision, Import, Post, Prediction, Revision
from moderation.outages import Cause, outage_behind
from moderation.scoring.work import score_waiting
from tests.helpers import INSULT, queue

MANY = [{"id": f"new {n}", "text": f"post {n} " * 20, "language": "en"} for n in range(60)]


@pytest.fixture(autouse=True)
def errors_are_answered(monkeypatch):
    """As by a real server. The test client would raise them instead."""
    monkeypatch.setattr("django.test.Client.store_exc_info", lambda *_, **__: None)


def is_outage(response, cause):
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    with translation.override("en"):
        return str(cause.label) in unescape(response.text)


@contextmanager
def no_page_left():
    """SQLite can still change a row in place, as it often can on a full disk."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    yield
    connection.close()


@contextmanager
def no_file_may_grow():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def database_away():
    is_file = connection.vendor == "sqlite"
    place = ("NAME", settings.DATA_DIR / "unmounted" / "db") if is_file else ("PORT", free_port())
    connection.close()
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(connection.settings_dict, *place)
        yield


@pytest.mark.sqlite
@pytest.mark.parametrize("full_disk", [no_page_left, no_file_may_grow])
def test_a_full_disk_refuses_posts_whole_and_takes_them_later(real_commits, forum, full_disk):
    queue(forum, 0.8)
    with full_disk():
        refused, read = forum.send(MANY), forum.read("0")
    assert is_outage(refused, Cause.DISK)
    assert (read["state"], Post.objects.count()) == ("queued", 1)
    assert forum.send(MANY).status_code == 201


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        pytest.param(no_file_may_grow, Cause.DISK, marks=pytest.mark.sqlite),
        (database_away, Cause.DATABASE),
    ],
)
def test_a_refused_decision_can_be_made_again(real_commits, first, review, fault, cause):
    with fault():
        refused = first.decide(review, INSULT)
    assert is_outage(refused, cause)
    assert not Decision.objects.exists()
    assert first.decide(review, INSULT).status_code == 201


@pytest.mark.sqlite
def test_a_full_disk_uses_up_no_posts_attempts(real_commits, forum):
    forum.send(MANY[:40])
    with no_page_left():
        for _ in range(2):
            with pytest.raises(DatabaseError):
                score_waiting()
    assert set(Revision.objects.values_list("attempts", flat=True)) == {0}
    score_waiting()
    assert Prediction.objects.count() == 40


@pytest.mark.sqlite
def test_an_import_waits_for_room(real_commits, admin):
    rows = "text,language\n" + "".join(f"{post['text']},en\n" for post in MANY)
    admin.post("/imports/", {"file": SimpleUploadedFile("a.csv", rows.encode()), "kind": "posts"})
    admin.post(f"/imports/{Import.objects.get().pk}/", {"start": "", "name": "forum"})
    with no_page_left():
        for _ in range(background.MAX_ATTEMPTS + 1):
            with pytest.raises(DatabaseError):
                background.import_some()
    background.import_some()
    assert Post.objects.count() == len(MANY)


def test_an_upload_that_has_no_room_is_refused_plainly(admin):
    with no_file_may_grow():
        page = admin.post("/imports/", {"file": io.BytesIO(b"text\n" * 2**20), "kind": "posts"})
    assert is_outage(page, Cause.DISK)
    assert not Import.objects.exists()


def test_each_client_hears_in_its_own_way_that_the_database_is_away(
    real_commits, forum, admin, caplog
):
    with database_away():
        own, page = forum.send(MANY), admin.get("/")
        openai = forum.post("/v1/moderations", {"input": "hello"})
        google = forum.post("/v1alpha1/comments:analyze", {})
        arabic = admin.get("/review/", headers={"Accept-Language": "ar"})
    assert all(is_outage(each, Cause.DATABASE) for each in (own, openai, google))
    assert openai.json()["error"]["type"] == "server_error"
    assert google.json()["error"]["status"] == "UNAVAILABLE"
    assert "The database is busy, or cannot be reached." in page.text
    assert (arabic.status_code, 'lang="ar" dir="rtl"' in arabic.text) == (503, True)
    assert [bool(record.exc_info) for record in caplog.records] == [False] * 5
    assert admin.get("/").status_code == 200


@pytest.mark.sqlite
def test_a_write_lock_that_is_never_given_up_is_an_outage(real_commits, forum):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        connection.cursor().execute("PRAGMA busy_timeout = 1")
        refused = forum.send(MANY)
    connection.close()
    assert is_outage(refused, Cause.DATABASE)


@pytest.mark.sqlite
def test_a_command_says_plainly_that_the_disk_is_full(real_commits, tmp_path):
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, MANY)))
    with no_page_left(), pytest.raises(CommandError, match="disk is full, or cannot be written"):
        call_command("import_posts", tmp_path / "posts.jsonl")
    call_command("import_posts", tmp_path / "posts.jsonl")
    assert Post.objects.count() == len(MANY)


def test_a_damaged_model_stops_only_scoring(forum, first, tmp_path, monkeypatch):
    for file in STARTER.iterdir():
        (tmp_path / file.name).write_bytes(b"damaged")
    loaded.unload()
    with monkeypatch.context() as damaged:
        damaged.setattr("moderation.instant.live._kept", None)
        damaged.setattr(loaded, "folder_of", lambda version: tmp_path)
        assert is_outage(forum.post("/api/v1/score/", {"text": "hello"}), Cause.MODEL)
        assert forum.send(MANY[0]).status_code == 201
        with pytest.raises((ValueError, OSError)):
            score_waiting()
    assert Revision.objects.get().attempts == 0
    score_waiting()
    assert first.lease().json()["post"]["id"] == MANY[0]["id"]


def test_a_fault_in_the_code_is_not_passed_off_as_an_outage(admin, monkeypatch):
    monkeypatch.setattr("moderation.pages.home.serving", lambda: 1 / 0)
    page = admin.get("/")
    assert (page.status_code, page.has_header("Retry-After")) == (500, False)
    assert "Something went wrong" in page.text
    with pytest.raises(DatabaseError) as mistake:
        connection.cursor().execute("SELECT * FROM no_such_table")
    assert outage_behind(mistake.value) is None


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (psycopg.errors.DiskFull(), Cause.DISK),
        (psycopg.errors.AdminShutdown(), Cause.DATABASE),
        (psycopg.errors.DeadlockDetected(), Cause.DATABASE),
        (psycopg.errors.TooManyConnections(), Cause.DATABASE),
        (psycopg.errors.ProgramLimitExceeded(), None),
        (psycopg.errors.UniqueViolation(), None),
        (OSError(errno.ENOSPC, "No space left on device"), Cause.DISK),
        (FileNotFoundError(errno.ENOENT, "No such file"), None),
    ],
)
def test_only_what_a_retry_can_outlast_is_an_outage(error, cause):
    outage = outage_behind(error)
    assert (outage and outage.cause) == cause
