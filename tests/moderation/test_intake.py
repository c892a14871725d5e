import json

import pytest

from moderation.models import Key, Post, Revision, Task
from moderation.people.keys import add_source_key
from tests.helpers import INSULT, store_scores

NOON, EVENING = "2026-05-01T12:00:00Z", "2026-05-01T18:00:00Z"


def outcome(caller, text, **fields):
    return caller.send({"id": "1", "text": text, **fields}).json()["outcome"]


def raw(caller, body, **headers):
    return caller.post("/api/v1/posts/", body, content_type="application/json", **headers)


def test_a_post_is_stored_exactly_with_its_context(forum):
    context = {"thread_title": "Başlık", "parent_text": " üst\r\n", "url": "https://example.com/1"}
    sent = {"id": 1790000000000000123, "text": ' a, "b"\r\nc ', "author": "u1", "reports": 3}
    assert forum.send(sent | context | {"language": "TR-tr", "created_at": NOON}).status_code == 201
    assert forum.read("1790000000000000123") == {
        "id": "1790000000000000123",
        "text": ' a, "b"\r\nc ',
        "language": "tr",
        "state": "scoring",
        "prediction": None,
        "decision": None,
        "appeal": None,
    }
    assert Revision.objects.values(*context).get() == context
    assert Post.objects.values_list("author", "reports", "created_at__hour").get() == ("u1", 3, 12)


def test_an_id_may_hold_slashes(forum):
    forum.send({"id": "t/1/ç", "text": "merhaba"})
    assert forum.read("t/1/ç")["text"] == "merhaba"


def test_a_source_sees_only_its_own_posts(forum, source):
    other = source("other")
    forum.send({"id": "1", "text": "ours"})
    assert other.get("/api/v1/posts/1/").status_code == 404
    assert outcome(other, "theirs") == "created"
    assert forum.read("1")["text"] == "ours"


def test_keys_are_stored_hashed(db):
    assert add_source_key("forum") not in str(Key.objects.values().get())


def test_sending_again_changes_nothing(forum):
    assert [outcome(forum, "a"), outcome(forum, "a")] == ["created", "unchanged"]
    assert (Revision.objects.count(), Task.objects.count()) == (1, 1)


def test_a_late_retry_undoes_neither_an_edit_nor_a_report(forum):
    sent = [
        outcome(forum, "a", reports=1),
        outcome(forum, "b", reports=4),
        outcome(forum, "a", reports=1),
    ]
    assert sent == ["created", "edited", "unchanged"]
    assert (forum.read("1")["text"], Post.objects.get().reports) == ("b", 4)


def test_edit_times_order_edits_and_allow_a_return_to_old_text(forum):
    outcome(forum, "a")
    assert outcome(forum, "b", edited_at=NOON) == "edited"
    assert outcome(forum, "a", edited_at=EVENING) == "edited"
    assert outcome(forum, "b", edited_at=NOON) == "unchanged"
    assert outcome(forum, "never seen, but older", edited_at=NOON) == "unchanged"
    assert forum.read("1")["text"] == "a"


def test_a_delayed_original_does_not_replace_its_edit(forum):
    outcome(forum, "the edit", created_at=NOON, edited_at=EVENING)
    assert outcome(forum, "the original", created_at=NOON) == "unchanged"


def test_an_edit_keeps_the_context(forum):
    outcome(forum, "a", parent_text="parent", thread_title="old")
    outcome(forum, "b", thread_title="new")
    assert Revision.objects.values_list("parent_text", "thread_title").last() == ("parent", "new")


@pytest.mark.parametrize(("tag", "language"), [("tur", "tr"), ("und", "en"), ("fr-CA", "other")])
def test_language_tags(forum, tag, language):
    outcome(forum, "The weather is lovely today", language=tag)
    assert forum.read("1")["language"] == language


def test_one_request_may_hold_a_post_and_its_edit(forum):
    receipts = forum.send([{"id": "1", "text": text} for text in "aab"]).json()
    assert [each["outcome"] for each in receipts] == ["created", "unchanged", "edited"]
    assert Task.objects.get().revision.text == forum.read("1")["text"] == "b"


def test_an_edit_is_queued_again_and_the_old_revision_keeps_its_history(forum, first, review):
    first.decide(review, INSULT)
    outcome(forum, "now something else")
    post = forum.read("1")
    assert (post["state"], post["prediction"], post["decision"]) == ("scoring", None, None)
    old = Revision.objects.earliest("id")
    assert (old.predictions.count(), old.decisions.count()) == (1, 1)
    store_scores(0.1)
    assert first.lease().json()["post"]["text"] == "now something else"


def test_an_edit_takes_the_old_wording_out_of_the_queue(forum, first):
    outcome(forum, "the old wording")
    store_scores(0.9)
    outcome(forum, "the new wording")
    assert first.lease().status_code == 204


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("created_at", "dün"),
        ("edited_at", "2999-01-01T00:00:00Z"),
        ("text", ""),
        ("text", " \n"),
        ("text", None),
        ("text", "a\x00b"),
        ("text", "a\ud83d"),
        pytest.param("text", "a" * 50_001, id="long"),
        ("id", 1.79e18),
        ("id", "a\nb"),
        ("url", "javascript:alert(1)"),
        ("reports", -1),
        ("language", "Türkçe"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(forum, field, value):
    rows = [
        {"id": "1", "text": "ok"},
        {"id": "2", "text": "ok", field: value},
        {"id": "3", "text": "ok"},
    ]
    response = raw(forum, json.dumps(rows))
    assert response.status_code == 400
    assert {(fault["index"], fault["field"]) for fault in response.json()["errors"]} == {(1, field)}
    assert response.json()["detail"].startswith(f"Row 1: {field}: ")
    assert not Post.objects.exists()


@pytest.mark.parametrize(
    "body", [b"", b"null", b"[1]", b"[null]", b"{", b"\xff", b"[" * 100_000], ids=range(7)
)
def test_a_malformed_body_is_a_400(forum, body):
    assert raw(forum, body).status_code == 400


def test_stated_limits(forum):
    rows = [{"id": str(n), "text": "hello", "language": "en"} for n in range(1001)]
    assert "1,000" in forum.send(rows).json()["detail"]
    assert forum.send(rows[:1000]).status_code == 201
    assert forum.send({"id": "long", "text": "a" * 50_000}).status_code == 201
    assert raw(forum, b"{}", CONTENT_LENGTH=str(21 * 2**20)).status_code == 413
    assert raw(forum, b"", HTTP_TRANSFER_ENCODING="chunked").status_code == 411


@pytest.mark.parametrize("count", [1, 40])
def test_queries_do_not_grow_with_the_batch(forum, django_assert_num_queries, count):
    with django_assert_num_queries(13):
        forum.send([{"id": str(n), "text": "hello"} for n in range(count)])


def test_a_post_is_kept_when_the_broker_is_down(
    forum, monkeypatch, django_capture_on_commit_callbacks
):
    def refuse(*_, **__):
        raise ConnectionRefusedError

    monkeypatch.setattr("celery.Celery.send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True) as wake_ups:
        assert outcome(forum, "a") == "created"
    assert len(wake_ups) == 1


def test_each_caller_is_refused_in_their_own_language(forum):
    def refusal(language):
        forum.defaults["HTTP_ACCEPT_LANGUAGE"] = language
        return forum.send({"id": "1", "text": "a", "author": "a" * 201}).text

    assert "karakter" in refusal("tr")
    assert "characters" in refusal("en")
