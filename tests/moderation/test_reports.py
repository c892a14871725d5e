import pytest

from moderation.models import Post, Report
from moderation.triage.chores import catch_up
from tests.helpers import arrive, automate, queue, signed_in


def report(source, reporter="ayşe", id="0", **fields):
    return source.post("/api/v1/reports/", {"id": id, "reporter": reporter, **fields})


def test_a_report_raises_a_post(forum, first):
    queue(forum, 0.5, 0.6)
    report(forum)
    catch_up()
    assert first.lease_all() == ["0", "1"]


def test_a_report_brings_a_person_to_what_a_threshold_allowed(forum, first):
    automate()
    arrive(forum, "0", 0.01)
    report(forum)
    catch_up()
    assert first.lease_all() == ["0"]


def test_a_reporter_counts_once_on_top_of_the_number_sent(forum):
    arrive(forum, "0", 0.5, reports=2)
    answers = [report(forum, who) for who in ("ayşe", "ayşe", 7)]
    assert [(a.status_code, a.data["reports"]) for a in answers] == [(201, 3), (200, 3), (201, 4)]
    assert "ayşe" not in str(Report.objects.values()[:])


def test_reasons_reach_the_moderator_as_text_with_the_commonest_first(forum, supervisor):
    queue(forum, 0.5)
    for who, reason in enumerate(["<b>slur</b>", "<b>slur</b>", None, "spam"]):
        report(forum, who, reason=reason)
    desk = signed_in("moderator").post("/review/next/").text
    for page in (desk, supervisor.get(f"/posts/{Post.objects.get().pk}/").text):
        assert page.index("&lt;b&gt;slur") < page.index("× 2") < page.index(">spam<")


def test_reports_are_erased_with_their_post(forum):
    queue(forum, 0.5)
    report(forum, reason="He called me an idiot")
    forum.delete("/api/v1/posts/0/")
    assert (report(forum).status_code, Report.objects.count()) == (409, 0)


def test_a_source_reports_only_its_own_posts(forum, source):
    queue(forum, 0.5)
    assert report(source("other")).status_code == 404


@pytest.mark.parametrize(
    "fields", [{"reporter": " "}, {"reason": "x" * 1001}, {"reason": "\0"}, {"id": "\ud800"}]
)
def test_a_bad_report_is_refused_by_its_field(forum, fields):
    queue(forum, 0.5)
    assert [fault["field"] for fault in report(forum, **fields).data["errors"]] == [*fields]
