"""The review page in Chromium: its first load, and from the key to the next post on screen."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Page, Request, sync_playwright

from benchmarks.site import HOST
from benchmarks.speed.bench import Bench, wait_until_idle
from benchmarks.speed.lines import Line, beside, under
from benchmarks.speed.peers import label_studio
from benchmarks.speed.population import MODERATORS, PASSWORD
from benchmarks.speed.queues import SMALL, queue_of, scaled

WARM_UP, PRESSES = 2, 20
READING_MS = 800
# It resolves after the frame in which the post's text has changed.
TIME_NEXT_PRESS = """selector => {
    const shown = () => document.querySelector(selector)?.textContent, before = shown();
    window.painted = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("No next post came.")), 30000);
        const follow = ({ key, timeStamp }) => {
            if (key !== "Enter") return;
            removeEventListener("keydown", follow, true);
            const finish = () => resolve(performance.now() - timeStamp);
            const look = () => shown() && shown() !== before
                ? setTimeout(finish) : requestAnimationFrame(look);
            requestAnimationFrame(look);
        };
        addEventListener("keydown", follow, true);
    });
}"""


class Visit(NamedTuple):
    kilobytes: float
    requests: int
    paint_ms: float


def measure(bench: Bench) -> Iterator[Line]:
    for posts in (SMALL, scaled(bench, 100_000)):
        ours, peer = _ours(bench, posts), _peer(bench, posts)
        work = f"Key press to next post painted, {posts:,} posts, median"
        yield beside(work, ours.paint_ms, peer.paint_ms, "ms", 8)
    line = under("First review page", ours.kilobytes, "KB", 200)
    compared = beside(line.work, ours.kilobytes, peer.kilobytes, "KB")
    yield compared._replace(target=line.target, met=line.met)
    yield beside("First review page, requests", ours.requests, peer.requests, "")


def _ours(bench: Bench, posts: int) -> Visit:
    site = queue_of(bench, posts)
    with site.up() as process, _browser() as page:
        wait_until_idle(process)
        page.goto(f"{site.url}/wellbeing/")
        page.get_by_label("Username").fill(MODERATORS[1])
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Save").click()

        def read() -> None:
            # A blind check comes without a verdict.
            if not page.locator("[name=verdict]:checked").count():
                page.locator("[name=verdict]").first.dispatch_event("click")

        return _visit(page, f"{site.url}/review/", ".text", "Enter", read)


def _peer(bench: Bench, posts: int) -> Visit:
    peer = label_studio.seeded(bench, posts)
    with peer.up(), _browser() as page:
        page.goto(f"{peer.url}/user/login/")
        page.fill("#email", label_studio.EMAIL)
        page.fill("#password", label_studio.PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "login" not in url)
        url = f"{peer.url}/projects/{label_studio.PROJECT}/data?labeling=1"
        return _visit(page, url, ".lsf-htx-richtext", "Control+Enter")


@contextmanager
def _browser() -> Iterator[Page]:
    offline = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[offline]
        ) as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 800}, service_workers="block")
        # Label Studio's server would fetch these tips from the internet. A route also turns
        # the cache off, so that the first load is whole.
        page.context.route(re.compile("/heidi-tips"), lambda route: route.abort())
        yield page


def _visit(
    page: Page, url: str, text: str, key: str, read: Callable[[], None] = lambda: None
) -> Visit:
    page.goto("about:blank")
    finished: list[Request] = []
    page.on("requestfinished", lambda request: finished.append(request))
    page.goto(url)
    page.wait_for_selector(text)
    page.wait_for_timeout(2 * READING_MS)
    sizes = [each.sizes() for each in list(finished) if each.url.startswith("http")]
    weight = sum(each["responseHeadersSize"] + each["responseBodySize"] for each in sizes)
    times = []
    for _ in range(WARM_UP + PRESSES):
        read()
        page.wait_for_timeout(READING_MS)
        page.evaluate(TIME_NEXT_PRESS, text)
        page.keyboard.press(key)
        times.append(page.evaluate("window.painted"))
    return Visit(weight / 1000, len(sizes), median(times[WARM_UP:]))
