import subprocess
import sys
from pathlib import Path

from benchmarks.site import Site

REAL = {
    "HAKEM_STORAGE_OPTIONS": '{"location": "real-files"}',
    "HAKEM_STORAGE": "real.Storage",
    "HAKEM_URL": "https://real.example",
    "HAKEM_SECRET_KEY": "real",
    "DATABASE_URL": "sqlite:///real",
    "REDIS_URL": "redis://real.example",
    "EMAIL_URL": "smtp://real.example",
}


def test_a_benchmarks_site_takes_no_setting_from_a_real_one(tmp_path, monkeypatch):
    for name, value in REAL.items():
        monkeypatch.setenv(name, value)
    assert not REAL.items() & Site(tmp_path).env.items()


def test_nor_do_the_tests():
    code = "import os, tests.environment; print(*os.environ.values())"
    root = Path(__file__).parents[2]
    found = subprocess.check_output([sys.executable, "-c", code], env=REAL, cwd=root, text=True)
    assert "hakem-tests-" in found
    assert "real" not in found
