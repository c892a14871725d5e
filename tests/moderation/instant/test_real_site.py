"""The real clients, against gunicorn."""

import gzip
import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai
import pytest
import requests
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from tests.moderation.instant.texts import ABUSE, FRENCH, KIND
from tests.site import Site, wait_for

LIMIT = 12
GUIDE = (Path(__file__).parents[3] / "docs" / "integration.md").read_text()
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def site(tmp_path_factory, scorer):
    site = Site(tmp_path_factory.mktemp("site"))
    site.log = site.folder / "web.log"
    logs = f"--access-logfile={site.log} --error-logfile={site.log} --capture-output"
    site.options["env"] |= {"HAKEM_RATE_LIMIT": str(LIMIT), "GUNICORN_CMD_ARGS": logs}
    with site:
        site.first_maps = [Path(f"/proc/{pid}/maps").read_text() for pid in web_processes(site)]
        yield site


def web_processes(site):
    def children(pid):
        return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()

    own = children(site.process.pid)
    [master] = [pid for pid in own if "gunicorn" in Path(f"/proc/{pid}/cmdline").read_text()]
    return [master, *children(master)]


@pytest.fixture
def key(site):
    return site.run("add_source", "forum").stdout.strip()


def google(site, key):
    address = f"{site.url}/$discovery/rest?version=v1alpha1"
    client = discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=address,
        static_discovery=False,
    )

    def analyze(text, **fields):
        body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}, **fields}
        return client.comments().analyze(body=body).execute()

    return analyze


def strict_openai(site, key):
    options = {"max_retries": 0, "_strict_response_validation": True}
    return openai.OpenAI(base_url=f"{site.url}/v1", api_key=key, **options).moderations.create


def outline(value):
    """Without the numbers and the model's name, which change with the model."""
    if isinstance(value, dict):
        return {name: outline(each) for name, each in value.items() if name != "model_version"}
    if isinstance(value, list):
        return [outline(each) for each in value[:1]]
    return 0 if type(value) in (int, float) else value


def test_a_worker_has_the_model_before_the_site_answers_and_none_has_torch(site):
    master, *workers = site.first_maps
    assert "onnxruntime" not in master
    assert any("onnxruntime" in each for each in workers)
    assert not any("libtorch" in each for each in site.first_maps)


def test_googles_client_gets_scores_spans_and_errors(site, key):
    analyze = google(site, key)
    answer = analyze("😡😡 you idiot", spanAnnotations=True)["attributeScores"]["TOXICITY"]
    assert answer["summaryScore"]["value"] > 0.5
    assert answer["spanScores"][-1]["end"] == 14
    with pytest.raises(HttpError) as refused:
        analyze(FRENCH)
    assert refused.value.error_details[0]["errorType"] == "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"
    with pytest.raises(HttpError, match="This key is not known") as refused:
        google(site, "wrong")(KIND)
    assert json.loads(refused.value.content)["error"]["status"] == "UNAUTHENTICATED"


def test_openais_client_gets_results_and_errors(site, key):
    moderate = strict_openai(site, key)
    kind, abuse = moderate(input=[KIND, ABUSE], model="omni-moderation-latest").results
    assert (kind.flagged, abuse.flagged, abuse.categories.harassment) == (False, True, True)
    assert abuse.category_applied_input_types.self_harm == []
    assert moderate(input=[{"type": "text", "text": ABUSE}]).results == [abuse]
    with pytest.raises(openai.BadRequestError) as refused:
        moderate(input=[])
    assert refused.value.param == "input"
    with pytest.raises(openai.AuthenticationError) as refused:
        strict_openai(site, "wrong")(input=KIND)
    assert refused.value.code == "invalid_api_key"


def test_a_body_may_come_in_chunks_or_gzipped_within_the_same_limit(site, key):
    def send(data, encoding="gzip"):
        headers = {"Authorization": f"Bearer {key}", "Content-Encoding": encoding}
        return requests.post(f"{site.url}/v1/moderations", data, headers=headers)

    body = json.dumps({"input": ABUSE}).encode()
    assert send(iter([body[:9], body[9:]]), None).json()["results"][0]["flagged"]
    assert send(iter([gzip.compress(body)])).json()["results"][0]["flagged"]
    assert send(b"\x1f\x8b broken").status_code == 400
    assert send(gzip.compress(b" " * 2**25)).status_code == 413


def test_one_limit_holds_across_the_processes_and_each_client_knows_its_error(site, key):
    def call(_):
        headers = {"Authorization": f"Bearer {key}"}
        return requests.get(f"{site.url}/api/v1/posts/none/", headers=headers).status_code

    moderate, analyze = strict_openai(site, key), google(site, key)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(call, range(4 * LIMIT))).count(404) in (LIMIT, LIMIT + 1)
    with pytest.raises(openai.RateLimitError) as refused:
        [moderate(input=KIND) for _ in range(3)]
    assert 1 <= int(refused.value.response.headers["Retry-After"]) <= 60 / LIMIT
    with pytest.raises(HttpError) as refused:
        [analyze(KIND) for _ in range(3)]
    assert json.loads(refused.value.content)["error"]["status"] == "RESOURCE_EXHAUSTED"


def test_a_key_in_the_address_reaches_no_log(site, key):
    address = f"/v1alpha1/comments:analyze?key={key}"
    google(site, key)(KIND)
    requests.get(f"{site.url}/nowhere?key=AIzaOldGoogleKey")
    requests.post(site.url + address, headers={"Host": "elsewhere.invalid"})
    with socket.create_connection(("127.0.0.1", site.port)) as raw:
        raw.sendall(f"POST {address}\r\n\r\n".encode())
        raw.recv(1000)
    site.sql("ALTER TABLE moderation_key RENAME TO moved")
    failed = requests.post(site.url + address)
    site.sql("ALTER TABLE moved RENAME TO moderation_key")
    assert failed.status_code == 500
    signs = ['analyze?[hidden] HTTP/1.1" 200', "/nowhere", "DisallowedHost", "line: ", '" 500 ']
    wait_for(lambda: all(sign in site.log.read_text() for sign in signs), 10)
    assert not re.search(f"{key}|AIza", site.log.read_text())


@pytest.mark.parametrize("number", range(0, len(BLOCKS), 2))
def test_each_example_in_the_guide_prints_what_the_guide_shows(site, number):
    (language, code), (form, shown) = BLOCKS[number : number + 2]
    program = {"sh": "sh", "python": sys.executable}[language]
    env = os.environ | {"HAKEM": site.url, "KEY": site.key}
    printed = subprocess.check_output([program, "-c", code], env=env, text=True)
    if form == "json":
        printed, shown = outline(json.loads(printed)), outline(json.loads(shown))
    assert printed == shown
