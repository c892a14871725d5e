"""What a source is told, whichever way it listens."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from django.utils import timezone

from moderation.capacity.rulings import set_closing
from moderation.find.bulk import decide_in_bulk
from moderation.find.reversal import reverse
from moderation.intake.local import load_samples, paste_post
from moderation.intake.receive import Incoming, receive
from moderation.intake.sources import open_collection
from moderation.models import Controls, Decision, Outbox, Post, Revision, Ruling, Task, User
from moderation.privacy.erasure import erase
from moderation.privacy.retention import erase_old
from moderation.triage.closing import close_old
from tests.events import end_grace, feed, told
from tests.helpers import HATE, INSULT, NONE, arrive, automate, queue_predicted

HIDDEN = ("post.decided", "decided", "hide")
GRACE = {"grace": True}


def in_bulk(action):
    by = User.objects.get_or_create(username="admin", role="admin")[0]
    ids = list(Revision.objects.values_list("id", flat=True))
    return decide_in_bulk(ids, None, action, token=uuid4(), by=by)


def take_back(ruling):
    reverse(Ruling.objects.filter(pk=ruling.pk), by=ruling.user)


def reason(forum):
    return feed(forum)["events"][-1]["data"]["reason"]


def test_a_decisions_event_has_its_action_and_a_reason_but_no_text_or_name(forum, first, review):
    decision = first.decide(review, HATE).json()
    [event] = feed(forum)["events"]
    data = event["data"]
    assert (data["post_id"], data["sequence"], data["action"]) == ("1", 1, "remove")
    assert data["decision"] == decision
    assert data["reason"]["text"] == (
        "Your post has been removed. It was found to be hate speech. What was found: Insult."
        " It targets people because of: Ethnicity. A moderator made this decision."
    )
    assert "idiot" not in str(event)
    assert "first" not in str(event)


@pytest.mark.parametrize(
    ("language", "start"),
    [("tr", "Gönderiniz gizlendi."), ("ar", "أُخفي منشورك."), ("fr", "Your post has been hidden.")],
)
def test_the_reason_is_in_the_posts_language(forum, first, language, start):
    queue_predicted(forum, "you idiot", language)
    first.judge(INSULT)
    given = reason(forum)
    assert given["text"].startswith(start)
    assert given["translations"][given["language"]] == given["text"]
    assert len({*given["translations"].values()}) == 3


def test_a_removal_for_another_reason_does_not_blame_the_label(forum, first, review):
    first.decide(review, INSULT | {"other_reason": True})
    assert reason(forum)["code"] == "other"
    assert "Insult" not in reason(forum)["text"]


def test_the_author_is_told_when_no_person_decided(forum):
    automate()
    arrive(forum, "1", 0.99)
    assert reason(forum)["text"].endswith("An automated system made this decision.")


def test_an_event_is_rolled_back_with_its_decision(forum, first, review):
    with transaction.atomic():
        first.decide(review, INSULT)
        assert Outbox.objects.count() == 1
        transaction.set_rollback(True)
    assert told(forum) == []


def test_an_overturn_supersedes_without_the_supervisors_note(forum, first, boss, review):
    old = first.decide(review, INSULT).json()
    boss.audit(old, "overturned", reason="Sloppy work", **NONE)
    assert told(forum) == [HIDDEN, ("post.superseded", "decided", "allow")]
    data = feed(forum)["events"][1]["data"]
    assert (data["sequence"], data["supersedes"]) == (2, old["id"])
    assert "Sloppy" not in str(data)


def test_a_decision_waits_out_its_grace_and_holds_up_no_other(forum, first, review):
    first.decide(review, INSULT | GRACE)
    arrive(forum, "2", 0.8)
    first.judge(NONE)
    early = feed(forum)
    end_grace()
    late = feed(forum, cursor=early["cursor"])
    assert [[e["data"]["post_id"] for e in p["events"]] for p in (early, late)] == [["2"], ["1"]]


@pytest.mark.parametrize("polls_meanwhile", [True, False])
def test_what_is_undone_within_the_grace_is_never_told(forum, first, review, polls_meanwhile):
    first.decide(review, INSULT | GRACE)
    first.do(review, "undo")
    if polls_meanwhile:
        feed(forum)
    end_grace()
    assert (told(forum), Outbox.objects.count()) == ([], 0)


def test_a_decision_in_its_grace_cannot_land_on_a_newer_one(forum, first, review):
    first.decide(review, NONE | GRACE)
    in_bulk("hide")
    feed(forum)
    end_grace()
    assert told(forum) == [HIDDEN]


def test_an_undo_after_the_grace_takes_the_decision_back(forum, first, review):
    first.decide(review, INSULT | GRACE)
    end_grace()
    first.decide(first.do(review, "undo").json(), NONE)
    undone, allowed = ("post.superseded", "undone", None), ("post.decided", "decided", "allow")
    assert told(forum) == [HIDDEN, undone, allowed]


def test_a_reversal_takes_back_a_decision_or_restores_the_one_before(forum, first, review):
    first.decide(review, INSULT)
    arrive(forum, "2", 0.8)
    ruling = in_bulk("remove")
    cursor = feed(forum)["cursor"]
    take_back(ruling)
    data = [event["data"] for event in feed(forum, cursor=cursor)["events"]]
    assert {d["post_id"]: (d["cause"], d["action"]) for d in data} == {
        "1": ("undone", "hide"),
        "2": ("undone", None),
    }


def test_an_edit_takes_the_decision_back(forum, first, review):
    first.decide(review, NONE)
    forum.send({"id": "1", "text": "worse", "edited_at": "2020-01-01T00:00:00Z"})
    forum.send({"id": "1", "text": "worse still"})
    assert told(forum) == [("post.superseded", "edited", None)]
    assert feed(forum)["events"][0]["data"]["edited_at"] == "2020-01-01T00:00:00Z"


@pytest.mark.parametrize("is_edited_first", [True, False])
def test_an_allow_of_the_old_wording_is_never_told(forum, first, review, is_edited_first):
    steps = [
        lambda: first.decide(review, NONE | GRACE),
        lambda: forum.send({"id": "1", "text": "worse"}),
    ]
    assert all(step().status_code < 300 for step in steps[:: -1 if is_edited_first else 1])
    end_grace()
    assert told(forum) == []


@pytest.mark.parametrize(
    ("label", "cause", "action"), [(NONE, "overturned", "allow"), (INSULT, "upheld", "hide")]
)
def test_an_appeal_is_answered_after_its_decision(
    forum, first, second, review, label, cause, action
):
    first.decide(review, INSULT)
    forum.post("/api/v1/appeals/", {"id": "1"})
    second.judge(label)
    superseded = ("post.superseded", "decided", action)
    assert told(forum) == [HIDDEN, superseded, ("appeal.resolved", cause, action)]


def test_an_appeal_whose_answer_is_undone_in_time_stays_open(forum, first, second, review):
    first.decide(review, INSULT)
    forum.post("/api/v1/appeals/", {"id": "1"})
    second.decide(held := second.lease().json(), NONE | GRACE)
    second.do(held, "undo")
    feed(forum)
    end_grace()
    assert told(forum) == [HIDDEN]


def test_an_erasure_is_told_and_leaves_the_decision_standing(forum, first, review):
    first.decide(review, INSULT)
    before = feed(forum)["events"]
    erase(Post.objects.all(), cause="admin")
    assert told(forum) == [HIDDEN, ("post.closed", "erased", "hide")]
    assert feed(forum)["events"][:1] == before


def test_retention_tells_only_of_posts_that_were_undecided(forum, first, review):
    first.decide(review, INSULT)
    arrive(forum, "2", 0.8)
    Controls.objects.update(retention_days=1)
    Revision.objects.update(received_at=timezone.now() - timedelta(days=2))
    erase_old()
    assert told(forum) == [HIDDEN, ("post.closed", "erased", None)]


def test_a_source_hears_that_nobody_will_review_a_post(forum, admin):
    arrive(forum, "1", 0.01)
    set_closing(hours=1, below=0.3, by=User.objects.get())
    Task.objects.update(queued_at=timezone.now() - timedelta(hours=2), stale=False)
    close_old()
    assert told(forum) == [("post.closed", "unreviewed", None)]


def test_samples_pasted_posts_and_collections_send_nothing(db):
    load_samples()
    paste_post("you idiot")
    receive(open_collection("study", by=None), [Incoming("1", "you idiot")])
    take_back(in_bulk("hide"))
    erase(Post.objects.all(), cause="admin")
    assert (Decision.objects.count(), Outbox.objects.count()) == (62, 0)
