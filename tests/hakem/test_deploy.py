"""What can be checked of deploy/ without building the image."""

import json
import os
import re
import runpy
from pathlib import Path
from unittest.mock import patch

import yaml

from hakem.management.commands.up import Command
from hakem.roles import ROLES

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
COMPOSE = (ROOT / "deploy/compose.yaml").read_text()
OURS = {name: each for name, each in yaml.safe_load(COMPOSE)["services"].items() if "build" in each}
SETTINGS = ROOT / "hakem/settings.py"
VARIABLE = re.compile(r"\$\{(\w+)([^}]*)\}")


def options_of(command):
    assert command[0] == "up"
    return Command().create_parser("hakem", "up").parse_args(command[1:])


def test_the_image_runs_the_whole_site_on_our_python_and_not_as_root():
    assert f"FROM python:{(ROOT / '.python-version').read_text().strip()}-" in DOCKERFILE
    assert int(re.search(r"^USER (\d+)$", DOCKERFILE, re.M)[1]) > 0
    options = options_of(json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.M)[1]))
    assert options.only == ROLES
    assert f"EXPOSE {options.port}" in DOCKERFILE


def test_compose_runs_each_role_once_and_another_scorer_on_request():
    usual = [each for each in OURS.values() if "profiles" not in each]
    roles = [role for each in usual for role in options_of(each["command"]).only]
    assert sorted(roles) == sorted(ROLES)
    assert options_of(OURS["gpu"]["command"]).only == ["scoring"]


def test_compose_has_no_default_for_a_secret():
    found = VARIABLE.findall(COMPOSE)
    assert {name for name, _ in found} == {"HAKEM_URL", "POSTGRES_PASSWORD", "REDIS_PASSWORD"}
    assert all(rest.startswith(":?") for _, rest in found)


def test_the_settings_accept_composes_variables():
    given = {"HAKEM_URL": "https://a.example", "POSTGRES_PASSWORD": "p", "REDIS_PASSWORD": "r"}
    environment = {
        name: VARIABLE.sub(lambda match: given[match[1]], value)
        for each in OURS.values()
        for name, value in each["environment"].items()
    }
    assert all(f'"{name}"' in SETTINGS.read_text() for name in environment)
    with patch.dict(os.environ, environment):
        settings = runpy.run_path(str(SETTINGS))
    database = settings["DATABASES"]["default"]
    assert [database[part] for part in ("HOST", "NAME", "PASSWORD")] == ["postgres", "hakem", "p"]
    assert settings["CELERY_BROKER_URL"] == "redis://:r@redis/0"
    assert (settings["SITE_URL"], settings["MODEL_DEVICE"]) == ("https://a.example", "cuda")
