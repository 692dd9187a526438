"""The page as the camera, on Chromium's own fake devices, as they fail, change or are closed."""

import json

import pytest
from playwright.sync_api import expect

from dicetray_firmware.devices.phone import PhoneCamera
from tests.firmware.web.test_browser import button, shown

FAILING = """
    const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    window.faults = [];
    navigator.mediaDevices.getUserMedia = (wanted) =>
        faults.length ? Promise.reject(new DOMException("", faults.shift())) : real(wanted);
"""
LOCKABLE = """
    window.constraints = [];
    const modes = ["continuous", "manual"];
    MediaStreamTrack.prototype.getCapabilities = () => ({ focusMode: modes, exposureMode: modes });
    MediaStreamTrack.prototype.applyConstraints = async ({ advanced }) => constraints.push(...advanced);
"""
TRACK = "document.querySelector('#viewfinder')?.srcObject?.getVideoTracks()[0]"
AREA = [[0.1, 0.1], [0.9, 0.1], [0.5, 0.9]]
FILMING = "tray.sending && !state.troubles.camera"


@pytest.fixture
def tray(serve):
    return serve("phone", PhoneCamera())


def aim(tray, page, *faults):
    page.add_init_script(FAILING)
    page.goto(tray.web.url)
    shown(page)
    page.evaluate("names => faults.push(...names)", faults)
    page.evaluate("import('/static/sending.js').then(({ aim }) => aim())")


def until(page, condition):
    page.evaluate(f"async () => {{ while (!({condition})) await new Promise((on) => setTimeout(on, 50)); }}")


def test_other_camera_changes_it_and_closing_the_dialog_leaves_it_filming(tray, page):
    aim(tray, page)
    expect(button(page, "Other camera")).to_be_visible()
    first = page.evaluate(f"{TRACK}.label")
    button(page, "Other camera").click()
    until(page, f"{TRACK} && {TRACK}.label !== {json.dumps(first)}")
    button(page, "Close").click()
    shown(page, FILMING)

    page.evaluate(f"faults.push('NotReadableError'); {TRACK}.stop()")
    until(page, f"!faults.length && {TRACK}?.readyState === 'live'")
    shown(page, FILMING)


def test_a_refused_camera_cannot_be_started(tray, page):
    aim(tray, page, "NotAllowedError")
    expect(page.get_by_role("dialog")).to_contain_text("The camera is not allowed")
    expect(button(page, "Start")).to_be_disabled()
    button(page, "Start").click(force=True)
    expect(page.get_by_role("dialog")).to_be_visible()
    button(page, "Close").click()
    assert shown(page, "!tray.sending")["troubles"]["camera"]


def test_a_reopened_page_carries_on_with_one_tap_and_its_playing_area(tray, page):
    aim(tray, page)
    button(page, "Start").click()
    shown(page, FILMING)
    page.evaluate(
        "area => localStorage.camera = JSON.stringify({ ...JSON.parse(localStorage.camera), area })", AREA
    )
    again = page.context.new_page()
    page.close()
    again.goto(tray.web.url)
    expect(again.get_by_text("Nothing is filming, so throws do not count.")).to_be_visible()
    expect(again.locator("#alerts")).to_be_hidden()
    with again.expect_request(lambda request: "/api/frame?" in request.url) as sent:
        button(again, "Carry on filming").click()
    assert "%5B0.5%2C0.9%5D" in sent.value.url
    shown(again, FILMING)


def test_focus_and_exposure_are_locked_on_a_still_table_and_freed_when_the_light_changes(tray, page):
    page.add_init_script(LOCKABLE)
    page.goto(tray.web.url)
    modes = page.evaluate("""async () => {
        const { steady } = await import("/static/steady.js");
        const [track] = (await navigator.mediaDevices.getUserMedia({ video: true })).getVideoTracks();
        const frames = [[true, 90, 0], [false, 90, 1000], [false, 90, 2000], [true, 30, 3000],
            [false, 90, 5000], [true, 200, 6000], [false, 200, 8000]];
        return frames.map((frame) => {
            steady(track, ...frame);
            return constraints.splice(0).map((each) => each.focusMode ?? each.exposureMode).join();
        });
    }""")
    assert modes == ["", "", "manual,manual", "", "", "", "continuous,continuous"]


def test_a_phone_sees_without_scrolling_that_nothing_is_filming(tray, page):
    tray.post("game", game="yahtzee", players=["Ann"])
    page.goto(tray.web.url)
    expect(page.locator("#invitation")).to_be_visible()
    expect(page.locator("#alerts .alert")).to_be_in_viewport()
