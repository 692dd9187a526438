"""The tray's own dialogs and the caller, in real Chromium."""

import threading
import time
from functools import partial
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from dicetray_core.camera import lessons
from dicetray_core.settings import Settings, load_settings
from dicetray_core.settings.calibration import load_area
from dicetray_core.settings.schema import by_name
from dicetray_core.table import Press
from dicetray_firmware.checkup import software
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_vision.teaching.examples import Example, ExampleStore
from soak.filming.network import mjpeg_server
from tests.firmware.waiting import until
from tests.firmware.web.served import PHONE
from tests.firmware.web.test_browser import button, click, shown

A_VOICE = """
    window.said = [];
    speechSynthesis.speak = (utterance) => (utterance.text && said.push(utterance.text), utterance.onend?.());
"""


def open_the_tray(page, section=None):
    button(page, "More").click()
    button(page, "The tray").click()
    if section:
        button(page, section).click()


def test_every_setting_is_on_the_page_and_fits_a_small_phone(tray, page, tmp_path, monkeypatch):
    monkeypatch.setattr(software, "check_model", lambda _: [])
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(tray.web.url)
    shown(page)
    offered = {"hints"}  # It is in More itself.

    def look(title):
        dialog = page.get_by_role("dialog", name=title)
        assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth"), title
        offered.update(
            dialog.locator("[data-setting]").evaluate_all("all => all.map(e => e.dataset.setting)")
        )

    def saved(name, value):
        until(lambda: by_name(load_settings(tmp_path))[name] == value)

    open_the_tray(page)
    look("The tray")
    page.get_by_label("Sound").uncheck()
    page.get_by_role("slider", name="Brightness").fill("9")
    saved("brightness", 9)
    in_force = tray.loop.call(lambda: tray.loop.table.preferences).result()  # They are saved first.
    assert (in_force.sound, in_force.brightness) == (False, 9)
    for section in ("Calibrate", "Doctor", "Paired devices", "Network", "LED boards", "Pins", "Kiosk"):
        button(page, section).click()
        look(section)
        if section == "Calibrate":
            page.get_by_label("Mains frequency").select_option(label="60 Hz")
            saved("camera.mains_hz", 60)
        elif section == "Doctor":
            expect(page.locator(".findings")).to_contain_text("saved games")
        elif section == "Network":
            page.get_by_label("Other names").fill("dice.example.org")
            page.keyboard.press("Enter")
            expect(page.locator(".items li")).to_contain_text("dice.example.org")
        elif section == "Pins":
            page.get_by_label("KEEP").select_option("20")
            button(page, "Save").click()
            expect(page.locator(".problem")).to_contain_text("GPIO20 cannot serve both")
            page.get_by_label("BANK").select_option("16")
            page.get_by_label("Die 6").select_option("22")
            click(page, "Save")
            assert load_settings(tmp_path).pins.buttons.items() >= {"6": 22, "keep": 20, "bank": 16}.items()
            continue
        button(page, "Back").click()
    look("The tray")
    page.keyboard.press("Escape")
    button(page, "More").click()
    button(page, "Camera").click()
    look("Camera")
    assert offered == set(by_name(Settings()))


@pytest.fixture
def stream():
    """A network camera's address, and a list whose last picture it sends."""
    pictures = []

    def jpegs():
        while pictures:
            yield pictures[-1]
            time.sleep(0.1)

    with mjpeg_server(jpegs, "ann:s3cret") as port:
        yield f"http://ann:s3cret@127.0.0.1:{port}/Video", pictures
        pictures.clear()


def test_a_stream_is_chosen_calibrated_and_turned_and_the_dice_laid_out_are_no_throw(
    tray, page, stream, tmp_path
):
    (address, pictures), dice = stream, VirtualTray(3, lambda: 0.0)

    def film():
        pictures.append(cv2.imencode(".jpg", dice.frame_at(9))[1].tobytes())

    def area():
        return load_area(tmp_path, address, load_settings(tmp_path))

    film()
    page.goto(tray.web.url)
    button(page, "More").click()
    button(page, "Camera").click()
    page.get_by_label("A stream’s address").fill(address)
    assert "s3cret" not in str(click(page, "Use it"))
    shown(page, "state.camera == 'real'")
    open_the_tray(page, "Calibrate")
    expect(page.get_by_role("dialog")).to_contain_text("There is no outline")
    dice.throw("pips", 5, faces="11155")
    film()
    page.get_by_role("button", name="Calibrate", exact=True).click()
    expect(page.locator("dialog .mark")).to_have_count(5)
    corners = [corner.split(",") for corner in page.locator("dialog polygon").get_attribute("points").split()]
    assert np.float64(corners).tolist() == np.float64(area()).tolist()

    button(page, "Draw it").click()
    box = page.locator("dialog .picture").bounding_box()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 1)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + box["height"] - 1, steps=3)
    page.mouse.up()
    until(lambda: min(area())[0] == pytest.approx(0.1, abs=0.01))

    page.get_by_label("Rotate").select_option(label="90° right")
    expect(page.locator("dialog canvas")).to_have_attribute("height", "1152")
    expect(page.get_by_role("dialog")).to_contain_text("There is no outline")
    page.keyboard.press("Escape")
    state = shown(page, "!state.troubles.setup && state.seen.length == 5")
    assert (state["in_turn"], state["question"]) == (False, None)


def test_the_page_shows_a_lesson_being_learnt_and_then_what_is_taught(serve, page, tmp_path, monkeypatch):
    """With a teacher that takes as long as the test likes."""
    learnt, crop = threading.Event(), np.zeros((96, 96, 3), np.uint8)

    def finish():
        learnt.wait(60)
        ExampleStore(tmp_path, "pips").add([Example(crop, "2")] * 3)
        return SimpleNamespace(summary="Learnt the twos")

    monkeypatch.setattr(lessons, "Teacher", lambda *_: SimpleNamespace(finish=finish))
    tray = serve("0", VirtualTray(1))
    page.goto(tray.web.url)
    button(page, "More").click()
    button(page, "Teach your dice").click()
    expect(page.get_by_role("dialog")).to_contain_text("your own set: nothing")
    expect(page.locator(".taught")).to_be_hidden()
    click(page, "Begin")
    shown(page, "state.teaching")
    assert tray.ask("/page/settings", {"changes": {"camera.rotate": 90}})[0] == 409
    for second in range(6):  # Two BANKs within a second would count as one.
        tray.loop.call(partial(tray.loop.apply, Press(tray.loop.clock() - 10 + second, "bank"))).result()
    expect(page.get_by_role("progressbar")).to_be_visible()
    learnt.set()
    expect(page.locator(".progress")).to_have_text("Learnt the twos")
    expect(page.locator(".taught > :has(img)")).to_have_text("23 seen")
    assert page.locator(".taught img").evaluate("img => img.decode().then(() => img.naturalWidth)") == 96
    page.once("dialog", lambda question: question.accept())
    click(page, "Forget the last lesson")
    expect(page.locator(".progress")).to_have_text("Forgot the last lesson")


def test_the_caller_is_off_until_chosen_and_says_what_screen_readers_get(tray, page):
    page.add_init_script(A_VOICE)
    page.set_extra_http_headers(PHONE)
    page.goto(tray.web.url)
    shown(page)

    def news(move, sentence):
        tray.post("press", button=move) if move == "undo" else tray.play(move)
        expect(page.locator("#spoken p").last).to_have_text(sentence)
        return sentence

    news("throw 5 5 5 2 3", "Ann throws 5, 5, 5, 2, 3. Three 5s, 500.")
    button(page, "More").click()
    page.get_by_label("Caller").check()
    assert page.evaluate("said") == ["The caller is on."]
    page.reload()
    shown(page)
    calls = [
        news("throw 1 4", "Ann throws 1, 4. A 1, 100. 600 this turn."),
        news("bank", "Ann banks 600. Ann has 600. Bo to throw."),
        news("throw 2 3 4 6 6", "Bo throws 2, 3, 4, 6, 6. Bust. Bo has 0. Ann to throw."),
        news("undo", "Undone. Bo to throw."),
    ]
    assert page.evaluate("said") == calls
