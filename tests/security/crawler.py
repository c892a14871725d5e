"""Reads pages as a browser would, and says what in them is more than text."""

from collections import Counter
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.urls import Resolver404, resolve

OVERRIDE = "\u202e"
DATA = "application/json"
LINKS = ("href", "src", "action", "formaction", "hx-get", "hx-post")
VOID = ("input", "img", "br", "hr", "meta", "link", "col")
# An override runs on through these, to the end of the block.
INLINE = ("a", "b", "i", "span", "code", "small", "em", "strong", "mark", "q", "time", "kbd")
PAGES_PER_ROUTE = 6


class Page(HTMLParser):
    def __init__(self, url, html):
        super().__init__()
        self.url, self.html = url, html
        self.faults, self.links, self.forms = [], [], []
        self.open = []  # each element's tag, and whether it keeps an override inside
        self.overridden_at = self.form = self.select = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        runs = [name for name in given if name.startswith(("on", "hx-on")) or name == "style"]
        runs += [name for name in LINKS if "javascript:" in given.get(name, "").split("?")[0]]
        is_inline = tag == "script" and "src" not in given and given.get("type") != DATA
        if runs or is_inline or tag in ("evil", "style"):
            self.faults.append(self.get_starttag_text())
        self.links += [urljoin(self.url, given[n]) for n in ("href", "hx-get") if n in given]
        self.read_control(tag, given)
        if tag not in VOID:
            self.open.append((tag, tag not in INLINE or "dir" in given))

    def read_control(self, tag, given):
        name, kind = given.get("name"), given.get("type", "text")
        if tag == "form":
            action = urljoin(self.url, given.get("action", ""))
            self.form = {"action": action, "method": given.get("method", "get")}
            self.form |= {"values": {}, "texts": {}, "can_be_sent": False}
            self.forms.append(self.form)
        elif not self.form:
            return
        elif tag == "button":
            self.form["can_be_sent"] = True
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in given or self.select not in self.form["values"]):
            self.form["values"][self.select] = [given.get("value", "")]
        elif name and (tag == "textarea" or (tag == "input" and kind in ("text", "search", "url"))):
            self.form["texts"][name] = kind
        elif name and tag == "input" and (kind not in ("checkbox", "radio") or "checked" in given):
            self.form["values"].setdefault(name, []).append(given.get("value", "on"))

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        while tag in dict(self.open) and self.open.pop()[0] != tag:
            pass
        if self.overridden_at is not None and len(self.open) < self.overridden_at:
            self.overridden_at = None

    def handle_data(self, data):
        if not self.open or self.open[-1][0] in ("script", "title", "textarea", "option"):
            return
        depth = max(n for n, (_, isolates) in enumerate([("", True), *self.open]) if isolates)
        _, is_overridden, rest = data.partition(OVERRIDE)
        follows = data if self.overridden_at == depth else rest.partition("!end")[2]
        if any(map(str.isalnum, follows)):
            self.faults.append(f"an override reverses {follows.strip()[:40]!r}")
        if is_overridden:
            self.overridden_at = depth


def crawl(client, *urls):
    """Yields each answer, and its page if it is one."""
    waiting, seen, visits = list(urls), set(), Counter()
    while waiting:
        parts = urlsplit(waiting.pop(0))
        url = parts._replace(fragment="").geturl()
        try:
            route = resolve(parts.path).route
        except Resolver404:
            continue
        if parts.netloc or url in seen or visits[route] >= PAGES_PER_ROUTE:
            continue
        seen.add(url)
        visits[route] += 1
        answer = client.get(url)
        is_html = answer["Content-Type"].startswith("text/html")
        page = Page(url, answer.text) if is_html else None
        waiting += page.links if page else []
        yield answer, page
