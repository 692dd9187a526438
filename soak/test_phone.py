"""Whole games from a phone's page and from a network camera, in real time, on a good and a bad Wi-Fi.

The handling of a throw that is made during an outage was debugged on this film.
"""

import time

import cv2
import pytest

from soak.filming.films import RATE, long_film
from soak.filming.network import WiFi, mjpeg_server
from soak.filming.phone import phone_playing, roll_film
from soak.filming.tray import START_SECONDS, FilmedTray
from soak.trials.process import fetch, until

JITTER_SECONDS, OUTAGE_SECONDS = 0.2, 3.0
TAIL_SECONDS = 20
"""How long the last frame is held. A film starts again when it ends, and a busy tray must be done by then."""
JPEG_MARK = b"\xff\xd8"

pytestmark = [
    pytest.mark.alone,
    pytest.mark.parametrize("bad", [False, True], ids=["good Wi-Fi", "bad Wi-Fi"]),
]


@pytest.fixture(scope="module")
def film():
    return long_film()


def test_a_game_through_the_page(film, tmp_path, bad):
    wifi = WiFi(JITTER_SECONDS if bad else 0)
    with phone_playing(film, tmp_path, wifi, TAIL_SECONDS) as (tray, page):
        roll_film(page)
        follow(film, tray, wifi if bad else None)


def test_a_game_from_a_stream(film, tmp_path, bad):
    """The film runs on while the connection is down, as a real table would."""
    jpegs = [
        cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes() for frame in film.frames
    ]
    began = []

    def live():
        while True:
            yield jpegs[min(int((time.monotonic() - began[0]) * RATE), len(jpegs) - 1) if began else 0]
            time.sleep(-time.monotonic() % (1 / RATE))

    wifi = WiFi(JITTER_SECONDS if bad else 0)
    with (
        mjpeg_server(live, "ann:secret") as far,
        wifi.leading_to(far) as port,
        FilmedTray(film.arguments, f"http://ann:secret@127.0.0.1:{port}/video", tmp_path) as tray,
    ):
        tray.start(START_SECONDS)
        until(lambda: fetch(tray.port, "/api/camera.jpg").startswith(JPEG_MARK), "the tray has a picture")
        began.append(time.monotonic())
        follow(film, tray, wifi if bad else None)


def follow(film, tray, wifi):
    """Press as the players do. The Wi-Fi stalls after the second throw, and resets after the fourth."""
    for number, throw in enumerate(film.throws, start=1):
        if not tray.await_throw(TAIL_SECONDS):
            break
        for button in throw.buttons:
            tray.press(button)
        if wifi and number in (2, 4):
            time.sleep(0.3)
            wifi.drop(OUTAGE_SECONDS, reset=number == 4)
    time.sleep(3)  # A throw too many would come now.
    assert tray.finish() == ([throw.faces for throw in film.throws], film.scores), tray.events
