"""The camera's questions, raised by short films through the real watcher and answered on the page."""

from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from dicetray_firmware.devices.phone import PhoneCamera
from dicetray_firmware.devices.virtual import VirtualTray, scene
from dicetray_firmware.devices.virtual import tray as virtual_tray
from dicetray_vision import Die, Rest
from tests.firmware.web.test_browser import button, click, shown, tap

RATE = 12
TILT_RADIANS = 0.6


class Filming:
    """It films the virtual tray on a clock of its own, and sends each frame as a phone would."""

    def __init__(self, served, width=scene.WIDTH):
        self._served, self._width, self._frames = served, width, 0
        self._dice = VirtualTray(1, lambda: self._frames / RATE)
        self._film_until(1)

    def throw(self, kind, *faces):
        self._dice.throw(kind, len(faces), faces=faces)
        self._film_until(self._dice.still_from + 1.5)

    def _film_until(self, end):
        while (t := self._frames / RATE) < end:
            frame = cv2.resize(
                self._dice.frame_at(t)[:, : self._width], None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA
            )
            assert self._served.ask(f"/api/frame?t={t}", cv2.imencode(".jpg", frame)[1].tobytes())[0] == 200
            self._frames += 1


@pytest.fixture
def tray(serve, page):
    served = serve("phone", PhoneCamera())
    page.goto(served.web.url)
    return served


@pytest.fixture
def land_last_die(monkeypatch):
    """Changes the pose in which the rightmost die of each throw comes to rest."""
    plan_throw = virtual_tray.plan_throw

    def land(**pose):
        def planned(*arguments):
            *others, last = sorted(plan_throw(*arguments), key=lambda path: path.rest.x)
            return [*others, replace(last, rest=replace(last.rest, **pose))]

        monkeypatch.setattr(virtual_tray, "plan_throw", planned)

    return land


def test_a_die_half_out_of_the_picture_is_asked_about_while_a_newcomer_joins(tray, page, land_last_die):
    land_last_die(x=112.0)
    Filming(tray, width=int(scene.WIDTH / 2 + 118 * scene.SCALE)).throw("pips", *"23451")
    expect(page.locator("#prompt")).to_contain_text("Are the marked dice right?")
    assert tray.state["prompt"]["short"] == "RIGHT?"
    button(page, "More").click()
    button(page, "Players and target").click()
    page.get_by_label("Who joins?").fill("Cy")
    assert click(page, "Join")["question"] == "faces"
    page.go_back()
    shown(page, "state.seats.length == 3")
    page.locator("#hand .doubted .die").click()
    state = click(page, "6")
    assert (state["question"], state["to_play"], state["turn_points"]) == (None, "Ann", 1000)


def test_a_leaning_die_is_pointed_to_and_accepted(tray, page, land_last_die):
    land_last_die(roll=TILT_RADIANS)
    Filming(tray).throw("pips", *"44423")
    expect(page.locator("#prompt")).to_contain_text("not lying flat")
    expect(page.locator("#hand .place").last).to_have_class("place doubted")
    expect(page.locator("#tray .mark.doubted")).to_have_count(1)
    assert tap(page, "Yes")["turn"]["throws"][0]["faces"][:4] == list("4442")


def test_a_full_handful_in_an_open_turn_goes_to_the_player_who_is_named(tray, page):
    tray.play("throw 6 6 6 2 3")
    Filming(tray).throw("pips", *"44423")
    expect(page.locator("#prompt")).to_contain_text("Whose throw is it?")
    expect(button(page, "Same player")).to_be_disabled()
    state = tap(page, "Next player’s Bo")
    assert (state["scores"], state["to_play"], state["turn_points"]) == ({"Ann": 600, "Bo": 0}, "Bo", 400)


def test_kept_dice_that_are_out_of_the_tray_are_tapped(tray, page):
    tray.post("game", game="moguls", players=["Ann", "Bo"])
    tray.play("throw green double blue")
    Filming(tray).throw("moguls", "black", "blue")
    expect(page.locator("#prompt")).to_contain_text("Which dice were kept?")
    assert tap(page, "Die 2")["question"] == "which"
    assert tap(page, "These were kept")["turn"]["result"]["points"] == 18


def test_a_die_that_rolled_and_is_not_found_has_a_place_to_be_added_in(tray, page):
    tray.play("throw 1 2 3 4 6")
    dice = [Die(face, 1, (50 * at, 0, 50 * at + 40, 40), id=at) for at, face in enumerate("5223", 1)]
    tray.loop.post(Rest(tray.loop.clock(), tuple(dice), may_be_short=True))
    expect(page.locator("#prompt")).to_contain_text("Are these all the dice?")
    page.locator("#hand .doubted .die").click()
    assert click(page, "6")["question"] == "whose"
