import re
from datetime import timedelta

import pytest
from django.db.models import F

from annotations.store import settled_labels
from inference.models import ModelVersion
from moderation.capacity.rulings import spot_checks
from moderation.models import (
    Decision,
    Outbox,
    Queue,
    Ruling,
    Task,
)
from moderation.triage.chores import catch_up
from moderation.triage.closing import close_old
from moderation.triage.fates import last_day
from tests.helpers import (
    INSULT,
    THREAT,
    arrive,
    automate,
    queue,
)


def close_after(admin, hours):
    admin.post("/automation/", {"hours": 48, "below": 10})
    Task.objects.update(queued_at=F("queued_at") - timedelta(hours=hours))
    close_old()


def test_nothing_is_automatic_by_default(forum):
    arrive(forum, "low", 0.001)
    arrive(forum, "high", 0.999)
    Task.objects.update(queued_at=F("queued_at") - timedelta(days=999))
    catch_up()
    close_old()
    assert forum.states("low", "high") == ["queued"] * 2


def test_thresholds_decide_waiting_and_new_posts_and_make_no_label(forum, first):
    arrive(forum, "waiting", 0.05)
    automate()
    catch_up()
    for post_id, score in {"at": 0.1, "high": 0.9}.items():
        arrive(forum, post_id, score)
    assert forum.states("waiting", "at", "high") == ["allow", "queued", "hide"]
    assert forum.read("high")["decision"]["automatic"] is True
    assert (first.lease_all(), settled_labels().count(), Outbox.objects.count()) == (["at"], 0, 2)


@pytest.mark.parametrize(
    ("score", "post"),
    [
        (0.01, {"reports": 1}),
        (0.99, {"reports": 1}),
        (0.99, {"label": THREAT}),
        (0.01, {"language": "tr"}),
        (0.01, {"language": "other"}),
    ],
)
def test_some_posts_go_to_people_whatever_their_score(forum, score, post):
    automate()
    arrive(forum, "1", score, **post)
    assert forum.states("1") == ["queued"]


def test_a_threshold_is_for_its_own_model_and_never_goes_against_the_policy(forum):
    automate()
    Queue.objects.update(policy={"none": "allow", "offensive": "allow", "hate": "remove"})
    arrive(forum, "tolerated", 0.99)
    Ruling.objects.update(version=ModelVersion.objects.create(name="old", taxonomy={}))
    arrive(forum, "low", 0.01)
    assert forum.states("tolerated", "low") == ["queued"] * 2


def test_a_spot_check_is_read_soon_and_counted(admin, forum, first):
    automate(spot_percent=100)
    arrive(forum, "doubtful", 0.6)
    arrive(forum, "checked", 0.01)
    review = first.lease().json()
    assert review["post"]["id"] == "checked"
    first.decide(review, {"verdict": "hate"})
    assert spot_checks(Ruling.objects.get(kind="allow")) == {"checked": 1, "wrong": 1}


def test_a_later_report_sends_an_automatic_decision_to_a_person(forum, first):
    automate()
    arrive(forum, "1", 0.01)
    forum.send({"id": "1", "text": "you idiot 1", "reports": 1})
    catch_up()
    assert forum.states("1") == ["allow"]
    first.decide(first.lease().json(), {"verdict": "hate"})
    assert forum.states("1") == ["remove"]
    assert Decision.objects.latest("id").supersedes.action == "allow"


def test_an_edit_cannot_slip_a_stopped_post_past_a_threshold(forum, first, review):
    first.decide(review, INSULT)
    automate()
    for text in ("you id1ot, go away", "you 1d1ot, go away"):
        arrive(forum, "1", 0.01, text)
        assert forum.states("1") == ["queued"]


def test_a_post_that_someone_passed_on_stays_for_people(forum, first, review):
    first.do(review, "skip")
    automate(hide=0.7)
    catch_up()
    assert forum.states("1") == ["queued"]


def test_one_switch_pauses_thresholds_and_closing(admin, supervisor, forum):
    automate()
    supervisor.post("/automation/pause/")
    arrive(forum, "1", 0.01)
    catch_up()
    close_after(admin, 49)
    assert forum.states("1") == ["queued"]
    supervisor.post("/automation/pause/", {"resume": ""})
    catch_up()
    assert forum.states("1") == ["allow"]


def test_old_low_risk_posts_close_without_a_decision_until_reported(admin, forum):
    posts = {"low": {}, "reported": {"reports": 1}, "foreign": {"language": "other"}}
    for post_id, fields in posts.items():
        arrive(forum, post_id, 0.05, **fields)
    arrive(forum, "risky", 0.2)
    close_after(admin, 47)
    assert forum.states("low") == ["queued"]
    close_after(admin, 2)
    assert forum.states(*posts, "risky") == ["unreviewed", "queued", "queued", "queued"]
    assert (Decision.objects.count(), Outbox.objects.get().type) == (0, "post.closed")
    assert last_day() == {"unreviewed": 1, "waiting": 3}
    forum.send({"id": "low", "text": "you idiot low", "reports": 1})
    catch_up()
    assert forum.states("low") == ["queued"]


def test_a_sample_is_labelled_blind_and_only_confirming_starts_anything(admin, forum, first):
    assert "needs 100 posts" in admin.post("/automation/sample/", follow=True).text
    queue(forum, *[0.01] * 200, *[0.96] * 40)
    admin.post("/automation/sample/")
    url = "/automation/thresholds/?capacity=100&posts=2400&spot_percent=2"
    assert "Check and confirm" not in admin.get(url).text
    while (review := first.lease().json())["prediction"] is None:
        first.decide(review, {"verdict": "hate" if int(review["post"]["id"]) >= 200 else "none"})
    page = admin.get(url).text
    assert re.findall(r'value="([\d.]+)" selected', page) == ["0.02", "0.95"]
    admin.post(url, {"allow_en": 0.02, "hide_en": 0.95})
    assert not Ruling.objects.exists()
    admin.post(url, {"allow_en": 0.02, "hide_en": 0.95, "confirm": ""})
    assert dict(Ruling.objects.values_list("kind", "score")) == {"allow": 0.02, "hide": 0.95}


def test_an_edit_cannot_take_an_unread_threat_out_of_the_queue(forum):
    automate()
    arrive(forum, "1", 0.99, "you will die", THREAT)
    arrive(forum, "1", 0.01, "you will d1e")
    assert forum.states("1") == ["queued"]


def test_a_skipped_spot_check_still_counts(forum, first, second):
    automate(spot_percent=100)
    arrive(forum, "1", 0.01)
    first.do(first.lease().json(), "skip")
    catch_up()
    second.decide(second.lease().json(), {"verdict": "hate"})
    assert spot_checks(Ruling.objects.get(kind="allow")) == {"checked": 1, "wrong": 1}
