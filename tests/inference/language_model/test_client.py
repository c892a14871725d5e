import gzip
import time
import traceback
from dataclasses import replace

import pytest

from inference.language_model.client import MOST_BYTES, LanguageModelError, complete
from tests.language_model import KEY, Server, completion, drip_body, raw, says, silence
from tests.receiver import drip

HELLO = [{"role": "user", "content": "hello"}]


def failure(endpoint):
    with pytest.raises(LanguageModelError) as caught:
        complete(endpoint, HELLO, temperature=0)
    assert KEY not in "".join(traceback.format_exception(caught.value)) + repr(endpoint)
    assert caught.value.__context__ is None
    return caught.value


def endless(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    while True:
        handler.wfile.write(b" " * 65536)


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions", "?version=1"])
def test_the_request_is_openais(model_server, ending):
    paths = []
    model_server.answer = lambda handler: (paths.append(handler.path), says("hi")(handler))
    endpoint = replace(model_server.endpoint(), url=model_server.url + ending)
    assert complete(endpoint, HELLO, temperature=0) == "hi"
    assert paths == ["/v1/chat/completions" + ending * ("?" in ending)]
    assert model_server.requests == [
        {"model": "stand-in", "messages": HELLO, "stream": False, "temperature": 0}
    ]
    assert model_server.calls[0][1]["Authorization"] == f"Bearer {KEY}"


def test_a_local_server_needs_no_key_and_no_proxy_gets_the_post(model_server, monkeypatch):
    with Server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        complete(model_server.endpoint(key=""), HELLO, temperature=0)
    assert not proxy.calls
    assert "Authorization" not in model_server.calls[0][1]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (raw(f"Incorrect key: {KEY}".encode(), 401), "key"),
        (404, "not_found"),
        (429, "status"),
        (500, "status"),
        (307, "redirected"),
        (raw(b"<html>"), "broken"),
        (raw(b"\xff\xfe\xfd"), "broken"),
        (raw(b"[" * 100_000), "broken"),
        (raw(b'{"choices": []}'), "broken"),
        (raw(b'{"choices": [{"message": "hi"}]}'), "broken"),
        (raw(b"{", **{"Content-Length": 50}), "broken"),
        (raw(gzip.compress(b" " * 9 * MOST_BYTES), **{"Content-Encoding": "gzip"}), "broken"),
        (lambda handler: handler.wfile.write(KEY.encode() + b"\r\n\r\n"), "broken"),
        (endless, "too_large"),
        (completion(None), "unusable"),
        (completion('{"verdict": "ha', "length"), "cut_short"),
    ],
)
def test_a_bad_reply_is_named_and_never_quoted(model_server, answer, fault):
    model_server.answer = answer
    assert failure(model_server.endpoint()).fault == fault
    assert len(model_server.calls) == 1


@pytest.mark.parametrize("answer", [silence, drip, drip_body])
def test_the_deadline_is_for_the_whole_reply(model_server, answer):
    model_server.answer, started = answer, time.monotonic()
    assert failure(model_server.endpoint(seconds=0.4)).fault == "timeout"
    assert time.monotonic() - started < 3


def test_a_key_that_no_header_can_hold_is_not_sent(model_server):
    assert failure(model_server.endpoint(key=f"{KEY}\n")).fault == "key"
    assert not model_server.calls


def test_an_address_without_its_scheme_is_unreachable(model_server):
    endpoint = replace(model_server.endpoint(), url=model_server.url.removeprefix("http://"))
    assert failure(endpoint).fault == "unreachable"


def test_a_model_that_refuses_a_temperature_is_asked_without(model_server):
    refuse = raw(b'{"error": {"param": "temperature"}}', 400)
    parts = completion([{"type": "thinking"}, {"type": "text", "text": "hi"}])
    model_server.answer = lambda handler: (
        refuse if "temperature" in model_server.requests[-1] else parts
    )(handler)
    assert complete(model_server.endpoint(), HELLO, temperature=0) == "hi"
