import re
from random import Random

import pytest
from django.utils import timezone

from annotations.models import StoredLabel
from moderation.models import Audit, Decision, Outbox, Queue, Ruling, Task, User
from tests.events import end_grace, told
from tests.helpers import HATE, INSULT, NONE, arrive, automate, draw, queue, session_of, settled

OVERTURN = {"outcome": "overturned", "reason": "It names <b>Kurds", **HATE}


def next_audit(client):
    found = re.search(r'data-review="(\d+)"', page := client.post("/audit/next/").text)
    return found and {"id": found[1], "page": page}


@pytest.fixture
def decision(first, review):
    draw(audit=100)
    return first.decide(review, INSULT).json()


def test_overturning_supersedes_the_decision_and_its_label(forum, boss, decision):
    answer = boss.audit(decision, **OVERTURN)
    assert answer.status_code == 201
    assert forum.read("1")["decision"] == answer.json()["decision"]
    assert (forum.states("1"), settled()) == (["remove"], [("hate", "audited")])
    assert Decision.objects.latest("id").supersedes_id == decision["id"]
    assert Outbox.objects.count() == 2
    assert boss.audit(decision, **OVERTURN).status_code == 200
    assert boss.audit(decision).status_code == 409


def test_upholding_changes_nothing_but_marks_the_label(forum, first, boss, review, decision):
    assert [boss.audit(decision).status_code for _ in range(2)] == [201, 200]
    assert (forum.read("1")["decision"], Outbox.objects.count()) == (decision, 1)
    assert StoredLabel.objects.get().audited_at
    assert first.do(review, "undo").status_code == 409
    assert boss.audit(decision, **OVERTURN).status_code == 201


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (HATE, "reason"),
        (HATE | {"reason": " "}, "reason"),
        ({"reason": "Why"}, "verdict"),
        (INSULT | {"reason": "Why"}, "outcome"),
        (HATE | {"reason": "Why", "groups": ["martians"]}, "groups"),
    ],
)
def test_an_overturn_needs_a_reason_and_another_answer(boss, decision, body, field):
    assert boss.audit(decision, "overturned", **body).json()["errors"][0]["field"] == field
    assert not Audit.objects.exists()


def test_nobody_audits_their_own_decision(forum, boss, supervisor, admin):
    draw(audit=100)
    queue(forum, 0.8)
    own = boss.judge(INSULT)
    assert boss.audit(own).status_code == 403
    assert "Nobody audits" in supervisor.post(f"/decisions/{own['id']}/audit/", follow=True).text
    assert "already judged are waiting" in supervisor.post("/audit/next/").text
    assert next_audit(admin)


def test_accepts_are_drawn_as_often_as_corrections(forum, first, monkeypatch):
    monkeypatch.setattr("moderation.supervision.checks.random", Random(1).random)
    draw(audit=50, blind=0, gold=0)
    queue(forum, *[0.8] * 80)
    for label in [INSULT, NONE] * 40:
        first.judge(label)
    audits = Task.objects.filter(kind="audit")
    assert all(
        12 < audits.filter(subject__method=m).count() < 28 for m in ("accepted", "corrected")
    )


def test_audits_stay_off_the_review_desk_and_escalations_come_first(
    forum, first, boss, supervisor, decision
):
    assert boss.lease().status_code == 204
    assert "The queue is empty" in supervisor.post("/review/next/").text
    arrive(forum, "2", 0.6)
    first.do(first.lease().json(), "escalation", note="Look at this")
    assert "Look at this" in next_audit(supervisor)["page"]


def test_the_desk_marks_where_the_labels_differ(first, supervisor, review):
    draw(audit=100)
    first.decide(review, HATE)
    marked = re.findall(r"Differs:</span>([^<]+)", next_audit(supervisor)["page"])
    assert marked == ["Offensive", "Intensity 2", "Hate", "Intensity 6", "Ethnicity", "Kurds"]


def test_an_audit_goes_when_its_decision_does(forum, first, boss, supervisor, review, decision):
    held = next_audit(supervisor)
    first.do(review, "undo")
    assert boss.do(held, "audit", outcome="upheld").status_code == 409
    assert not next_audit(supervisor)


@pytest.mark.parametrize("finding", [OVERTURN, {"outcome": "upheld"}])
def test_undoing_an_audit_puts_everything_back(forum, boss, supervisor, decision, finding):
    held = next_audit(supervisor)
    assert boss.do(held, "audit", grace=True, **finding).status_code == 201
    assert forum.states("1") == ["hide"]
    again = boss.do(held, "undo").json()
    assert (forum.states("1"), settled()) == (["hide"], [("offensive", "accepted")])
    assert not StoredLabel.objects.get(state="settled").audited_at
    end_grace()
    assert told(forum) == [("post.decided", "decided", "hide")]
    assert "It names" not in session_of("first").get("/feedback/").text
    assert boss.do(again, "audit", **OVERTURN).status_code == 201
    assert (forum.states("1"), settled()) == (["remove"], [("hate", "audited")])


def test_the_moderator_and_nobody_else_sees_the_feedback(boss, second, decision):
    boss.audit(decision, **OVERTURN)
    own, unread = session_of("first"), '<span class="badge warn">1</span>'
    assert unread in own.get("/queues/").text
    assert "It names &lt;b&gt;Kurds" in own.get("/feedback/").text
    assert unread not in own.get("/queues/").text
    assert "It names" not in session_of("second").get("/feedback/").text


def test_copies_are_overturned_with_their_lead(forum, first, boss):
    for post_id in "abc":
        arrive(forum, post_id, 0.8, "you idiot, go away")
    first.judge(INSULT, copies=True)
    boss.audit(forum.read("b")["decision"], "overturned", reason="Banter", **NONE)
    assert (forum.states(*"abc"), settled()) == (["allow"] * 3, [("none", "audited")])


def test_a_rule_can_be_overturned(forum, boss):
    automate()
    arrive(forum, "1", 0.01)
    boss.audit(forum.read("1")["decision"], **OVERTURN)
    assert (forum.states("1"), Task.objects.get().state) == (["remove"], "done")


def test_overturning_an_old_wording_mends_its_label_and_leaves_the_post(forum, boss, decision):
    arrive(forum, "1", 0.2, "something kinder")
    boss.audit(decision, **OVERTURN)
    assert (forum.states("1"), settled()) == (["queued"], [("hate", "audited")])


def test_a_picked_decision_comes_up_first(forum, first, boss, supervisor):
    queue(forum, 0.9, 0.8)
    picked = first.judge(INSULT)
    draw(audit=100)
    first.judge(INSULT)
    assert supervisor.post(f"/decisions/{picked['id']}/audit/").url == "/audit/"
    held = next_audit(supervisor)
    assert "you idiot 0" in held["page"]
    assert boss.decide(held, INSULT).status_code == 409
    boss.do(held, "audit", outcome="upheld")
    assert not Audit.objects.get().drawn


def test_a_decision_is_found_by_every_filter(forum, first, second, boss, supervisor):
    arrive(forum, "a", 0.9, "you IRKÇI one")
    arrive(forum, "b", 0.8, "you idiot two")
    first.judge(HATE)
    boss.audit(second.judge(NONE))
    today = timezone.localdate()

    def found(**filters):
        rows = supervisor.get("/decisions/", filters).context["rows"]
        return "".join(decision.revision.post.external_id for decision, _ in rows)

    assert found(first_day=today, last_day=today, queue=Queue.objects.get().pk) == "ba"
    assert found(last_day="2020-01-01") == found(first_day="dün") == found(category="threat") == ""
    assert found(person=User.objects.get(username="first").pk) == found(q="ırkçı") == "a"
    assert found(category="insult") == found(outcome="hate") == found(audit="none") == "a"
    assert found(outcome="allow") == found(audit="upheld") == "b"
    assert (found(made="corrected"), found(made="automatic")) == ("ba", "")


def test_copies_stay_together_through_an_undone_overturn(forum, first, boss, supervisor):
    draw(audit=100)
    for post_id in "abc":
        arrive(forum, post_id, 0.8, "buy my pills now")
    first.judge({"other_reason": True}, copies=True)
    finding = {"outcome": "overturned", "reason": "Not spam", "grace": True, **NONE}
    boss.do(held := next_audit(supervisor), "audit", **finding)
    again = boss.do(held, "undo").json()
    assert len(told(forum)) == 3
    boss.do(again, "audit", **finding | {"grace": False})
    assert forum.states(*"abc") == ["allow"] * 3


def test_a_copy_that_was_removed_for_its_own_reason_is_left(forum, first, second, boss):
    arrive(forum, "a", 0.8, "you idiot, go away")
    hidden = first.judge(INSULT, copies=True)
    arrive(forum, "b", 0.8, "you idiot, go away")
    second.judge(INSULT | {"other_reason": True}, copies=True)
    boss.audit(hidden, "overturned", reason="Banter", **NONE)
    assert forum.states("a", "b") == ["allow", "remove"]


def test_an_overturn_stays_if_the_rule_behind_the_decision_has_been_reversed(
    forum, boss, supervisor
):
    automate()
    arrive(forum, "1", 0.01)
    supervisor.post(f"/decisions/{forum.read('1')['decision']['id']}/audit/")
    boss.do(held := next_audit(supervisor), "audit", **OVERTURN)
    supervisor.post(f"/posts/reversals/{Ruling.objects.get(kind='allow').pk}/")
    assert (boss.do(held, "undo").status_code, forum.states("1")) == (409, ["remove"])
