"""Chromium as the phone, over HTTPS. soak/test_phone.py plays longer films."""

from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from firmware.tools import chromium
from soak.filming.films import BONES, drawn_film
from soak.filming.network import WiFi
from soak.filming.phone import phone_playing, roll_film
from tests.firmware.web.test_phone import film

expect.set_options(timeout=60_000)


@pytest.mark.skipif(chromium.LIGHTEST is None, reason="the browser tests need Chromium on PATH")
def test_a_scanned_phone_films_a_game_and_banks_it(tmp_path):
    game = drawn_film([("23466", ""), ("44412", "")], {}, apart=2)
    # The tray stays empty for a while between the throws, so that even a starved browser sees it so.
    lifted = next(
        at
        for at in range(round(game.throws[0].rest * 15), len(game.frames))
        if (game.frames[at] == game.frames[0]).all()
    )
    frames = [*game.frames[:lifted], *game.frames[:1] * 20, *game.frames[lifted:]]
    small = [cv2.resize(frame, (768, 432), interpolation=cv2.INTER_AREA) for frame in frames]
    game = replace(game, frames=small, arguments=[*BONES, "--set", "target=500"])
    with phone_playing(game, tmp_path, WiFi(), tail=20, program=chromium.LIGHTEST) as (tray, page):
        errors = []
        page.on("pageerror", errors.append)
        roll_film(page)
        assert tray.await_throw(120) and tray.await_throw(120), tray.events
        page.get_by_role("button", name="Bank 500").dispatch_event("click")
        expect(page.locator("#headline")).to_contain_text("Bo wins")
        assert (tray.finish(), errors) == (([list("23466"), list("12444")], {"Ann": 0, "Bo": 500}), [])


def test_a_photo_from_the_camera_button_is_a_throw(page, tray, tmp_path):
    cv2.imwrite(str(photo := tmp_path / "photo.jpg"), film()[-1])
    page.goto(tray.web.url)
    with page.expect_file_chooser() as camera:
        page.get_by_role("button", name="Photograph a throw").click()
    camera.value.set_files(photo)
    expect(page.get_by_role("button", name="Bank 500")).to_be_visible()
