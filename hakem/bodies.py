"""Hand Django a plain body, where a client sent it in chunks or compressed.

Many HTTP libraries do one or both by default. Django reads a chunked body as empty.
"""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

GZIP = zlib.MAX_WBITS | 16
# Set where the rest of a body was not read, so that no larger limit may let it in.
IS_CUT = "hakem.is_cut"


def with_plain_bodies(application: WSGIApplication) -> WSGIApplication:
    def wrapped(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_gzipped = environ.get("HTTP_CONTENT_ENCODING", "").lower() == "gzip"
        is_chunked = "HTTP_TRANSFER_ENCODING" in environ
        if (is_gzipped or is_chunked) and environ.get("wsgi.input_terminated"):
            # One byte over the limit is enough for the middleware to refuse it.
            most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1
            body = environ["wsgi.input"].read(most)
            if is_gzipped and len(body) < most:
                # What is not gzip after all is left for the parser to refuse.
                with suppress(zlib.error):
                    body = zlib.decompressobj(GZIP).decompress(body, most)
            environ.pop("HTTP_TRANSFER_ENCODING", None)
            environ |= {"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))}
            environ[IS_CUT] = len(body) == most
        return application(environ, start_response)

    return wrapped
