"""Loaded before Django, so that no test can touch a real site."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from hypothesis import settings

from benchmarks.scratch import scratch_environment, take_on

_folder = tempfile.mkdtemp(prefix="hakem-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
take_on(scratch_environment(Path(_folder)))
# Only servers that were named for the tests: `python -m benchmarks.services pytest` starts a pair.
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"HAKEM_TEST_{name}", "")
# Naming a lasting folder saves converting the model on every run.
os.environ["HAKEM_CACHE_DIR"] = os.environ.get("HAKEM_TEST_CACHE", f"{_folder}/cache")
os.environ["HAKEM_DEVICE"] = "cpu"
os.environ |= {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")
