"""Whole games from a phone's page and from a network camera, in real time, on a good and a bad Wi-Fi."""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import cv2

from soak.filming.films import RATE, Film, long_film
from soak.filming.network import WiFi, mjpeg_server
from soak.filming.phone import phone_playing, roll_film
from soak.filming.tray import Playing, playing

JITTER_SECONDS, OUTAGE_SECONDS = 0.2, 3.0
TAIL_SECONDS = 20
"""How long the last frame is held. A film starts again when it ends, and a busy tray must be done by then."""


def through_the_page(film: Film, folder: Path, *, bad: bool) -> bool:
    wifi = WiFi(JITTER_SECONDS if bad else 0)
    with phone_playing(film, folder, wifi, TAIL_SECONDS) as (tray, page):
        roll_film(page)
        return _follow(film, tray, wifi if bad else None)


def from_a_stream(film: Film, folder: Path, *, bad: bool) -> bool:
    """The film runs on while the connection is down, as a real table would."""
    jpegs = [
        cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes() for frame in film.frames
    ]
    began: list[float] = []

    def live() -> Iterator[bytes]:
        while True:
            yield jpegs[min(int((time.monotonic() - began[0]) * RATE), len(jpegs) - 1) if began else 0]
            time.sleep(-time.monotonic() % (1 / RATE))

    wifi = WiFi(JITTER_SECONDS if bad else 0)
    with (
        mjpeg_server(live, "ann:secret") as far,
        wifi.leading_to(far) as port,
        playing(film.arguments, f"http://ann:secret@127.0.0.1:{port}/video", folder) as tray,
    ):
        tray.await_picture()
        began.append(time.monotonic())
        return _follow(film, tray, wifi if bad else None)


def _follow(film: Film, tray: Playing, wifi: WiFi | None) -> bool:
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
    throws, scores = tray.finish()
    right = (throws, scores) == ([throw.faces for throw in film.throws], film.scores)
    print(f"{len(throws)} of {len(film.throws)} throws, scores {scores}: {'right' if right else 'WRONG'}")
    if not right:
        print(*tray.events, sep="\n")
    return right


RUNS: dict[str, tuple[Callable[..., bool], bool]] = {
    "page, good network": (through_the_page, False),
    "page, jitter and outages": (through_the_page, True),
    "stream, good network": (from_a_stream, False),
    "stream, jitter and outages": (from_a_stream, True),
}


@click.command()
@click.option("--only", default="", help="The runs with this in their names.")
@click.option("--film", "name", default="bones-plain", help="One of the outside data's films.")
def main(only: str, name: str) -> None:
    film, results = long_film(name), []
    for title, (run, bad) in RUNS.items():
        if only in title:
            print(f"{film.name}, {title}: ", end="", flush=True)
            with TemporaryDirectory() as folder:
                results.append(run(film, Path(folder), bad=bad))
    sys.exit(not (results and all(results)))


if __name__ == "__main__":
    main()
