import runpy

import pytest

import hakem.settings


@pytest.fixture
def configure(settings, monkeypatch):
    """Takes on the settings that these variables would change."""

    def apply(**variables):
        before = runpy.run_path(hakem.settings.__file__)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(hakem.settings.__file__).items():
            if name.isupper() and value != before.get(name):
                setattr(settings, name, value)

    return apply


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
