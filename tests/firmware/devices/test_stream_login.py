import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from dicetray_core.settings.camera_sources import StreamAddress
from dicetray_firmware.devices.mjpeg import MjpegCamera
from dicetray_firmware.devices.stream_login import open_stream


def is_right(given, algorithm):
    """As RFC 7616 has it, for the password "s3c"."""

    def digest(*parts):
        return hashlib.new(algorithm.replace("-", ""), ":".join(parts).encode()).hexdigest()

    said = parse_keqv_list(parse_http_list(given.removeprefix("Digest ")))
    secret, request = digest("ann", "cam", "s3c"), digest("GET", "/video?fps=5")
    return said["response"] == digest(secret, "n0nce", said["nc"], said["cnonce"], "auth", request)


@contextmanager
def camera_that_wants(*challenges, algorithm="MD5"):
    """Gives its port, and the Authorization of each request that has come."""
    logins = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(given := self.headers.get("Authorization", ""))
            admitted = given.startswith("Digest") and is_right(given, algorithm)
            self.send_response(200 if admitted else 401)
            self.send_header("Content-Type", "multipart/x-mixed-replace")
            for challenge in challenges:
                self.send_header("WWW-Authenticate", challenge)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port, logins
        server.shutdown()


def challenge(algorithm):
    return f'Digest realm="cam", qop="auth-int, auth", nonce="n0nce", algorithm={algorithm}'


@pytest.mark.parametrize(
    ("algorithm", "challenges"),
    [
        ("MD5", [challenge("MD5")]),
        ("SHA-256", [challenge("SHA-256")]),
        ("SHA-256", ['Basic realm="cam"', challenge("MD5"), challenge("SHA-256")]),
        ("MD5", [f'Basic realm="cam", {challenge("MD5")}']),
    ],
)
def test_a_camera_that_offers_digest_is_never_sent_the_password(algorithm, challenges):
    with camera_that_wants(*challenges, algorithm=algorithm) as (port, logins):
        open_stream(StreamAddress(f"http://ann:s3c@127.0.0.1:{port}/video?fps=5")).close()
    assert [login.partition(" ")[0] for login in logins] == ["", "Digest"]


@pytest.mark.parametrize(
    ("address", "wanted", "requests"),
    [
        ("ann:typo@{}/video?fps=5", challenge("MD5"), 2),
        ("ann:typo@{}/video", 'Basic realm="cam"', 2),
        ("{}/video?user=ann&pwd=typo", 'Basic realm="cam"', 1),
        ("ann:s3c@{}/video", "NTLM", 1),
    ],
)
def test_a_wrong_login_is_tried_once(monkeypatch, address, wanted, requests):
    monkeypatch.setattr("dicetray_firmware.devices.camera.RETRY_SECONDS", 0)
    with camera_that_wants(wanted) as (port, logins):
        others = set(threading.enumerate())
        with MjpegCamera("http://" + address.format(f"127.0.0.1:{port}")) as camera:
            assert "login" in next(camera.frames()).reason
            for thread in set(threading.enumerate()) - others:
                thread.join(10)
    assert len(logins) == requests
