from playwright.sync_api import expect

from tests.browser import desk
from tests.language_model import INSULT, KEY, says, silence
from tests.site import Site, wait_for

WRITTEN = "Keep walking, idiot, or you will be sorry"


def test_an_admin_sets_a_language_model_and_corrects_what_it_wrote(page, tmp_path, model_server):
    with Site(tmp_path) as site:
        desk.create_admin(page, site)
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        site.sql(
            "INSERT INTO moderation_wellbeing (user_id, mask_spans, cover_severe, avoided)"
            " SELECT id, 0, 0, '[]' FROM moderation_user"
        )
        page.goto(f"{site.url}/language-model/")
        page.get_by_label("URL").fill(model_server.url)
        page.get_by_label("The model's name").fill("stand-in")
        page.get_by_label("Key, if it needs one").fill(KEY)
        page.get_by_label("General").check()
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Send a test").click()
        expect(page.get_by_text("It labelled a made-up insult")).to_be_visible()
        desk.expect_accessible(page)

        model_server.answer = says(INSULT | {"posts": [WRITTEN]})
        page.goto(f"{site.url}/synthetic/")
        page.get_by_label("Category or target").select_option(label="Threat")
        page.get_by_label("Language").select_option("en")
        page.get_by_label("How many").fill("1")
        page.get_by_role("button", name="Write them").click()
        expect(page.get_by_text("1 / 1")).to_be_visible(timeout=60_000)
        desk.expect_accessible(page)

        wait_for(lambda: site.sql("SELECT 1 FROM moderation_suggestion"))
        page.get_by_role("link", name="Review them").click()
        desk.read(page, WRITTEN)
        expect(page.get_by_text("Suggested by the language model")).to_be_visible()
        desk.expect_spans(page, "idiot")
        desk.expect_accessible(page)
        desk.mark(page, "you", "sorry", "Threat")
        desk.press(page, "Enter")
        stored = wait_for(lambda: site.sql("SELECT method, suggested FROM annotations_storedlabel"))
        assert stored == [("corrected", 1)]

        model_server.answer = silence
        site.score("1", "the model hangs on this one", language="en")
        wait_for(lambda: "hangs" in model_server.asked[-1]["post"])
        site.score("2", "and this is scored all the same", language="en")
        assert site.sql("SELECT failures FROM moderation_languagemodel") == [(0,)]
