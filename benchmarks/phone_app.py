"""The phone app in Chromium on one core: its size, its start, a photo, and watching a table.

The camera's own process is not counted. The size is for a host that compresses.
"""

import gzip
import os
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from playwright.sync_api import Page

from app.checks.processes import cpu_seconds, megabytes, renderer, sampled_memory
from app.checks.site import PHONE, Site, ask, hosted, start_game, state, visit, wait_until_kept
from app.tools.build import BUILT, LATE_FILES, build
from dicetray_firmware.devices.virtual import VirtualTray
from soak.filming.films import Film, long_film
from soak.filming.phone import CAMERA_ON_CUE, chromium, roll_film, write_film
from soak.filming.stopwatch import STOPWATCH, with_patch

PHOTOS, STARTS, STILL_SECONDS = 7, 5, 15
PHOTO_SIZE = 4608, 2592

_START_STOPWATCH = """new MutationObserver(() => {
    if (document.body?.classList.contains("ready")) window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["class"] })"""
_PHOTO_STOPWATCH = """async () => {
    const { on } = await import("./static/link.js");
    let chosen;
    window.waits = [];
    addEventListener("change", () => (chosen = performance.now()), { capture: true });
    const note = () => waits.push(performance.now() - chosen);
    on("event", ({ event }) => event === "throw" && requestAnimationFrame(note));
}"""


@contextmanager
def phone(folder: Path) -> Iterator[Page]:
    camera = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={folder / 'film.y4m'}"
    with chromium.with_profile(
        folder / "profile", "--use-fake-ui-for-media-stream", *camera, **PHONE
    ) as context:
        context.add_init_script(CAMERA_ON_CUE)
        context.set_default_timeout(60_000)
        yield context.new_page()


def later_start(page: Page, site: Site) -> float:
    """By the page's own clock, since Playwright may look half a second late."""
    page.add_init_script(_START_STOPWATCH)
    visit(page, site.url)
    return float(page.evaluate("window.readyAt")) / 1000


def photos(page: Page, folder: Path) -> list[float]:
    """Seconds from the choice of a 12-megapixel JPEG to its score."""
    start_game(page, ["roll", "--players", "Ann", "--set", "dice=5"])
    page.evaluate(_PHOTO_STOPWATCH)
    for number in range(PHOTOS):
        (tray := VirtualTray(number, lambda: 0.0)).throw("pips", 5)
        cv2.imwrite(str(photo := folder / "photo.jpg"), cv2.resize(tray.frame_at(60), PHOTO_SIZE))
        page.set_input_files("#shutter", photo)
        page.wait_for_function(f"() => waits.length > {number}", polling=200)
    return [each / 1000 for each in page.evaluate("waits")]


def watch(page: Page, film: Film) -> list[float]:
    """Seconds from each rest to its score."""
    start_game(page, film.arguments)
    page.get_by_role("button", name="Watch from a stand").click()
    page.get_by_role("button", name="Start", exact=True).click()
    page.evaluate(STOPWATCH)
    roll_film(page)
    for number, throw in enumerate(film.throws):
        page.wait_for_function(f"() => timed.scores.length > {number}", polling=200)
        for button in throw.buttons:
            ask(page, "/api/press", {"button": button})
    page.wait_for_timeout(8000)  # The players' hands leave, and the table lies still.
    timed = page.evaluate("timed")
    page.evaluate("timed.stopped = true")
    if state(page)["scores"] != film.scores:
        sys.exit("the game did not end on the film's scores, so there is nothing to time")
    return [(score - rest) / 1000 for rest, score in zip(timed["rests"], timed["scores"], strict=True)]


def main() -> None:
    build()
    sizes = {each: len(gzip.compress(each.read_bytes())) / 1e6 for each in BUILT.rglob("*") if each.is_file()}
    print(f"The whole app, gzipped: {sum(sizes.values()):.1f} MB")
    size = sum(megabytes for file, megabytes in sizes.items() if file.name not in LATE_FILES)
    with TemporaryDirectory() as scratch, hosted(BUILT) as site:
        folder, film = Path(scratch), with_patch(long_film())
        write_film(folder / "film.y4m", film.frames, 15 + STILL_SECONDS)
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        with phone(folder) as page:
            print(f"The first start, from loopback: {later_start(page, site):.1f} s")
            wait_until_kept(page)
        site.is_up, starts = False, []
        for _ in range(STARTS - 1):
            with phone(folder) as page:
                starts.append(later_start(page, site))
        with phone(folder) as page:
            starts.append(later_start(page, site))
            with sampled_memory(process := renderer()) as memory:
                photo_waits, live_waits = photos(page, folder), watch(page, film)
            before = cpu_seconds(process)
            page.wait_for_timeout(1000 * STILL_SECONDS)
            still = (cpu_seconds(process) - before) / STILL_SECONDS
            print(
                f"Peak resident size, with Chromium's own code and caches: {megabytes(process, 'VmHWM')} MB"
            )
    figures = [
        ("All but the expert, which comes after the start, gzipped", [size], 30, "MB"),
        ("A later start, offline, until it can read", starts, 5, "s"),
        ("A photo to its score", photo_waits, 1, "s"),
        ("Rest to score when watching", live_waits, 0.5, "s"),
        ("Watching a still table", [100 * still], 10, "% of the core"),
        ("Peak memory of the page and its worker", [max(memory)], 500, "MB"),
    ]
    for what, values, goal, unit in figures:
        each = f", the median of {', '.join(f'{value:.2f}' for value in values)}" * (len(values) > 1)
        print(f"{what}: {statistics.median(values):.2f} {unit}{each} (goal {goal})")
    sys.exit(any(statistics.median(values) > goal for _, values, goal, _ in figures))


if __name__ == "__main__":
    main()
