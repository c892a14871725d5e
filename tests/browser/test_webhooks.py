from playwright.sync_api import expect

from tests.browser import desk
from tests.receiver import Receiver
from tests.site import Site


def test_an_admin_adds_a_webhook_sees_it_fail_and_replays(page, tmp_path):
    site = Site(tmp_path)
    site.options["env"]["HAKEM_WEBHOOK_NETWORKS"] = "127.0.0.1"
    with site, Receiver(503) as receiver:
        desk.create_admin(page, site)
        page.add_init_script("delete Navigator.prototype.clipboard")  # as over plain HTTP
        page.goto(f"{site.url}/webhooks/")
        desk.expect_accessible(page)
        page.get_by_label("URL").fill(receiver.url)
        page.get_by_role("button", name="Add and show its secret").click()
        receiver.secret = page.locator("#secret").input_value()
        expect(page.locator("#copy")).to_be_hidden()
        page.get_by_role("link", name="Done").click()

        site.api("posts/", {"id": "1", "text": "hello"})
        site.api("withdrawals/", {"id": "1"})
        site.api("events/")
        page.get_by_role("button", name="Send a test").click()
        expect(page.get_by_text("Every attempt since")).to_be_visible(timeout=60_000)
        desk.expect_accessible(page)

        receiver.answer = 200
        page.get_by_role("button", name="Replay", exact=True).click()
        expect(page.get_by_text("200 OK").first).to_be_visible(timeout=60_000)
        expect(page.get_by_text("Every attempt since")).to_be_hidden()
        assert {event["type"] for event in receiver.events} == {"endpoint.test", "post.closed"}
