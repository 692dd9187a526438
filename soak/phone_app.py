"""Does the phone app, in Chromium, read the outside data's photos and films as the tray does?"""

import base64
import json
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Page

from app.checks.site import PHONE, hosted, start_game, state, visit
from app.tools.build import BUILT, build
from dicetray_firmware.host.presses import parse_presses
from dicetray_training.labels import read_labels
from dicetray_vision import Reader, load_picture
from soak.filming.phone import chromium
from soak.films import Result

GAMES = {"pips": "roll", "moguls": "moguls", "astragali": "astragali"}

_READ = """async ([game, text]) => {
    const { askQuietly } = await import("./static/link.js");
    return askQuietly(`/api/read?game=${game}`, Uint8Array.fromBase64(text));
}"""

# The film is a video in the page, whose stream stands in for the camera's. It waits at its first frame.
_LOAD_FILM = """async () => {
    const film = (window.film = Object.assign(document.createElement("video"), { muted: true }));
    film.src = `film.mp4?${Math.random()}`;
    await new Promise((loaded) => (film.oncanplaythrough = loaded));
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [film.videoWidth, film.videoHeight];
    clearInterval(window.drawing);
    window.drawing = setInterval(() => canvas.getContext("2d").drawImage(film, 0, 0), 1000 / 15);
    navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
}"""

_PLAY_FILM = """async (presses) => {
    const { askQuietly, on } = await import("./static/link.js");
    const pause = (ms) => new Promise((done) => setTimeout(done, ms));
    if (!window.told) on("event", (event) => told.push({ ...event, t: film.currentTime }));
    await pause(1500);
    window.told = [];
    await film.play();
    for (const [t, press] of presses) {
        while (film.currentTime < t && !film.ended) await pause(20);
        askQuietly("/api/press", press);
    }
    while (!film.ended) await pause(100);
    await pause(1500);
    return told;
}"""


@contextmanager
def _app() -> Iterator[tuple[Page, Path]]:
    build()
    with (
        TemporaryDirectory() as scratch,
        hosted(shutil.copytree(BUILT, Path(scratch, "site"))) as site,
        chromium.chromium(program=chromium.LIGHTEST) as browser,
    ):
        visit(page := browser.new_context(**PHONE, service_workers="block").new_page(), site.url)
        yield page, site.folder


def _photos_agree(page: Page, outside: Path) -> bool:
    """Both hosts get the same pixels, of photos that were not trained on and of another's renders."""
    folders = dict.fromkeys(("photos", "more-photos", "other-dice"), "pips")
    folders |= {f"renders/{kind}": kind for kind in ("moguls", "astragali")}
    count = differ = 0
    for folder, kind in folders.items():
        reader = Reader(kind)
        for photo in (
            each for each in read_labels(outside / folder) if each.split != "train" or kind != "pips"
        ):
            picture = load_picture(photo.path)
            packed = struct.pack("<II", *picture.shape[1::-1]) + picture.tobytes()
            there = page.evaluate(_READ, [GAMES[kind], base64.b64encode(packed).decode()])
            here, count = reader.read(picture), count + 1
            wanted = here.sure, [(die.face, die.sure, die.cocked) for die in here.dice]
            if (
                there["sure"],
                [(die["face"], die["sure"], die["cocked"]) for die in there["dice"]],
            ) != wanted:
                differ += 1
                click.echo(f"{photo.path}: the app reads {there}, and the tray {wanted}")
    click.echo(f"{count - differ} of {count} photos have the same faces and the same doubts on both hosts")
    return not differ


def _film(page: Page, site: Path, film: Path) -> Result:
    truth = json.loads(film.with_suffix(".json").read_text())
    presses = parse_presses(film.with_suffix(".presses").read_text())
    shutil.copy(film, site / "film.mp4")
    start_game(page, truth["args"])
    page.evaluate(_LOAD_FILM)
    page.get_by_role("button", name="Watch from a stand").click()
    page.get_by_role("button", name="Start", exact=True).click()
    told = page.evaluate(_PLAY_FILM, [(each.t, each.arguments) for each in presses])
    scores = state(page)["scores"]
    page.get_by_role("button", name="Stop the camera").click()
    return Result.of(film.stem, told, scores, truth)


@click.command()
@click.option("--outside", type=click.Path(path_type=Path), default="../shared", help="The outside data.")
@click.option("--only", default="", help='"photos", or the films with this in their paths.')
def main(outside: Path, only: str) -> None:
    """The films play in real time, so this needs a core to itself."""
    if not (outside / "habits").is_dir():
        return click.echo(f"Skipped: {outside} is absent.")
    films = [film for folder in ("films", "habits") for film in sorted((outside / folder).glob("*.mp4"))]
    with _app() as (page, site):
        is_right = only not in "photos" or _photos_agree(page, outside)
        for film in (each for each in films if only in str(each)):
            click.echo(result := _film(page, site, film))
            is_right &= result.is_right or result.asked_in_time
    raise SystemExit(not is_right)


if __name__ == "__main__":
    main()
