import shutil

import pytest

from hardware.checks.boot import cards
from hardware.checks.boot.machine import Machine


@pytest.fixture(scope="session")
def firmware(tmp_path_factory):
    return cards.copy_boot_files(cards.IMAGE, tmp_path_factory.mktemp("firmware"))


@pytest.fixture(scope="session")
def started_once(tmp_path_factory, firmware):
    """A card after its first start, with no settings from Imager. A folder has a film and releases."""
    folder = tmp_path_factory.mktemp("first-start")
    (extras := folder / "extras").mkdir()
    shutil.copy(cards.RELEASE, extras / "dicetray-good.tar")
    cards.write_broken_release(extras / "dicetray-broken.tar")
    for file in cards.FILMS.glob("bones-plain.*"):
        shutil.copy(file, extras)
    card = cards.overlay(cards.flash(cards.IMAGE, folder / "card.img", [extras]), folder / "card.qcow2")
    pi = Machine(card, firmware)
    try:
        print(f"\nAt the first start, the page answers after {pi.power_on().await_tray():.0f} s.")
        # cloud-init has done its work, and would double the time of every emulated start.
        pi.run("cloud-init status --wait; touch /etc/cloud/cloud-init.disabled")
        pi.shut_down()
    finally:
        pi.cut_power()
    return card


@pytest.fixture
def machine(tmp_path, firmware):
    """Gives a Pi that is switched off, with a copy of a card."""
    made = []

    def machine(card):
        made.append(Machine(cards.overlay(card, tmp_path / f"card-{len(made)}.qcow2"), firmware))
        return made[-1]

    yield machine
    for each in made:
        each.cut_power()


@pytest.fixture
def pi(machine, started_once):
    return machine(started_once)
