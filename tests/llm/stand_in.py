"""An OpenAI-compatible server on the loopback interface, whose answers a test can script."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SENTENCE = re.compile(r'^[…¶ ]*(\d+)(?: \(\w+\))?: (".*")$', re.MULTILINE)


def text_of(request):
    return request["messages"][-1]["content"]


def sentences_of(request):
    return {number: json.loads(text) for number, text in SENTENCE.findall(text_of(request))}


def asked_in(request):
    return request["response_format"]["json_schema"]["schema"]["required"]


def completion(content, *, finish_reason="stop", usage=None):
    """A dict is sent as its JSON."""
    content = json.dumps(content) if isinstance(content, dict) else content
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    counts = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return 200, {"choices": [choice], "usage": counts}, {}


def failure(status, message, headers=None):
    return status, {"error": {"message": message}}, headers or {}


def all_claims(request):
    return completion(dict.fromkeys(asked_in(request), "claim"), usage=(1500, 20))


class StandIn(ThreadingHTTPServer):
    """Gives the responses in `script` in turn, and then those of `answer`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.keys, self.script, self.answer = [], [], [], all_claims
        self.seen = []  # each request's path and headers
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server = self.server
        server.requests.append(request)
        server.seen.append((self.path, {k.lower(): v for k, v in self.headers.items()}))
        server.keys.append(self.headers["Authorization"])
        response = server.script.pop(0) if server.script else server.answer(request)
        if response is None:  # the server dies
            return
        status, body, headers = response
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
