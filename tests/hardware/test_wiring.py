import re
from pathlib import Path

import pytest
import yaml
from gpiozero import pi_info

from dicetray_core.settings import load_settings

HARDWARE = Path(__file__).parents[2] / "hardware"
DIAGRAMS = {path.stem: yaml.safe_load(path.read_bytes()) for path in (HARDWARE / "wiring").glob("*.yml")}


def labels(connector):
    numbers = connector.get("pins", range(1, len(connector["pinlabels"]) + 1))
    return dict(zip(numbers, connector["pinlabels"], strict=True))


def wires_from_the_pi(diagram):
    """Header pin, its label, and where the wire ends."""
    for start, _, end in diagram["connections"]:
        if "Pi" in start:
            header = labels(diagram["connectors"]["Pi"])
            numbers = {label: number for number, label in header.items()}
            ((part, ends),) = end.items()
            for pin, far_end in zip(start["Pi"], ends, strict=True):
                number = numbers.get(pin, pin)
                yield number, header[number], f"{part} {far_end}"


WIRES = [wire for diagram in DIAGRAMS.values() for wire in wires_from_the_pi(diagram)]


def test_the_wiring_is_the_firmwares():
    pins = load_settings(HARDWARE).pins
    expected = {f"Buttons {'die ' * name.isdigit()}{name}": pin for name, pin in pins.buttons.items()}
    expected |= {"Shifter 4A": pins.buzzer, "MOSFET gate": pins.light, "Shutdown signal": 3}
    expected |= {"Shifter 1A": 10, "Shifter 2A": 11, "Shifter 3A": 8}  # SPI0: data, clock, chip select 0
    assert {end: label for _, label, end in WIRES if label != "GND"} == {
        end: f"GPIO{pin}" for end, pin in expected.items()
    }


@pytest.mark.parametrize("revision", ["c03111", "d04170"], ids=["Pi 4", "Pi 5"])
def test_the_header_numbers_are_the_real_ones_and_each_has_one_wire(revision):
    header = pi_info(revision).headers["J8"].pins
    assert [label for _, label, _ in WIRES] == [header[number].name for number, _, _ in WIRES]
    assert len({number for number, _, _ in WIRES}) == len(WIRES)


@pytest.mark.parametrize("name", ["buttons", "display", "lamps-and-buzzer"])
def test_the_pictures_show_the_same_pins(name):
    picture = (HARDWARE / "pictures" / f"{name}.svg").read_text(encoding="utf-8")
    drawn = re.findall(r">Pi:(\d+):(\w+)<.*?>(\w+):\d+:([\w ]+)<", picture, re.DOTALL)
    assert {(int(number), label, f"{part} {end}") for number, label, part, end in drawn} == set(
        wires_from_the_pi(DIAGRAMS[name])
    ), "run: make hardware"
