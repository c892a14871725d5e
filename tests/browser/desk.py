"""What a moderator does at the review page, with a real mouse and keyboard."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.helpers import PASSWORD

PLAIN = "one two three four five six"
WORD_BOX = """word => {
    const node = document.querySelector('.text').firstChild, range = new Range();
    range.setStart(node, node.data.lastIndexOf(word));
    range.setEnd(node, node.data.lastIndexOf(word) + word.length);
    return range.getBoundingClientRect().toJSON();
}"""


def create_admin(page, site):
    page.goto(site.setup_link)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()


def sign_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def read(page, text):
    page.wait_for_function(
        "text => document.querySelector('.text')?.textContent === text", arg=text
    )
    page.wait_for_timeout(330)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def ranges(decision):
    return [(span["start"], span["end"]) for span in decision["spans"]]


def point(page, word, across=0.5):
    box = page.evaluate(WORD_BOX, word)
    return box["x"] + box["width"] * across, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()


def mark(page, first, last, category):
    ends = (0.1, 0.9) if first == last else (0.5, 0.5)
    drag(page, point(page, first, ends[0]), point(page, last, ends[1]))
    page.locator(".palette").get_by_role("button", name=category).click()


def drag_edge(page, edge, word):
    box = page.locator(f".handle[data-edge={edge}]").bounding_box()
    drag(page, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), point(page, word))


def clear_spans(page):
    while page.locator(".spans li").count():
        page.get_by_role("button", name="Unmark").first.click()


def expect_spans(page, *texts):
    expect(page.locator(".spans bdi")).to_have_text(list(texts))


def expect_accessible(page):
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], page.url
