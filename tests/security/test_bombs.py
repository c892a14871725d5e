"""Input that is small to send, and would be large to hold."""

import gzip
import io
import tracemalloc
import zipfile
from contextlib import contextmanager

import pytest
from django.core.handlers.wsgi import WSGIRequest

from annotations.reading import limits
from annotations.reading.errors import ReadError
from hakem.bodies import with_plain_bodies
from tests.files import texts, xlsx_file

MIB = 2**20
WORKBOOK = xlsx_file({"A": [["text"], ["a"]]})
ENTITIES = b'<!DOCTYPE sst [<!ENTITY a "aaaaaaaaaa">]><sst'


@contextmanager
def within(mebibytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < mebibytes * MIB
    finally:
        tracemalloc.stop()


def send(caller, body, path="/api/v1/posts/"):
    return caller.generic("POST", path, body, "application/json")


def test_a_gzipped_body_is_unpacked_no_further_than_the_limit(rf):
    packer = io.BytesIO()
    with gzip.GzipFile(fileobj=packer, mode="wb", compresslevel=1) as file:
        file.writelines([bytes(MIB)] * 200)
    server = {"HTTP_CONTENT_ENCODING": "gzip", "wsgi.input_terminated": True}
    environ = rf.post("/", **server).environ | {"wsgi.input": io.BytesIO(packer.getvalue())}
    with within(64):
        request = with_plain_bodies(lambda plain, _: WSGIRequest(plain))(environ, None)
    assert int(request.headers["Content-Length"]) == 20 * MIB + 1


@pytest.mark.parametrize("path", ["/api/v1/posts/", "/login/", "/imports/", "/v1/moderations"])
def test_a_body_over_the_limit_is_refused_unread(db, client, path):
    assert client.generic("POST", path, b"{}", CONTENT_LENGTH=str(21 * MIB)).status_code == 413


@pytest.mark.parametrize(
    "path", ["/api/v1/posts/", "/v1/moderations", "/v1alpha1/comments:analyze"]
)
@pytest.mark.parametrize("opening", [b"[", b'{"text":'])
def test_deep_json_is_refused(forum, path, opening):
    assert send(forum, opening * 60_000, path).status_code == 400


@pytest.mark.parametrize("value", [b"{},", b'"ab",'])
def test_json_of_millions_of_values_is_refused_before_it_is_parsed(forum, value):
    body = b"[" + value * 2_000_000 + b"0]"
    with within(64):
        assert "too many values" in send(forum, body).text


def test_posts_that_are_full_of_json_are_only_text(forum):
    posts = [{"id": n, "text": '\\",[{' * 2000, "language": "en"} for n in range(40)]
    assert forum.send(posts).status_code == 201


def workbook_with(part, old, new):
    file, source = io.BytesIO(), zipfile.ZipFile(io.BytesIO(WORKBOOK))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in source.namelist():
            content = source.read(name)
            archive.writestr(name, content.replace(old, new, 1) if part in name else content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("part", "before", "filler"),
    [
        ("styles", b"</cellXfs>", b"<xf/>"),
        ("styles", b"</cellXfs>", b"<row/>"),
        ("sheet1", b"</row>", b"<c/>"),
        ("sheet1", b"</sheetData>", b"<x/>"),
        ("sharedStrings", b"</si>", b"<r/>"),
    ],
)
def test_a_workbook_of_millions_of_elements_is_refused(part, before, filler, monkeypatch):
    monkeypatch.setattr(limits, "HELD_ELEMENTS", limits.HELD_ELEMENTS // 10)
    bomb = workbook_with(part, before, filler * 1_000_000 + before)
    with within(20), pytest.raises(ReadError, match="damaged"):
        texts(bomb)


def test_a_workbook_with_entities_is_refused():
    with pytest.raises(ReadError, match="damaged"):
        texts(workbook_with("sharedStrings", b"<sst", ENTITIES))
