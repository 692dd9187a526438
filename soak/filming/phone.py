"""Chromium as a phone, with a film for its camera."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

import cv2
from playwright.sync_api import Page

from app.checks.site import PHONE
from dicetray_vision import Picture
from soak.filming.films import RATE, Film
from soak.filming.network import WiFi
from soak.filming.tray import START_SECONDS, FilmedTray

chromium = import_module("firmware.tools.chromium")  # mypy knows that script by another name.

# The film runs from the moment that the camera opens, so until `roll_film` a stream with no frames stands in.
CAMERA_ON_CUE = """
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    const blank = () => document.createElement("canvas").captureStream(0);
    navigator.mediaDevices.getUserMedia = async (wanted) => (window.rolling ? open(wanted) : blank());
"""


def write_film(path: Path, frames: Sequence[Picture], tail: float) -> Path:
    """As Y4M, whose rate Chromium keeps to. It loops a film, so the last frame is held for `tail` seconds."""
    with path.open("wb") as file:
        for frame in frames:
            if not file.tell():
                file.write(f"YUV4MPEG2 W{frame.shape[1]} H{frame.shape[0]} F{RATE}:1 Ip C420jpeg\n".encode())
            file.write(last := b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
        file.writelines([last] * round(tail * RATE))
    return path


@contextmanager
def filmed_phone(film: Path, program: str | None = chromium.PATH) -> Iterator[Page]:
    """It counts as another device, so it must be paired."""
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with (
        chromium.chromium(*flags, f"--use-file-for-fake-video-capture={film}", program=program) as browser,
        browser.new_context(
            **PHONE, ignore_https_errors=True, extra_http_headers={"X-Forwarded-For": "a phone"}
        ) as context,
    ):
        context.add_init_script(CAMERA_ON_CUE)
        context.set_default_timeout(60_000)
        yield context.new_page()


@contextmanager
def phone_playing(
    film: Film, folder: Path, wifi: WiFi, tail: float, program: str | None = chromium.PATH
) -> Iterator[tuple[FilmedTray, Page]]:
    """A tray, and a phone that has scanned its code and pressed Start. Its camera waits for `roll_film`."""
    with FilmedTray(film.arguments, "phone", folder / "data") as tray:
        link = tray.start(START_SECONDS)["phone_url"]
        far = urlsplit(link).port
        assert far, link
        with (
            wifi.leading_to(far) as near,
            filmed_phone(write_film(folder / "film.y4m", film.frames, tail), program) as page,
        ):
            page.goto(link.replace(f":{far}/", f":{near}/"))
            page.get_by_role("button", name="Start", exact=True).click()
            yield tray, page


def roll_film(page: Page) -> None:
    """Returns at the film's first frame."""
    page.evaluate("""async () => {
        const { open, video } = await import("./static/viewfinder.js");
        window.rolling = true;
        open();
        await new Promise((shown) => video.requestVideoFrameCallback(shown));
    }""")
