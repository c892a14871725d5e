import json
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser import desk
from tests.exports import marked, marking
from tests.helpers import PASSWORD
from tests.site import Site

TEXT = "@ali_42 🚀 sen tam bir salaksın"


def test_an_admin_freezes_two_versions_and_downloads_one(page, tmp_path):
    with Site(tmp_path) as site:
        desk.create_admin(page, site)
        site.run("add_user", "ayse", "--role", "moderator", "--password-stdin", stdin=PASSWORD)
        key = site.run("add_token", "ayse").stdout.strip()

        def decide(post_id, text, label):
            site.score(post_id, text, language="tr")
            site.api(f"reviews/{site.api('reviews/', {}, key)['id']}/decision/", label, key)

        decide("1", TEXT, marking(TEXT, "salaksın"))
        page.goto(f"{site.url}/datasets/")
        page.get_by_role("link", name="Freeze a dataset").click()
        page.get_by_label("Name").fill("Türkçe")
        page.get_by_label("Turkish").check()
        desk.expect_accessible(page)
        page.get_by_role("button", name="Freeze").click()
        expect(page.get_by_role("heading", name="Türkçe v1")).to_be_visible()

        decide("2", "Günaydın", {"verdict": "none"})
        page.get_by_role("link", name="Freeze the next version").click()
        expect(page.get_by_label("Turkish")).to_be_checked()
        page.get_by_role("button", name="Freeze").click()
        expect(page.locator("#changes dd")).to_have_text(["1", "0", "0"])
        expect(page.get_by_role("row", name="Offensive")).to_contain_text("50%")

        page.get_by_label("6 classes").check()
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        desk.expect_accessible(page)
        assert download.value.suggested_filename == "türkçe-v2-jsonl.zip"
        with ZipFile(download.value.path()) as archive:
            row = json.loads(archive.read("türkçe-v2.jsonl").splitlines()[0])
            assert "| Settled labels | 2 |" in archive.read("türkçe-v2.jsonl.card.md").decode()
        assert (row["text"], row["scheme_6_class"]) == ("@user 🚀 sen tam bir salaksın", "not_hate")
        assert marked(row["text"], row["spans"]) == ["salaksın"]

        page.goto(f"{site.url}/datasets/")
        expect(page.get_by_role("link", name="Türkçe v")).to_have_count(2)
        desk.expect_accessible(page)
