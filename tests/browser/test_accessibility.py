import pytest

from tests.browser import desk
from tests.browser.desk import expect_accessible

PAGES = [
    "/",
    "/queues/",
    "/queues/new/",
    "/queues/rules/new/",
    "/watch/",
    "/automation/",
    "/automation/thresholds/",
    "/posts/",
    "/posts/1/",
    "/posts/reversals/",
    "/datasets/",
    "/datasets/new/",
    "/models/",
    "/doubts/",
    "/people/",
    "/people/1/",
    "/sources/",
    "/taxonomy/",
    "/taxonomy/categories/insult/",
    "/wellbeing/",
    "/account/",
    "/missing/",
]


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("ar", "dark")])
def test_the_pages_have_no_serious_finding(site, page, language, theme):
    for number in range(2):
        site.score(f"{language}{number}", "You idiot", thread_id="1", author="a")
    page.goto(site.url)
    desk.sign_in(page, "third")
    site.sql(f"UPDATE moderation_user SET language = '{language}', theme = '{theme}'")
    for path in PAGES:
        page.goto(site.url + path)
        expect_accessible(page)
    page.goto(f"{site.url}/people/1/")
    page.click("[value=link]")
    expect_accessible(page)
    page.goto(page.input_value("#secret"))
    expect_accessible(page)


def test_the_public_pages_have_no_serious_finding(site, page):
    for path in ("/login/", "/password/", "/password/a/b/", "/setup/used/", "/api/docs/"):
        page.goto(site.url + path, wait_until="networkidle")
        expect_accessible(page)


@pytest.mark.parametrize(("language", "theme"), [("tr", "light"), ("ar", "dark")])
def test_the_desk_has_no_serious_finding_in_any_state(site, page, show, language, theme):
    context = {"parent_text": "Good morning", "reports": 2, "author": "a", "thread_title": "News"}
    show("Shut up, you stupid idiot.", behind="the post behind it", **context)
    site.sql(f"UPDATE moderation_user SET language = '{language}', theme = '{theme}'")
    site.sql("UPDATE moderation_wellbeing SET cover_severe = 1")
    site.sql("UPDATE moderation_task SET severe = 1")
    page.reload()
    page.wait_for_selector(".cover")
    steps = [
        "",
        "Enter",
        "ArrowDown t",
        "Escape m",
        "?",
        "Escape p",
        "Escape u",
        "Escape s",
        "s",
        "b",
    ]
    for keys in steps:
        desk.press(page, keys)
        page.wait_for_timeout(330)
        expect_accessible(page)
