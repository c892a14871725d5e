import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.browser import desk
from tests.site import Site

TEXT = "Hava 🚀 güzel ama sen tam bir salaksın, yarın kapına geliyorum"


@pytest.mark.services
def test_from_the_first_admin_to_an_exported_correction(page, tmp_path):
    with Site(tmp_path) as site:
        desk.create_admin(page, site)
        expect(page.get_by_role("heading", name="No posts yet")).to_be_visible()

        predicted = site.score("post-1", TEXT)
        assert any("salaksın" in TEXT[span["start"] : span["end"]] for span in predicted["spans"])

        page.get_by_role("link", name="Review").click()
        expect(page.get_by_role("heading", name="Before your first post")).to_be_visible()
        page.get_by_role("button", name="Save and start reviewing").click()
        desk.read(page, TEXT)
        expect(page.locator(".highlights .tag").first).to_have_text("Insult")
        desk.mark(page, "kapına", "geliyorum", "Threat")
        desk.drag_edge(page, "start", "yarın")
        page.keyboard.press("Enter")
        expect(page.get_by_text("The queue is empty")).to_be_visible()

        page.get_by_role("link", name="Overview").click()
        page.get_by_role("link", name="Freeze or export").click()
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        with ZipFile(download.value.path()) as archive:
            lines = archive.read(archive.namelist()[0])
        site.run("export_dataset", "--format", "jsonl", "--out", "labels.jsonl")
        assert lines == (tmp_path / "labels.jsonl").read_bytes()

        row = json.loads(site.run("export_dataset", "--raw").stdout)
        assert row["spans"][-1] == {
            "start": TEXT.index("yarın"),
            "end": len(TEXT),
            "category": "threat",
        }
        assert (row["text"], row["method"], row["labeller"]) == (TEXT, "corrected", "admin")
        assert row["prediction"]["spans"] == predicted["spans"]
        assert row["model_version"] == predicted["model_version"]
        assert site.api("posts/post-1/")["state"] == "decided"

        page.get_by_role("link", name="Overview").click()
        page.get_by_role("button", name="Load sample posts").click()
        expect(page.locator(".facts .badge")).to_have_text("Sample", timeout=30_000)
