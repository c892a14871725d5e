import csv
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from scipy import stats

from moderation.figures.estimates import mean, share
from moderation.intake.local import load_samples
from moderation.intake.receive import Incoming, receive
from moderation.intake.sources import open_collection
from moderation.models import Post, Queue, Task, User, Wellbeing
from moderation.pages.supervision.dashboard import TOPICS
from moderation.triage.chores import catch_up
from tests.helpers import (
    HATE,
    INSULT,
    NONE,
    arrive,
    ask_for_opinions,
    automate,
    draw,
    queue,
    store_scores,
)


@pytest.fixture
def table(supervisor):
    def download(path, **filters):
        text = supervisor.get(f"/dashboard/{path}.csv", filters).content.decode("utf-8-sig")
        return list(csv.DictReader(text.splitlines()))

    return download


def cells(row, *names):
    return [float(row[name]) if row[name] else None for name in names]


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 10), (10, 10), (300, 1000)])
def test_a_shares_interval_matches_scipy(count, total):
    ours, theirs = share(count, total), stats.binomtest(count, total).proportion_ci(method="wilson")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=1e-6)


def test_a_means_interval_matches_scipy():
    values = [8, 12, 9, 15, 11]
    ours = mean(5, sum(values), sum(each**2 for each in values))
    assert (ours.low, ours.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


@pytest.mark.parametrize("topic", TOPICS)
def test_each_topic_opens_empty_and_full_and_downloads(forum, first, supervisor, topic):
    assert supervisor.get(f"/dashboard/{topic}/").status_code == 200
    draw(blind=100)
    queue(forum, 0.8)
    first.judge(HATE)
    for each in supervisor.get(f"/dashboard/{topic}/").context["tables"]:
        assert supervisor.get(f"/dashboard/{topic}/{each.key}.csv").status_code == 200


def test_a_bad_period_is_named(supervisor):
    backwards = {"first_day": "2026-02-01", "last_day": "2026-01-01"}
    assert "ends before it begins" in supervisor.get("/dashboard/", backwards).text
    assert supervisor.get("/dashboard/people/people.csv?last_day=9999-12-31").status_code == 400


def test_volume_backlog_and_waiting_time(forum, first, table):
    queue(forum, 0.8, 0.7, 0.6)
    Task.objects.update(created_at=F("created_at") - timedelta(days=1))
    automate()
    arrive(forum, "calm", 0.01)
    first.judge(INSULT)
    load_samples()
    flow = [cells(row, "received", "by_people", "automatic") for row in table("volume/volume")]
    assert flow[-2:] == [[3, 0, 0], [1, 1, 1]]
    assert [row["waiting"] for row in table("volume/backlog")[-3:]] == ["0", "3", "2"]
    assert table("volume/backlog", first_day=timezone.localdate())[0]["waiting"] == "2"
    assert cells(table("volume/median-time")[-1], "minutes") == [pytest.approx(1440, abs=1)]
    assert table("volume/backlog", language="tr")[-1]["waiting"] == "0"
    elsewhere = Queue.objects.create(name="Other").pk
    assert table("volume/backlog", queue=elsewhere)[-1]["waiting"] == "0"


def test_a_reported_post_counts_when_a_person_decides_it(forum, first, table):
    automate()
    arrive(forum, "1", 0.01)
    then = timezone.now() - timedelta(days=2)
    Task.objects.update(created_at=then, closed_at=then)
    forum.send({"id": "1", "text": "you idiot 1", "reports": 1})
    catch_up()
    first.judge(INSULT)
    assert cells(table("volume/median-time")[-1], "minutes") == [pytest.approx(2880, abs=1)]


def test_an_answer_given_with_the_prediction_is_no_blind_check(forum, first, table):
    Wellbeing.objects.create(user=User.objects.get(username="first"), mask_spans=True)
    draw(blind=100)
    queue(forum, 0.8)
    first.judge(INSULT)
    assert (table("model/languages-random"), len(table("model/languages-all"))) == ([], 1)


def test_prevalence_counts_only_the_random_share_by_posting_date(forum, first, table):
    draw(blind=100)
    posted = timezone.now() - timedelta(days=3)
    for number, label in enumerate([HATE, {"verdict": "hate"}, NONE, NONE]):
        arrive(forum, str(number), 0.01, created_at=posted.isoformat())
        first.judge(label)
    draw(blind=0)
    arrive(forum, "risky", 0.9)
    first.judge(HATE)
    rows = table("prevalence/verdicts", first_day=posted.date())
    assert [row["share"] for row in rows if row["name"] == "Hate"] == ["0.5", "0.5", "", "", ""]
    kurds = next(row for row in table("prevalence/groups") if row["name"] == "Kurds")
    assert cells(kurds, "share", "share_total") == [0.5, 2]


def test_each_person_has_counts_and_intervals(forum, person, second, boss, supervisor, table):
    first = person("-first")
    queue(forum, 0.9, 0.8, 0.7, 0.6)
    picked = first.judge(INSULT)
    draw(audit=100)
    boss.audit(first.judge(INSULT))
    boss.audit(first.judge(HATE), "overturned", reason="No group", **INSULT)
    boss.audit(picked, "overturned", reason="Banter", **NONE)
    supervisor.post(f"/gold/{Post.objects.get(external_id='1').pk}/")
    draw(gold=100)
    second.judge(INSULT)
    own, other = table("people/people")
    assert own["person"] == "'-first"
    assert cells(own, "decisions", "seconds_total", "accepted") == [3, 3, 0.6667]
    assert cells(own, "overturned", "overturned_total", "picked_overturned") == [0.5, 2, 1]
    assert cells(other, "decisions", "gold", "gold_low") == [0, 1, 0.2065]


def test_agreement_comes_from_the_votes(forum, first, second, table):
    ask_for_opinions()
    queue(forum, 0.9, 0.8, 0.7)
    wider = INSULT | {"spans": [{"start": 4, "end": 11, "category": "insult"}]}
    for voter, labels in ((first, [INSULT, NONE, NONE]), (second, [wider, NONE, INSULT])):
        for label in labels:
            voter.judge(label)
    assert cells(table("agreement/alpha")[0], "posts", "alpha") == [3, 0.4444]
    # Of 33 characters, both marked 5 and only the second marked 7, or 5 once edges are forgiven.
    figures = cells(table("agreement/spans")[0], "f1", "kappa", "kappa_iou_0.9", "kappa_iou_0.5")
    assert figures == [0.5882, 0.4762, 0.4762, 0.5823]


def test_the_model_is_set_against_people(forum, first, table):
    draw(blind=100)
    for number, (score, label) in enumerate(
        [(0.9, INSULT), (0.9, NONE), (0.1, INSULT), (0.1, NONE)]
    ):
        arrive(forum, str(number), score, f"you idiot, the Kurds {number}")
        first.judge(label)
    draw(blind=0)
    arrive(forum, "shown", 0.9)
    first.judge(INSULT)
    matrix = [list(row.values()) for row in table("model/confusion-random")]
    assert matrix[:2] == [["None", "1", "1", "0"], ["Offensive", "1", "1", "0"]]
    assert cells(table("model/languages-all")[0], "abuse_precision", "abuse_recall") == [0.6667] * 2
    assert cells(table("model/following")[1], "hidden", "shown") == [0.5, 1]
    alarms = {
        row["group"]: cells(row, "blind", "blind_total") for row in table("model/false-alarms")
    }
    assert alarms == {"All": [0.5, 2], "Kurds": [0.5, 2]}


def test_a_collection_stays_out_of_the_live_work_until_it_is_chosen(first, supervisor, table):
    automate()
    draw(blind=100, audit=100)
    source = open_collection("Study", "Refugees", by=None)
    receive(source, [Incoming("1", "you idiot", "en")])
    store_scores(0.99)
    assert first.lease().status_code == 204
    assert table("volume/backlog")[-1]["waiting"] == "0"
    assert table("volume/backlog", queue=source.queue.pk)[-1]["waiting"] == "1"
    Task.objects.update(line="escalated")
    assert "you idiot" not in supervisor.post("/review/next/").text
    assert "you idiot" in supervisor.post(f"/review/next/?queue={source.queue.pk}").text
