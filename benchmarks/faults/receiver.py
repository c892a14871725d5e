"""The platform's end of the webhooks."""

from datetime import UTC, datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

from benchmarks.faults.ledger import Heard, Ledger
from benchmarks.site import HOST


class Receiver(ThreadingHTTPServer):
    request_queue_size = 64
    secret = ""
    is_refusing = False

    def __init__(self, ledger: Ledger) -> None:
        super().__init__((HOST, 0), Handler)
        self.ledger, self.url = ledger, f"http://{HOST}:{self.server_port}/"


class Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        body = self.rfile.read(length)
        if len(body) < length:
            return  # its sender was killed
        if self.server.is_refusing:
            self.send_response(HTTPStatus.SERVICE_UNAVAILABLE)
        else:
            self.hear(body)
            self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()

    def hear(self, body: bytes) -> None:
        ledger = self.server.ledger
        try:
            event = Webhook(self.server.secret).verify(body, dict(self.headers))
        except WebhookVerificationError as error:
            ledger.surprises.append(f"A webhook was wrongly signed: {error}")
        else:
            post, decision = event["data"]["post_id"], event["data"]["decision"]
            now = datetime.now(UTC)
            ledger.webhooks.append(
                Heard(event["id"], post, decision["id"], decision["verdict"], now)
            )

    def log_message(self, format: str, *args: object) -> None:
        pass
