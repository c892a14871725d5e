import gzip
from io import BytesIO

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from hakem.bodies import with_plain_bodies
from moderation.models import Import


@pytest.mark.parametrize(
    ("header", "pack"),
    [
        ({"HTTP_TRANSFER_ENCODING": "chunked"}, bytes),
        ({"HTTP_CONTENT_ENCODING": "gzip"}, gzip.compress),
    ],
)
def test_an_upload_that_was_cut_at_the_limit_is_refused(admin, settings, header, pack):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 500
    file = BytesIO(b"text\n" + b"hello\n" * 500)
    file.name = "posts.csv"
    body = pack(encode_multipart(BOUNDARY, {"file": file}))
    handler = admin.handler
    admin.handler = lambda environ: with_plain_bodies(lambda e, _: handler(e))(environ, None)
    server = header | {"wsgi.input_terminated": True, "wsgi.input": BytesIO(body)}
    response = admin.generic("POST", "/imports/", body, MULTIPART_CONTENT, **server)
    assert (response.status_code, Import.objects.count()) == (413, 0)
