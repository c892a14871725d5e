"""A large site with 90 days behind it, which is kept between runs."""

import pickle
import subprocess
import sys
from hashlib import sha256
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.site import Client, Site
from benchmarks.speed.bench import Bench

ADMIN, SUPERVISOR = "admin", "supervisor"
MODERATORS = [f"moderator{number}" for number in range(20)]
SOURCES = ["forum", "news", "chat"]
PASSWORD = "only ever on a benchmark's site"

ROOT = Path(__file__).parents[2]


def populated(bench: Bench, posts: int) -> Site:
    """As many decisions as posts, and over a tenth of the posts waiting.

    Whatever a benchmark does to the site stays, until the schema changes.
    """
    schema = b"".join(path.read_bytes() for path in sorted(ROOT.glob("*/migrations/0*.py")))
    name = f"{posts}-posts-{sha256(schema).hexdigest()[:8]}"
    site = bench.site(name)
    if not (site.data / "populated").exists():
        site = bench.new_site(name)
        site.run("migrate")
        command = [sys.executable, "-m", "benchmarks.speed.history", str(posts)]
        rows = pickle.dumps(bench.posts)
        subprocess.run(command, input=rows, env=site.env, cwd=ROOT, check=True)
        (site.data / "populated").touch()
    return site


def signed_in(site: Site, name: str) -> Client:
    """A session on a site that is up."""
    jar = CookieJar()
    browser = build_opener(HTTPCookieProcessor(jar), ProxyHandler({}))
    with browser.open(f"{site.url}/account/") as login:
        token = next(cookie.value for cookie in jar if cookie.name == "csrftoken")
        form = {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": token}
        browser.open(login.url, urlencode(form).encode()).close()
    cookies = {cookie.name: cookie.value or "" for cookie in jar}
    header = "; ".join(map("=".join, cookies.items()))
    return Client(site.port, {"Cookie": header, "X-CSRFToken": cookies["csrftoken"]})
