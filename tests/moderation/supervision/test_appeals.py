import pytest

from moderation.models import Decision, Outbox, Queue, Route, User
from moderation.triage.queues import save_queue
from tests.helpers import INSULT, NONE, arrive, automate, session_of, settled


def appeal(forum, post_id="1"):
    return forum.post("/api/v1/appeals/", {"id": post_id, "reason": "It was <b>banter"})


@pytest.fixture
def decision(first, review):
    return first.decide(review, INSULT).json()


def test_someone_else_hears_it_and_makes_a_new_decision(forum, first, second, decision):
    assert [appeal(forum).status_code for _ in range(2)] == [201, 200]
    assert (forum.states("1"), forum.read("1")["appeal"]["state"]) == (["hide"], "open")
    assert first.lease().status_code == 204
    review = second.lease().json()
    assert (review["kind"], review["opinions"]) == ("appeal", [decision])
    assert review["appeal_reason"] == "It was <b>banter"
    result = second.decide(review, NONE).json()
    post = forum.read("1")
    assert post["decision"] == post["appeal"]["decision"] == result
    assert (post["appeal"]["state"], settled()) == ("decided", [("none", "appealed")])
    assert Decision.objects.get(pk=result["id"]).supersedes_id == decision["id"]
    assert Outbox.objects.count() == 3
    assert appeal(forum).json()["state"] == "decided"


def test_the_desk_shows_the_appeal_but_not_who_decided(forum, second, decision):
    appeal(forum)
    page = session_of("second").post("/review/next/").text
    assert "It was &lt;b&gt;banter" in page
    assert "<bdi>first" not in page


def test_only_ones_own_decided_posts_can_be_appealed(forum, source, review):
    assert appeal(forum).status_code == 409
    assert appeal(source("other")).status_code == 404
    assert forum.read("1")["appeal"] is None


def test_an_automatic_decision_can_be_appealed(forum, first):
    automate()
    arrive(forum, "1", 0.99)
    appeal(forum)
    first.judge(NONE)
    assert forum.states("1") == ["allow"]


def test_an_escalated_appeal_skips_the_supervisor_who_decided(forum, first, boss, person):
    arrive(forum, "1", 0.8)
    boss.judge(INSULT)
    appeal(forum)
    first.do(first.lease().json(), "escalation", note="Unsure")
    assert boss.lease().status_code == 204
    assert person("other", "supervisor").lease().json()["kind"] == "appeal"


def test_an_edit_ends_the_appeal(forum, second, decision):
    appeal(forum)
    arrive(forum, "1", 0.1, "something kinder")
    assert forum.read("1")["appeal"] is None
    assert [review["kind"] for review in iter(lambda: second.lease().data, None)] == ["review"]


def test_undoing_its_result_restores_the_first_decision(forum, second, decision):
    appeal(forum)
    second.decide(review := second.lease().json(), NONE)
    again = second.do(review, "undo").json()
    assert (forum.states("1"), forum.read("1")["appeal"]["state"]) == (["hide"], "open")
    assert settled() == [("offensive", "accepted")]
    second.decide(again, INSULT)
    assert settled() == [("offensive", "appealed")]


def test_an_appeal_in_a_one_person_queue_still_finds_someone(forum, first, second, boss):
    own = Queue.objects.create(name="Own")
    save_queue(own, User.objects.filter(username="first"), by=None)
    Route.objects.create(queue=own, position=1)
    arrive(forum, "1", 0.8)
    first.judge(INSULT)
    appeal(forum)
    assert second.lease().status_code == 204
    boss.do(boss.lease().json(), "release")
    own.retired = True
    save_queue(own, User.objects.filter(username="first"), by=None)
    assert second.lease().json()["kind"] == "appeal"
