"""Markup, a direction override, a script's link, a formula and a line break, in every field."""

import csv
import io
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.models import Dataset
from moderation.models import Alert, Import, Queue, Source, User
from moderation.tasks import build_exports, import_files
from moderation.triage.alerts import send_alerts
from tests.files import csv_file
from tests.helpers import HATE, INSULT, NONE, arrive, session_of
from tests.security.crawler import OVERRIDE, Page, crawl

LINE = f"=1+1 \"'></textarea><evil onclick=a>{{{{7*7}}}}{OVERRIDE} !end"
TEXT = LINE.replace(" !end", "\r\nBcc: a@b.cd !end")
LINK = "javascript://example.org/%0Aalert(1)"


@pytest.fixture
def hostile_posts(source, first, second, boss):
    forum = source(TEXT)
    assert forum.send({"id": "0", "text": "a", "url": LINK}).status_code == 400
    context = dict.fromkeys(("author", "thread_id", "thread_title", "parent_text"), TEXT)
    context["url"] = "https://example.org/\"'><evil>"
    for number in range(5):
        arrive(forum, f"{number}{LINE}", 0.9 - number / 100, f"{TEXT}{'!' * number}", **context)
        report = {"id": f"{number}{LINE}", "reporter": TEXT, "reason": TEXT}
        assert forum.post("/api/v1/reports/", report).status_code == 201
    assert boss.audit(first.judge(NONE), "overturned", reason=TEXT, **HATE).status_code == 201
    first.judge(INSULT)
    assert forum.post("/api/v1/appeals/", {"id": f"1{LINE}", "reason": TEXT}).status_code == 201
    assert first.do(first.lease().json(), "escalation", note=TEXT).status_code < 300


@pytest.fixture
def hostile_import(admin, settings, tmp_path):
    storage = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path}}
    settings.STORAGES = settings.STORAGES | {"default": storage}
    rows = [["id", "text", "url", LINE], [LINE, TEXT, "", TEXT], [f"{LINE}2", "b", LINK, ""]]
    for _ in range(2):
        file = SimpleUploadedFile("=<evil>;\u202e.csv", csv_file(rows))
        address = admin.post("/imports/", {"file": file, "kind": "posts"}).url
    admin.post(address, {"start": "", "name": f"{TEXT}!", "is_collection": 1, "topic": TEXT})
    import_files()
    assert Import.objects.latest("id").bad_rows.count() == 1


def fill_in(client, pages):
    """Sends each kind of form that has a box for text, and yields the page that comes back."""
    forms = {(*form["texts"], *form["values"]): form for page in pages for form in page.forms}
    for form in forms.values():
        if form["texts"]:
            texts = {name: LINK if kind == "url" else TEXT for name, kind in form["texts"].items()}
            texts |= {"key": "new"} if "key" in texts else {}
            send = getattr(client, form["method"])
            answer = send(form["action"], form["values"] | texts, follow=True)
            yield Page(form["action"], answer.text)


def cells(content):
    """Of every table in a download."""
    if not content.startswith(b"PK"):
        return [
            cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row
        ]
    with suppress(KeyError):
        sheets = openpyxl.load_workbook(io.BytesIO(content))
        return [f"={c.value}" for s in sheets for row in s for c in row if c.data_type == "f"]
    archive = zipfile.ZipFile(io.BytesIO(content))
    tables = [name for name in archive.namelist() if name.endswith((".csv", ".xlsx"))]
    return [cell for name in tables for cell in cells(archive.read(name))]


def test_hostile_text_stays_text(admin, hostile_posts, hostile_import, settings, mailoutbox):
    pages = list(fill_in(admin, [page for _, page in crawl(admin, "/") if page]))
    for format in ("csv", "xlsx"):
        admin.post(f"/datasets/{Dataset.objects.get().pk}/", {"format": format, "votes": "on"})
    build_exports()
    answers = [*crawl(admin, "/"), *crawl(session_of("first"), "/feedback/")]
    pages += [page for _, page in answers if page]
    for path in ("/review/next/",) * 3 + ("/audit/next/",):
        pages.append(Page(path, admin.post(path).text))

    assert Queue.objects.filter(name=TEXT) and Source.objects.filter(topic=TEXT)
    assert sum("&lt;evil" in page.html for page in pages) > 40
    faults = {f"{page.url.partition('?')[0]}: {fault}" for page in pages for fault in page.faults}
    assert not faults, "\n".join(sorted(faults))
    forms = [form for page in pages for form in page.forms if form["can_be_sent"]]
    posted = [form for form in forms if form["method"] == "post"]
    assert [f["action"] for f in posted if "csrfmiddlewaretoken" not in f["values"]] == []

    downloads = [
        answer for answer, _ in answers if "attachment" in answer.get("Content-Disposition", "")
    ]
    for answer in downloads:
        assert not set(answer["Content-Disposition"]) & {"\r", "\n", OVERRIDE}
    found = [cell for answer in downloads for cell in cells(answer.getvalue())]
    assert f"'{TEXT}" in found
    assert [cell for cell in found if cell.startswith("=")] == []

    settings.SENDS_EMAIL = True
    User.objects.filter(username="admin").update(email="a@example.org", alerts=Alert.Kind.values)
    Queue.objects.update(target_minutes=0)
    Queue.objects.filter(is_default=True).update(name=f"{TEXT}?")
    send_alerts()
    [mail] = [each.message() for each in mailoutbox]
    assert "<evil" in mail.get_content()
    assert (mail.get_content_type(), mail["Bcc"], "evil" in str(mail.items())) == (
        "text/plain",
        None,
        False,
    )
