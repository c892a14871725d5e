"""A stand-in for a language model's server, on a loopback port. No model is behind it."""

import json

from inference.language_model.client import Endpoint
from tests.receiver import Receiver

KEY = "sk-never-to-be-shown"
INSULT = {
    "verdict": "offensive",
    "spans": [{"text": "idiot", "category": "insult"}],
    "intensity": 2,
}


def raw(body, status=200, **headers):
    def answer(handler):
        handler.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body)

    return answer


def completion(content, ending="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": ending}
    return raw(json.dumps({"choices": [choice]}).encode())


def says(value):
    return completion(value if isinstance(value, str) else json.dumps(value))


def drip_body(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b" ")


def silence(handler):
    handler.server.closing.wait()


class Server(Receiver):
    def __init__(self):
        super().__init__(says(INSULT))
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def endpoint(self, key=KEY, **options):
        return Endpoint(self.url, "stand-in", key, **options)

    @property
    def requests(self):
        return [json.loads(body) for body, _ in self.calls]

    @property
    def asked(self):
        """The last message of each request."""
        return [json.loads(each["messages"][-1]["content"]) for each in self.requests]
