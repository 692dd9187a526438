"""On loopback: a Wi-Fi that jitters and drops, and a network camera."""

import base64
import queue
import random
import socket
import socketserver
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler


@contextmanager
def _serving(handler: type[socketserver.BaseRequestHandler]) -> Iterator[int]:
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


class WiFi:
    """Passes bytes on in order, each way late by up to `jitter` seconds."""

    def __init__(self, jitter: float = 0.0) -> None:
        self.sent: list[tuple[float, int]] = []
        """When, by `time.time`, and how many bytes went either way."""
        self._jitter, self._luck = jitter, random.Random(1)
        self._down_until = 0.0
        self._open: set[socket.socket] = set()

    def drop(self, seconds: float, *, reset: bool) -> None:
        """Nothing passes for this long. If `reset`, the open connections are lost too."""
        self._down_until = time.monotonic() + seconds
        for each in list(self._open) if reset else ():
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def leading_to(self, port: int) -> Iterator[int]:
        wifi = self

        class Relay(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as far:
                    wifi._open |= {far, self.request}
                    back = threading.Thread(target=wifi._carry, args=[far, self.request], daemon=True)
                    back.start()
                    wifi._carry(self.request, far)
                    back.join()
                    wifi._open -= {far, self.request}

        with _serving(Relay) as near:
            yield near

    def _carry(self, source: socket.socket, sink: socket.socket) -> None:
        on_the_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

        def receive() -> None:
            with suppress(OSError):
                while chunk := source.recv(1 << 20):
                    on_the_way.put((time.monotonic() + self._luck.uniform(0, self._jitter), chunk))
            on_the_way.put((0, b""))

        threading.Thread(target=receive, daemon=True).start()
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (arrival := on_the_way.get())[1]:
                while (wait := max(arrival[0], self._down_until) - time.monotonic()) > 0:
                    time.sleep(wait)
                self.sent.append((time.time(), len(arrival[1])))
                sink.sendall(arrival[1])
            sink.shutdown(socket.SHUT_RDWR)


@contextmanager
def mjpeg_server(jpegs: Callable[[], Iterable[bytes]], login: str) -> Iterator[int]:
    """Each connection that gives the `login` gets `jpegs()`. Gives the port."""

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.headers["Authorization"] != f"Basic {base64.b64encode(login.encode()).decode()}":
                return self.send_error(401)
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                for jpeg in jpegs():
                    self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n")
            return None

        def log_message(self, *_: object) -> None: ...

    with _serving(Stream) as port:
        yield port
