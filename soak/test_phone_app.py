"""Does the phone app, in Chromium, read the outside data's photos and films as the tray does?"""

import base64
import shutil
import struct

import pytest

from app.checks.site import PHONE, hosted, start_game, state, visit
from app.tools.build import BUILT, build
from dicetray_training.labels import read_labels
from dicetray_vision import Reader, load_picture
from soak.filming.films import FILMS, OUTSIDE, truth_of
from soak.filming.phone import chromium
from soak.filming.results import Result

KINDS = dict.fromkeys(("photos", "more-photos", "other-dice"), "pips")
KINDS |= {f"renders/{kind}": kind for kind in ("moguls", "astragali")}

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


pytestmark = [
    pytest.mark.alone,
    pytest.mark.skipif(not FILMS, reason=f"the outside data is not in {OUTSIDE}"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    build()
    with hosted(shutil.copytree(BUILT, tmp_path_factory.mktemp("app") / "site")) as site:
        yield site


@pytest.fixture(scope="module")
def page(site):
    with chromium.chromium(program=chromium.LIGHTEST) as browser:
        visit(page := browser.new_context(**PHONE, service_workers="block").new_page(), site.url)
        yield page


@pytest.mark.parametrize("folder", KINDS)
def test_both_hosts_have_the_same_faces_and_doubts(page, folder, some):
    """They get the same pixels, of photos that were not trained on and of another's renders."""
    kind, differ = KINDS[folder], []
    reader = Reader(kind)
    photos = [each for each in read_labels(OUTSIDE / folder) if each.split != "train" or kind != "pips"]
    del photos[some(len(photos)) :]
    for photo in photos:
        picture = load_picture(photo.path)
        packed = base64.b64encode(struct.pack("<II", *picture.shape[1::-1]) + picture.tobytes()).decode()
        here, there = reader.read(picture), page.evaluate(_READ, ["roll" if kind == "pips" else kind, packed])
        dice = [(die["face"], die["sure"], die["cocked"]) for die in there["dice"]]
        if (there["sure"], dice) != (here.sure, [(die.face, die.sure, die.cocked) for die in here.dice]):
            differ.append(photo.path)
    print(f"{len(photos)} pictures")
    assert photos and differ == []


@pytest.mark.parametrize("film", FILMS, ids=lambda film: film.stem)
def test_a_film_in_real_time(page, site, film):
    truth = truth_of(film)
    shutil.copy(film, site.folder / "film.mp4")
    start_game(page, truth.arguments)
    page.evaluate(_LOAD_FILM)
    page.get_by_role("button", name="Watch from a stand").click()
    page.get_by_role("button", name="Start", exact=True).click()
    told = page.evaluate(_PLAY_FILM, [(each.t, each.arguments) for each in truth.presses])
    print(result := Result.of(truth, told, state(page)["scores"]))
    page.get_by_role("button", name="Stop the camera").click()
    assert result.is_right or result.asked_in_time
