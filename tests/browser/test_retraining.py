import json

from playwright.sync_api import expect

from tests.browser import desk
from tests.site import Site, wait_for
from tests.training import slur_rows


def test_corrections_train_a_version_that_goes_live_and_is_rolled_back(page, tmp_path, scorer):
    rows = slur_rows()
    rude = [text for text, label, split in rows if label.offensive and split == "train"]
    pairs = zip(rude, scorer.score(rude), strict=True)
    missed = [text for text, each in pairs if not each.label.offensive]
    corrected, unseen = missed[:3], missed[3:6]
    earlier = [
        {"text": text, "language": "en", "split": split, **label.to_json()}
        for text, label, split in rows
        if text not in corrected + unseen
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, earlier)))
    with Site(tmp_path) as site:
        site.run("import_labels", "labels.jsonl")
        desk.create_admin(page, site)
        site.sql(
            "REPLACE INTO moderation_wellbeing (user_id, mask_spans, cover_severe, avoided)"
            " VALUES (1, 0, 0, '[]')"
        )
        for number, text in enumerate(corrected):
            site.score(str(number), text, language="en")
            page.goto(f"{site.url}/review/")
            desk.read(page, text)
            desk.mark(page, "zorpy", "zorpy", "Insult")
            desk.press(page, "Enter")
            decision = wait_for(lambda number=number: site.api(f"posts/{number}/")["decision"], 10)
            assert (decision["verdict"], decision["method"]) == ("offensive", "corrected")
        before = site.score("waiting", unseen[0], language="en")
        assert before["verdict"] == "none"

        page.goto(site.url)
        page.get_by_role("link", name="Train or roll back").click()
        page.get_by_text("Languages, encoder and effort").click()
        page.get_by_label("Effort").fill("0.35")
        desk.expect_accessible(page)
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.get_by_text("Time left:")).to_be_visible(timeout=180_000)
        desk.expect_accessible(page)
        meanwhile = site.score("meanwhile", "Good morning", language="en")
        assert meanwhile["model_version"] == before["model_version"]

        expect(page.get_by_text("The candidate is better overall")).to_be_visible(timeout=400_000)
        desk.expect_accessible(page)
        page.get_by_role("link", name="The candidate is right").click()
        expect(page.locator(".excerpt").first).to_contain_text("zorpy")
        desk.expect_accessible(page)
        page.go_back()
        page.get_by_role("button", name="Promote").click()
        name = page.locator("#live b").last.inner_text()
        after = site.score("after", unseen[1], language="en")
        assert (after["model_version"], after["verdict"]) == (name, "offensive")
        wait_for(lambda: site.api("posts/waiting/")["prediction"]["model_version"] == name)

        page.get_by_role("button", name="Roll back").click()
        expect(page.locator("#live b")).to_have_text(before["model_version"])
        again = site.score("again", unseen[2], language="en")
        assert (again["model_version"], again["verdict"]) == (before["model_version"], "none")
