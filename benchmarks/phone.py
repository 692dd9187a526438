"""From the dice's rest in front of a phone to the score on its page, and what that costs the network.

Chromium sends a film over loopback, so a real sensor and Wi-Fi are left out. It needs an idle machine.
"""

import os
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from soak.filming.films import long_film
from soak.filming.network import WiFi
from soak.filming.phone import phone_playing, roll_film
from soak.filming.stopwatch import STOPWATCH, with_patch

MOST_SECONDS, MOST_MBITS = 0.4, 8.0
STILL_SECONDS = 8


def mbits(wifi: WiFi, start: float, seconds: float) -> float:
    return sum(size for t, size in wifi.sent if start <= t < start + seconds) * 8e-6 / seconds


def main() -> None:
    print(f"Wall-clock times, with a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    film, wifi = with_patch(long_film()), WiFi()
    with TemporaryDirectory() as folder, phone_playing(film, Path(folder), wifi, 25) as (tray, page):
        page.evaluate(STOPWATCH)
        roll_film(page)
        for throw in film.throws:
            tray.await_throw(20)
            for button in throw.buttons:
                tray.press(button)
        time.sleep(8 + STILL_SECONDS)  # The players' hands leave, and the table lies still.
        still = mbits(wifi, time.time() - STILL_SECONDS, STILL_SECONDS)
        timed = page.evaluate("timed")
        right = tray.finish() == ([throw.faces for throw in film.throws], film.scores)
    frames = timed["frames"]
    print(f"{film.name}: the camera gave {1000 * len(frames) / (frames[-1] - frames[0]):.1f} frames a second")
    if not right or len(timed["rests"]) != len(film.throws):
        sys.exit("the game did not end on the film's throws and scores, so there is nothing to time")
    waits = [(score - rest) / 1000 for rest, score in zip(timed["rests"], timed["scores"], strict=True)]
    busiest = max(mbits(wifi, t, 1) for t, _ in wifi.sent)
    print(
        f"rest to score on the page: median {statistics.median(waits):.2f} s,"
        f" worst of {len(waits)} {max(waits):.2f} s (limit {MOST_SECONDS} s)"
    )
    print(f"the busiest second, both ways with TLS: {busiest:.1f} Mbit/s (limit {MOST_MBITS:.0f})")
    print(f"a still table: {1000 * still:.0f} kbit/s")
    sys.exit(max(waits) > MOST_SECONDS or busiest > MOST_MBITS)


if __name__ == "__main__":
    main()
