import re

import pytest
from playwright.sync_api import expect

from tests.browser import desk
from tests.browser.desk import PLAIN, ranges
from tests.helpers import CLUSTERS, OFFSET_CASES

RUN_OUT = "UPDATE moderation_review SET expires_at = '2000-01-01'"


@pytest.mark.parametrize(("text", "word", "start", "end"), OFFSET_CASES)
def test_the_marked_word_is_the_stored_word(page, show, text, word, start, end):
    decision = show(text)
    desk.clear_spans(page)
    desk.mark(page, word, word, "Insult")
    page.keyboard.press("Enter")
    assert ranges(decision()) == [(start, end)]


@pytest.mark.parametrize("cluster", CLUSTERS)
def test_a_selection_never_splits_a_grapheme(page, show, cluster):
    decision = show(f"x {cluster} y")
    desk.clear_spans(page)
    page.locator(".text").evaluate(
        "({firstChild: text}) => getSelection().setBaseAndExtent(text, 3, text, 4)"
    )
    page.locator(".palette").get_by_role("button", name="Insult").click()
    page.keyboard.press("Enter")
    assert ranges(decision()) == [(2, 2 + len(cluster))]


def test_highlighting_leaves_mixed_arabic_where_it_was(page, show):
    text = "واحد اثنان test ثلاثة أربعة"
    decision = show(text, "mixed")
    desk.clear_spans(page)
    before = [page.evaluate(desk.WORD_BOX, word) for word in text.split()]
    assert [box["x"] for box in before] == sorted((box["x"] for box in before), reverse=True)
    desk.mark(page, "اثنان", "test", "Insult")
    assert [page.evaluate(desk.WORD_BOX, word) for word in text.split()] == before
    desk.drag_edge(page, "start", "واحد")
    desk.drag_edge(page, "end", "ثلاثة")
    page.keyboard.press("Enter")
    assert ranges(decision()) == [(0, 21)]


@pytest.mark.parametrize("text", ["Shut up, you stupid idiot.", "The library opens on Saturday."])
def test_enter_accepts(page, show, text):
    decision = show(text)
    expect(page.locator(".decide .primary")).to_contain_text("Accept")
    page.keyboard.press("Enter")
    assert decision()["method"] == "accepted"


def test_every_part_of_the_label_can_be_corrected(page, show):
    decision = show(PLAIN)
    desk.mark(page, "one", "four", "Insult")
    desk.mark(page, "two", "two", "Threat")
    desk.expect_spans(page, "one", "two", "three four")
    page.mouse.click(*desk.point(page, "one"))
    page.keyboard.press("Delete")
    page.mouse.click(*desk.point(page, "three"))
    page.keyboard.press("1")
    desk.drag_edge(page, "end", "six")
    desk.drag_edge(page, "end", "five")
    page.keyboard.press("n")
    desk.expect_spans(page)
    page.keyboard.press("h")
    page.get_by_label("Ethnicity").check()
    page.get_by_label("Refugees").check()
    page.get_by_role("radio", name="7").check()
    page.keyboard.press("Enter")
    expected = {
        "verdict": "hate",
        "spans": [
            {"start": 4, "end": 7, "category": "threat"},
            {"start": 8, "end": 23, "category": "exclusion"},
        ],
        "targets": ["ethnicity"],
        "groups": ["refugees"],
        "intensity": 7,
        "action": "remove",
    }
    assert decision().items() >= expected.items()


def test_details_left_blank_on_missed_hate_are_unknown(page, show):
    decision = show(PLAIN)
    page.keyboard.press("h")
    page.keyboard.press("Enter")
    assert [decision()[name] for name in ("spans", "targets", "groups", "intensity")] == [None] * 4


def test_another_language_cannot_be_accepted_as_safe(page, show):
    decision = show("Das Wetter ist heute schön", "other")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Choose a verdict first")
    page.keyboard.press("n")
    page.keyboard.press("Enter")
    assert decision()["verdict"] == "none"


def test_a_double_enter_decides_one_post_once(site, page, show):
    decision = show(PLAIN, behind="the post behind it")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    desk.read(page, "the post behind it")
    assert decision()["method"] == "accepted"
    assert site.sql("SELECT count(*) FROM moderation_task WHERE state = 'leased'") == [(1,)]


def test_edits_survive_being_offline_and_a_reload(page, show):
    decision = show(PLAIN)
    desk.mark(page, "two", "three", "Threat")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    desk.expect_spans(page, "two three")
    page.context.set_offline(False)
    page.reload()
    desk.read(page, PLAIN)
    page.keyboard.press("Enter")
    assert ranges(decision()) == [(4, 13)]


def test_edits_survive_the_end_of_the_login(site, page, show):
    decision = show(PLAIN)
    desk.mark(page, "two", "three", "Threat")
    site.sql("DELETE FROM django_session")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    desk.expect_spans(page, "two three")
    with page.context.expect_page() as tab:
        page.get_by_role("link", name=re.compile("Sign in")).click()
    desk.sign_in(tab.value, "first")
    page.locator(".decide .primary").click()
    assert ranges(decision()) == [(4, 13)]


def test_after_the_lease_went_to_another_the_edits_stay_on_screen(site, browser, page, show):
    decision = show(PLAIN)
    desk.mark(page, "two", "three", "Threat")
    with browser.new_context() as context:
        other = context.new_page()
        other.goto(f"{site.url}/review/")
        desk.sign_in(other, "second")
        expect(other.get_by_text("Other people hold 1 post.")).to_be_visible()
        site.sql(RUN_OUT)
        desk.read(other, PLAIN)
        other.keyboard.press("Enter")
        theirs = decision()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Someone else has decided this post")
    desk.expect_spans(page, "two three")
    assert decision() == theirs
    desk.read(page, PLAIN)
    page.get_by_role("button", name="Go to the next post").click()
    expect(page.get_by_text("The queue is empty")).to_be_visible()


def test_a_failed_save_brings_the_post_back_from_behind_the_next(site, page, show):
    decision = show(PLAIN, behind="the post behind it")
    desk.mark(page, "two", "three", "Threat")
    page.route("**/decision/", lambda route: route.fulfill(status=502), times=1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    desk.read(page, PLAIN)
    page.keyboard.press("Enter")
    assert ranges(decision()) == [(4, 13)]


def test_a_save_whose_answer_was_lost_makes_one_decision(site, page, show):
    decision = show(PLAIN)
    page.route("**/decision/", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    first = decision()
    desk.read(page, PLAIN)
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("Last post: allowed")
    assert decision() == first


def test_the_next_post_needs_no_answer_from_the_server(page, show):
    show(PLAIN, behind="the post behind it")
    unanswered = []
    page.route("**/*", lambda route: unanswered.append(route))
    page.keyboard.press("Enter")
    desk.read(page, "the post behind it")
    expect(page.get_by_text("Saving…").first).to_be_visible()
    unanswered[0].abort()


@pytest.mark.touch
def test_a_finger_selects_a_word_and_drags_its_edge(page, show):
    decision = show(PLAIN)
    page.touchscreen.tap(*desk.point(page, "two"))
    page.locator(".palette").get_by_role("button", name="Threat").tap()
    box = page.locator(".handle[data-edge=end]").bounding_box()
    start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    devtools = page.context.new_cdp_session(page)
    for kind, (x, y) in (("touchStart", start), ("touchMove", desk.point(page, "four"))):
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    desk.expect_spans(page, "two three four")
    page.locator(".decide .primary").tap()
    assert ranges(decision()) == [(4, 18)]
