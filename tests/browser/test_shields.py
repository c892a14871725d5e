from playwright.sync_api import expect

from tests.browser import desk
from tests.browser.desk import PLAIN, press

INSULT = "Shut up and sit down over there, you stupid idiot."


def test_masked_words_show_nowhere_until_asked(site, page, show):
    site.sql("UPDATE moderation_wellbeing SET mask_spans = 1")
    show(INSULT)
    assert "idiot" not in page.locator("main").aria_snapshot()
    word, mask = page.evaluate(desk.WORD_BOX, "idiot"), page.locator(".mask").last.bounding_box()
    assert mask["x"] <= word["x"] + 1 < word["right"] <= mask["x"] + mask["width"] + 1
    press(page, "m")
    expect(page.locator(".spans")).to_contain_text("idiot")


def test_a_covered_post_is_shown_before_it_can_be_decided(site, page, show):
    site.sql("UPDATE moderation_wellbeing SET cover_severe = 1")
    decision = show("Das Wetter ist heute schön", "other", parent_text="Und morgen?")
    assert "Wetter" not in page.inner_text("main")
    assert "morgen" not in page.inner_text("main")
    press(page, "x")
    expect(page.locator(".text")).to_be_visible()
    page.wait_for_timeout(330)
    press(page, "n Enter")
    assert decision()["action"] == "allow"


def test_a_break_is_offered_between_posts_and_hands_them_back(site, page, show):
    site.sql("UPDATE moderation_wellbeing SET break_minutes = 5")
    page.clock.install()
    show(PLAIN, behind="the post behind it")
    for _ in range(2):
        page.clock.fast_forward("03:00")
        press(page, "Escape")
    expect(page.locator(".text")).to_have_text(PLAIN)
    page.locator(".decide .primary").click()
    expect(page.get_by_role("heading", name="Time for a break?")).to_be_visible()
    with page.expect_response("**/leave/"):
        press(page, "b")
    assert site.sql("SELECT count(*) FROM moderation_review WHERE state = 'open'") == [(0,)]


def test_words_and_context_that_stayed_masked_are_not_stored_as_checked(site, page, show):
    site.sql("UPDATE moderation_wellbeing SET mask_spans = 1")
    decision = show(INSULT, thread_title="A nasty title", parent_text="A nasty parent")
    assert "nasty" not in page.inner_text("main")
    press(page, "k")
    assert "nasty parent" in page.inner_text("main")
    press(page, "Enter")
    assert (decision()["verdict"], decision()["spans"]) == ("offensive", None)
