"""Another program on loopback, which takes webhooks and serves an empty page."""

import json
import queue
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Receiver(ThreadingHTTPServer):
    """Connections to it are refused until it is `listening`."""

    block_on_close = False

    def __init__(self, status=200):
        super().__init__(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self.server_bind()
        self.url, self.status = f"http://127.0.0.1:{self.server_address[1]}", status
        self.posts, self.answering = queue.SimpleQueue(), threading.Event()
        self.answering.set()

    @contextmanager
    def listening(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        with self:
            try:
                yield self
            finally:
                self.answering.set()
                self.shutdown()

    def take(self, count):
        """The next bodies. `path` and `headers` are then those of the last."""
        bodies = []
        for _ in range(count):
            self.path, self.headers, body = self.posts.get(timeout=30)
            bodies.append(body)
        return bodies


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.put((self.path, self.headers, body))
        self.server.answering.wait()
        with suppress(OSError):
            self.send_response(self.server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    def log_message(self, *_):
        pass
