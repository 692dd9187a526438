from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from dicetray_core.games.journal import Journal
from dicetray_core.settings import CameraSettings, Settings
from dicetray_core.store import Store
from dicetray_core.table import Table, Typed
from dicetray_firmware.devices.pi_camera import PiCamera
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.display.frames import render_asleep
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.panel import Panel
from dicetray_firmware.host.sleep import Sleep
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_scorer import new_game, parse_move
from dicetray_vision import Rest
from tests.firmware.devices.stand_ins import Chain, Clock, Rig


def bones():
    return Table(Journal(new_game("bones", "Ann, Bo", roll_off=False)))


@pytest.mark.parametrize(("minutes", "sleeps"), [(30, True), (0, False)])
def test_lamps_and_leds_sleep_and_the_press_that_wakes_them_does_nothing_else(tmp_path, minutes, sleeps):
    settings, pins, leds = Settings(sleep_minutes=minutes), MockFactory(pin_class=MockPWMPin), Chain()
    lamps, bank = pins.pin(settings.pins.light), pins.pin(settings.pins.bank)

    def wait(seconds):
        loop.clock.now += seconds
        loop.step(0)

    with (
        Store(tmp_path) as store,
        Panel(loop := Loop(bones(), store, Clock()), settings, pins, leds) as panel,
    ):
        loop.listeners.append(panel)
        loop.apply(Typed(loop.clock(), parse_move("throw 1 2 3 4 5")))
        wait(29 * 60)
        assert lamps.state
        wait(61)
        assert (not lamps.state, np.array_equal(leds.picture(), render_asleep(0))) == (sleeps, sleeps)
        for drive in (bank.drive_low, bank.drive_high):
            drive()
            wait(0.2)
        assert lamps.state
    assert loop.table.game.to_play == ("Ann" if sleeps else "Bo")


@pytest.mark.parametrize(("room", "thrown"), [(0.0, False), (0.4, False), (0.4, True)])
def test_dice_left_in_the_dark_are_no_throw_and_a_throw_wakes_the_tray_and_counts(tmp_path, room, thrown):
    clock, sleep = SimpleNamespace(now=0.0), Sleep(minutes=3 / 60, now=0)
    tray, woke_at = VirtualTray(1, lambda: clock.now), []
    tray.throw("pips", 5, faces=list("12345"))

    def frames():
        for frame in range(100):
            clock.now, was_asleep = frame / 10, sleep.asleep
            if frame == 55 and thrown:
                tray.throw("pips", 5, faces=list("66612"))
            if frame >= 75:
                sleep.note_activity(clock.now)
            sleep.advance(clock.now)
            woke_at.extend([clock.now] * (was_asleep > sleep.asleep))
            yield clock.now, (tray.frame_at(clock.now) * (room if sleep.asleep else 1)).astype(np.uint8)

    seen = []
    loop = SimpleNamespace(post=seen.append, clock=lambda: clock.now, stop=pytest.fail)
    tray.frames = frames
    VisionWorker(tray, bones(), tmp_path).run(loop, sleep)
    landed = [
        sorted(die.face for die in each.landed) for each in seen if isinstance(each, Rest) and each.t > 3
    ]
    assert [faces for faces in landed if faces] == [list("12666")] * thrown
    assert (len(woke_at), woke_at[0] < 7) == (1, thrown)


def test_the_exposure_is_right_at_once_on_waking(monkeypatch):
    rig = Rig(Clock())
    monkeypatch.setattr("dicetray_firmware.devices.pi_camera._picamera2", rig.picamera2)
    sleep, lit = Sleep(minutes=1, now=rig.clock()), rig.needs

    def scene(controls):
        if rig.clock() > 190:
            sleep.note_activity(rig.clock())
        sleep.advance(rig.clock())
        rig.needs = lit * (5 if sleep.asleep else 1)
        light = controls.get("ExposureTime", 1) * controls.get("AnalogueGain", 1) / rig.needs
        return np.full((36, 64, 3), min(255, 110 * light**0.45), np.uint8)

    rig.scene = scene
    frames = sleep.lit_frames(PiCamera(CameraSettings(), rig.clock))
    _, before = next(frames)
    rig.clock.now += 60
    t, after = next(frames)
    assert t > 190
    assert np.array_equal(before, after)
