"""A loopback stand-in in front of a real node. It can go down, speak TLS, ask for a password and refuse writes."""

import base64
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


class Relay(ThreadingHTTPServer):
    down = False
    credentials = ""

    def __init__(self, node):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.node = node
        self.bulks = []
        """The ids in each bulk request."""
        self.faults = []
        """For the next bulk requests: a status for the whole, or {id: status} for some of its items."""

    def handle_error(self, *_):
        """Clients that distrust the certificate hang up."""


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        relay, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if relay.down:
            return
        given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if given != relay.credentials:
            status, content = 401, _refusal(401, f"unknown credentials {given}")
        else:
            status, content = self._bulk(body) if "/_bulk" in self.path else self._forward(body)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def _forward(self, body):
        address, headers = self.server.node.address + self.path, {"Content-Type": "application/json"}
        response = requests.request(self.command, address, data=body, headers=headers)
        return response.status_code, response.json()

    def _bulk(self, body):
        lines, operations = iter(body.splitlines(keepends=True)), {}
        for line in lines:
            [(kind, target)] = json.loads(line).items()
            operations[int(target["_id"])] = line + (next(lines) if kind == "index" else b"")
        self.server.bulks.append(list(operations))
        fault = self.server.faults.pop(0) if self.server.faults else {}
        if isinstance(fault, int):
            return fault, _refusal(fault, "not now")
        passed = b"".join(operation for id, operation in operations.items() if id not in fault)
        items = iter(self._forward(passed)[1]["items"] if passed else ())
        failed = {id: {"index": {"_id": str(id), **_refusal(status, "not this")}} for id, status in fault.items()}
        return 200, {"items": [failed.get(id) or next(items) for id in operations]}

    def log_message(self, *_):
        pass


def _refusal(status, reason):
    return {"status": status, "error": {"type": "some_exception", "reason": reason}}


@contextmanager
def relaying(node, tls=None):
    with Relay(node) as relay:
        relay.address = f"{'https' if tls else 'http'}://127.0.0.1:{relay.server_port}"
        if tls:
            relay.socket = tls.wrap_socket(relay.socket, server_side=True)
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
