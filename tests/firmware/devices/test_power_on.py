import shutil
from pathlib import Path

import numpy as np
import pytest

from dicetray_core.settings import Display, Pins, load_settings
from dicetray_firmware import power_on
from dicetray_firmware.display.frames import notice
from tests.firmware.devices.stand_ins import Chain

SAMPLES = Path(__file__).parents[1] / "web/samples"


def test_the_splash_stays_up_the_way_round_that_the_settings_say(tmp_path, pins):
    (tmp_path / "settings.toml").write_text("[display]\nupside_down = true")
    power_on.power_on(tmp_path, chain := Chain(), pins)
    assert power_on.SPLASH.any()
    assert np.array_equal(np.rot90(chain.picture(), 2), power_on.SPLASH)


@pytest.mark.parametrize(
    ("held", "are_let_go", "clears"),
    [
        (["keep", "bank"], True, True),
        (["keep", "bank"], False, False),
        (["keep"], True, False),
        (["keep", "bank", "undo"], True, False),
    ],
)
def test_only_keep_and_bank_held_and_let_go_clear_the_pin_and_the_pairings(
    tmp_path, pins, monkeypatch, held, are_let_go, clears
):
    for name in ("kiosk-pin.json", "paired.json", "presets.json"):
        shutil.copy(SAMPLES / name, tmp_path)
    (tmp_path / "settings.toml").write_text("kiosk = true\nbrightness = 9")
    (tmp_path / "games.sqlite").touch()
    before, chain, shown = set(tmp_path.iterdir()), Chain(), []

    def sleep(_):
        for name in held:
            pin = pins.pin(Pins().buttons[name])
            pin.drive_high() if shown and are_let_go else pin.drive_low()
        shown.append(chain.picture())

    monkeypatch.setattr(power_on.time, "sleep", sleep)
    monkeypatch.setattr(power_on, "LET_GO_SECONDS", 60 if are_let_go else 0)
    power_on.power_on(tmp_path, chain, pins)
    gone, settings = {each.name for each in before - set(tmp_path.iterdir())}, load_settings(tmp_path)
    assert gone == ({"kiosk-pin.json", "paired.json"} if clears else set())
    assert (settings.kiosk, settings.brightness) == (not clears, 9)
    assert np.array_equal(chain.picture(), notice("CLEARED") if clears else power_on.SPLASH)
    assert np.array_equal(shown[-1], notice("let go")) == clears


@pytest.mark.parametrize(
    ("kiosk", "layout"),
    [("false", Display(90, board_order=(1, 3, 2), reverse_blocks=True)), ("true", Display())],
)
def test_holding_undo_lets_the_buttons_match_the_led_boards(tmp_path, pins, monkeypatch, kiosk, layout):
    def sleep(_):
        for name in ("1", "1", "2", "2", "3", "4", "keep"):
            pins.pin(Pins().buttons[name]).drive_low()
            pins.pin(Pins().buttons[name]).drive_high()
        pins.pin(Pins().undo).drive_low()

    (tmp_path / "settings.toml").write_text(f"kiosk = {kiosk}")
    monkeypatch.setattr(power_on.time, "sleep", sleep)
    power_on.power_on(tmp_path, Chain(), pins)
    assert load_settings(tmp_path).display == layout
