import shutil
from uuid import uuid4

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import desk
from tests.helpers import PASSWORD
from tests.site import Site, wait_for

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    reportViolation(`${event.documentURI}: ${event.violatedDirective} ${event.blockedURI}`))"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page_errors():
    """Script errors, and whatever the content security policy refused."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page(browser, request, page_errors):
    has_touch = "touch" in request.keywords
    with browser.new_context(
        viewport={"width": 1280, "height": 800}, has_touch=has_touch
    ) as context:
        context.set_default_timeout(15_000)
        context.on("weberror", lambda error: page_errors.append(error.error))
        context.expose_function("reportViolation", lambda what: page_errors.append(what))
        context.add_init_script(REPORT_VIOLATIONS)
        yield context.new_page()


@pytest.fixture(scope="session")
def shared_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        for name, role in {"first": "moderator", "second": "supervisor", "third": "admin"}.items():
            running.run("add_user", name, "--role", role, "--password-stdin", stdin=PASSWORD)
        yield running


@pytest.fixture
def site(shared_site):
    """With an empty queue, and people who have declined every shield."""
    shared_site.sql("UPDATE moderation_review SET state = 'expired' WHERE state = 'open'")
    shared_site.sql("UPDATE moderation_task SET state = 'cancelled'")
    shared_site.sql("UPDATE moderation_user SET language = '', theme = 'auto'")
    shared_site.sql(
        "REPLACE INTO moderation_wellbeing (user_id, mask_spans, cover_severe, avoided)"
        " SELECT id, 0, 0, '[]' FROM moderation_user"
    )
    return shared_site


@pytest.fixture
def show(site, page):
    """Puts a post on the first moderator's screen, and returns a way to await its decision."""

    def put(text, language="en", behind=None, **fields):
        post_id = uuid4().hex
        site.score(post_id, text, language=language, **fields)
        if behind:
            site.sql("UPDATE moderation_task SET risk = 9 WHERE state = 'waiting'")
            site.score(uuid4().hex, behind, language="en")
        page.goto(f"{site.url}/review/")
        desk.sign_in(page, "first")
        desk.read(page, text)
        return lambda: wait_for(lambda: site.api(f"posts/{post_id}/")["decision"], 10)

    return put
