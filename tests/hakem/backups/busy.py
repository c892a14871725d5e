"""Back a site up while another connection commits, and print what the site held at the start."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from django.test.utils import setup_test_environment

from tests.stored.contents import contents, set_up

if __name__ == "__main__":
    set_up()
    setup_test_environment()
    from hakem.backups.making import back_up
    from moderation.models import Post
    from tests.conftest import Caller

    path, forum, numbers = Path(sys.argv[1]), Caller(sys.argv[2]), count()

    def write():
        forum.send({"id": f"late{next(numbers)}", "text": "Late", "language": "en"})

    before, posts = contents(), Post.objects.count()
    with ThreadPoolExecutor(1) as other:
        # After each table, and it must not have to wait.
        back_up(path, lambda rows: other.submit(write).result(timeout=25))
    assert Post.objects.count() > posts + 30
    print(json.dumps(before))
