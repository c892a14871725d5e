import json
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser import desk
from tests.site import wait_for


@pytest.fixture
def sit(site, page):
    """Signs in as someone, in place of whoever was there."""

    def as_person(name, path="/review/"):
        page.context.clear_cookies()
        page.goto(f"{site.url}{path}")
        desk.sign_in(page, name)

    yield as_person
    site.sql("UPDATE moderation_queue SET opinion_percent = 0")
    site.sql("UPDATE moderation_controls SET audit_percent = 0")


def exported(site, post_id):
    site.run("export_dataset", "--raw", "--out", site.folder / "labels.jsonl")
    rows = map(json.loads, (site.folder / "labels.jsonl").read_text().splitlines())
    return [row for row in rows if row["id"] == post_id]


def test_a_disagreement_is_adjudicated_and_then_exported(site, page, sit):
    sit("third", "/queues/1/")
    page.get_by_label("Posts that get several opinions").fill("100")
    page.get_by_role("button", name="Save").click()
    site.score(post_id := uuid4().hex, desk.PLAIN, language="en")
    for name, keys in (("first", "ArrowRight 4"), ("second", "End 5 h t 2 i 8")):
        sit(name)
        desk.read(page, desk.PLAIN)
        expect(page.locator(".side")).to_have_count(0)
        desk.press(page, f"{keys} Enter")
        expect(page.get_by_text("waiting for someone else")).to_be_visible()
        assert site.api(f"posts/{post_id}/")["decision"] is None
    assert exported(site, post_id) == []

    sit("third")
    desk.read(page, desk.PLAIN)
    expect(page.locator(".side .verdict")).to_contain_text(["Offensive", "Hate"])
    desk.expect_accessible(page)
    desk.press(page, "j")
    desk.expect_spans(page, "one")
    desk.press(page, "j")
    desk.expect_spans(page, "six")
    desk.press(page, "Enter")
    assert wait_for(lambda: site.api(f"posts/{post_id}/")["decision"])["action"] == "remove"
    [row] = exported(site, post_id)
    assert (row["verdict"], row["method"], row["intensity"]) == ("hate", "adjudicated", 8)
    assert (row["targets"], desk.ranges(row)) == (["religion"], [(24, 27)])


def test_a_supervisor_upholds_undoes_and_overturns_by_key(site, page, sit, show):
    site.sql("UPDATE moderation_controls SET audit_percent = 100")
    decided = show(desk.PLAIN)
    desk.press(page, "ArrowRight 4 Enter")
    assert decided()["action"] == "hide"

    sit("second", "/audit/")
    desk.read(page, desk.PLAIN)
    desk.expect_spans(page, "one")
    desk.expect_accessible(page)
    desk.press(page, "Enter")
    expect(page.get_by_role("status")).to_have_text("Last decision: upheld")
    desk.press(page, "z")
    desk.read(page, desk.PLAIN)
    desk.press(page, "j Enter")
    page.keyboard.type("Only counting, so none")
    desk.press(page, "Enter")
    expect(page.get_by_role("status")).to_have_text("Last decision: overturned")
    assert (decided()["action"], decided()["method"]) == ("allow", "audited")

    sit("first")
    page.get_by_role("link", name="Feedback 1").click()
    expect(page.get_by_text("Only counting, so none")).to_be_visible()
    desk.expect_accessible(page)


def test_a_removal_for_another_reason_can_be_upheld_on_appeal(site, page, sit, show):
    decided = show(desk.PLAIN)
    desk.press(page, "x")
    assert decided()["other_reason"]
    [(post_id,)] = site.sql("SELECT external_id FROM moderation_post ORDER BY id DESC LIMIT 1")
    site.api("appeals/", {"id": post_id, "reason": "It is not spam"})
    sit("second")
    desk.read(page, desk.PLAIN)
    expect(page.get_by_text("It is not spam")).to_be_visible()
    desk.press(page, "Enter")
    result = wait_for(lambda: site.api(f"posts/{post_id}/")["appeal"]["decision"], 10)
    assert (result["action"], result["other_reason"], result["verdict"]) == ("remove", True, None)


def test_the_supervision_pages_are_accessible(site, page, sit):
    sit("third", "/decisions/")
    topics = [
        f"dashboard/{each}" for each in ("volume", "prevalence", "people", "agreement", "model")
    ]
    for path in ("decisions", "gold", "checks", "log", *topics):
        page.goto(f"{site.url}/{path}/")
        desk.expect_accessible(page)
