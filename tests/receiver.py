"""A platform's webhook receiver, on a loopback port."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((body, dict(self.headers)))
        answer = self.server.answer
        if callable(answer):
            with suppress(OSError):
                answer(self)
        else:
            self.send_response(answer)
            self.send_header("Location", self.server.url)
            self.end_headers()

    def log_message(self, *message):
        pass


class Receiver(ThreadingHTTPServer):
    """Its `answer` is a status, or a function that is given the handler."""

    request_queue_size = 64

    def __init__(self, answer=204, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer, self.calls, self.secret = answer, [], None
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def events(self):
        """Raises unless every call is rightly signed."""
        return [Webhook(self.secret).verify(body, headers) for body, headers in self.calls]

    @property
    def ids(self):
        assert all(json.loads(body)["id"] == headers["webhook-id"] for body, headers in self.calls)
        return [headers["webhook-id"] for _, headers in self.calls]


def drip(handler):
    """A reply whose headers never end, though a byte is always on its way."""
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Wait: ")
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b".")
