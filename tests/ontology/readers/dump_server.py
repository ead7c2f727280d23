"""A loopback server of one file, with byte ranges, that can drop its connections part of the way."""

import threading
import zlib
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Served:
    content: bytes
    address: str = ""
    status: int = 200
    ranges: bool = True
    stop_at: list[int] = field(default_factory=list)
    """For each coming request, the offset at which the connection drops."""
    starts: list[int] = field(default_factory=list)
    """The offset from which each request was answered."""


@contextmanager
def serving(content, name="dump.xml.bz2", **options):
    served = Served(content, **options)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            size, tag = len(served.content), f'"{zlib.crc32(served.content)}"'
            partial = served.ranges and self.headers["Range"] and self.headers["If-Range"] == tag
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if partial else 0
            served.starts.append(start)
            self.send_response((206 if start < size else 416) if partial else served.status)
            self.send_header("ETag", tag)
            self.send_header("Content-Length", str(size - start))
            if partial:
                self.send_header("Content-Range", f"bytes {f'{start}-{size - 1}' if start < size else '*'}/{size}")
            self.end_headers()
            self.wfile.write(served.content[start : served.stop_at.pop(0) if served.stop_at else None])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        served.address = f"http://127.0.0.1:{server.server_port}/{name}"
        try:
            yield served
        finally:
            server.shutdown()
