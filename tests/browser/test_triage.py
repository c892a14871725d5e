from playwright.sync_api import expect

from tests.browser import desk
from tests.browser.desk import PLAIN, expect_accessible, press
from tests.site import Site, wait_for

HARMLESS, INSULT = "Thanks, see you at the library on day {}.", "Shut up, you stupid idiot {}."


def action(site, post_id):
    return (site.api(f"posts/{post_id}/")["decision"] or {}).get("action")


def test_from_a_labelled_sample_to_thresholds_and_the_pause(page, tmp_path):
    with Site(tmp_path) as site:
        desk.create_admin(page, site)
        texts = [*map(HARMLESS.format, range(80)), *map(INSULT.format, range(30))]
        site.api(
            "posts/", [{"id": n, "text": text, "language": "en"} for n, text in enumerate(texts)]
        )
        wait_for(lambda: site.api("posts/109/")["prediction"])
        page.get_by_role("link", name="Automation").click()
        page.get_by_role("link", name="Set up thresholds").click()
        page.get_by_role("button", name="Draw the sample").click()
        page.get_by_role("link", name="Start reviewing").click()
        page.get_by_role("button", name="Save and start reviewing").click()
        expect(page.get_by_text("its prediction is hidden")).to_be_visible()
        page.wait_for_timeout(330)
        with page.expect_response("**/decision/"):
            press(page, "n Enter")

        page.goto(f"{site.url}/automation/thresholds/")
        key = site.run("add_token", "admin").stdout.strip()
        for _ in range(site.sql("SELECT count(*) - 3 FROM moderation_surveypost")[0][0]):
            review = site.api("reviews/", {}, key)
            verdict = "offensive" if "idiot" in review["post"]["text"] else "none"
            site.api(f"reviews/{review['id']}/decision/", {"verdict": verdict}, key)
        page.get_by_label("Posts that the team can read").fill("100")
        page.get_by_label("Posts that arrive").fill("1100")
        page.get_by_role("button", name="Propose thresholds").click()
        expect_accessible(page)
        page.get_by_label("English: Allow below").select_option("Never")
        expect(page.locator("#proposal .notice")).to_contain_text("more than they can read")
        with page.expect_response("**/thresholds/?*"):
            page.get_by_label("English: Allow below").select_option("35%")
        expect(page.locator("#proposal .notice")).not_to_contain_text("more than they can read")
        page.get_by_role("button", name="Confirm").click()
        expect(page.get_by_text("English: allow what scores below 35%")).to_be_visible()
        expect_accessible(page)

        site.sql("UPDATE moderation_controls SET spot_percent = 0")
        site.score("good", HARMLESS.format("one"))
        site.score("bad", INSULT.format(99))
        page.get_by_role("button", name="Pause all automation").click()
        site.score("paused", HARMLESS.format("two"))
        assert [action(site, each) for each in ("good", "bad", "paused")] == ["allow", "hide", None]


def test_a_watch_term_brings_a_post_back_as_a_match_and_no_span(site, page, show):
    text = "Bugün 🚀 ZIRPLARI parkta gördüm"
    decision = show(text, "tr")
    press(page, "n Enter")
    first = decision()
    page.get_by_role("button", name="Sign out").click()
    desk.sign_in(page, "second")
    page.get_by_role("link", name="Watch").click()
    page.get_by_label("Word or phrase").fill("zırp")
    page.get_by_label("Category").select_option("Insult")
    page.get_by_role("button", name="Add").click()
    page.get_by_role("link", name="Review", exact=True).click()
    desk.read(page, text)
    expect(page.locator(".watched")).to_contain_text("zırp · Insult")
    word, match = page.evaluate(desk.WORD_BOX, "ZIRPLARI"), page.locator(".match").bounding_box()
    assert abs(word["x"] - match["x"]) + abs(word["width"] - match["width"]) < 1
    desk.expect_spans(page)
    press(page, "Enter")
    wait_for(lambda: decision() != first)
    assert decision()["spans"] == []


def test_a_bulk_decision_is_confirmed_and_reversed(site, page):
    for number in range(3):
        site.score(f"bulk{number}", f"Buy CHEAP watches, offer {number}", language="en")
    page.goto(f"{site.url}/posts/")
    desk.sign_in(page, "second")
    page.get_by_label("Search").fill("cheap watches")
    page.get_by_role("button", name="Find").click()
    page.get_by_role("button", name="Decide all that match").click()
    expect(page.get_by_role("heading", name="Posts to decide: 3")).to_be_visible()
    expect_accessible(page)
    page.get_by_label("Verdict").select_option("Another reason")
    page.get_by_label("Action").select_option("Remove")
    page.get_by_role("button", name="Decide", exact=True).click()
    expect_accessible(page)
    assert action(site, "bulk2") == "remove"
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reverse").click()
    expect(page.get_by_text("Reversed")).to_be_visible()
    assert [site.api(f"posts/bulk{number}/")["state"] for number in range(3)] == ["queued"] * 3


def test_copies_are_one_post_on_the_desk(site, page, show):
    for number in range(3):
        site.score(f"copy{number}", PLAIN, language="en")
    show(PLAIN)
    expect(page.locator(".decide .primary")).to_contain_text("× 4")
    press(page, "c Enter")
    expect(page.locator(".decide .primary")).to_contain_text("× 3")
    page.wait_for_timeout(330)
    press(page, "x")
    expect(page.get_by_text("The queue is empty")).to_be_visible()
    assert [action(site, f"copy{number}") for number in range(3)] == ["allow", "remove", "remove"]
