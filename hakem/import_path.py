import os
import sys
from pathlib import Path


def drop_working_folder() -> None:
    """Celery and gunicorn put it first, where a file such as `inference.py` would replace ours."""
    named = [Path(each) for each in os.getenv("PYTHONPATH", "").split(os.pathsep) if each]
    if Path.cwd() not in [each.resolve() for each in (Path(__file__).parents[1], *named)]:
        sys.path[:] = [folder for folder in sys.path if folder != str(Path.cwd())]
