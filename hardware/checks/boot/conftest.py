import shutil
from contextlib import suppress

import pexpect
import pytest
from filelock import FileLock

from hardware.checks.boot import cards
from hardware.checks.boot.machine import PLAIN, Machine


@pytest.fixture(scope="session")
def firmware(tmp_path_factory):
    return cards.copy_boot_files(cards.IMAGE, tmp_path_factory.mktemp("firmware"))


@pytest.fixture(scope="session")
def started_once(firmware):
    """A card after its first start, with no settings from Imager. A folder has a film and releases."""
    folder = cards.WORK / "started"
    card = folder / "card.qcow2"
    with FileLock(cards.WORK / "started.lock"):
        if not card.exists() or card.stat().st_mtime < cards.IMAGE.stat().st_mtime:
            shutil.rmtree(folder, ignore_errors=True)
            start_for_the_first_time(folder, firmware).rename(card)
    return card


def start_for_the_first_time(folder, firmware):
    (extras := folder / "extras").mkdir(parents=True)
    shutil.copy(cards.RELEASE, extras / "dicetray-good.tar")
    cards.write_broken_release(extras / "dicetray-broken.tar")
    for file in cards.FILMS.glob("bones-plain.*"):
        shutil.copy(file, extras)
    card = cards.overlay(cards.flash(cards.IMAGE, folder / "card.img", [extras]), folder / "first.qcow2")
    pi = Machine(card, firmware, PLAIN)
    try:
        pi.power_on().await_tray()
        # cloud-init has done its work, and would double the time of every emulated start.
        pi.run("cloud-init status --wait; touch /etc/cloud/cloud-init.disabled")
        pi.shut_down()
    finally:
        pi.cut_power()
    return card


@pytest.fixture
def machine(tmp_path, firmware, request):
    """Gives a Pi that is switched off, with a copy of a card."""
    made = []

    def machine(card, board=PLAIN):
        made.append(Machine(cards.overlay(card, tmp_path / f"card-{len(made)}.qcow2"), firmware, board))
        return made[-1]

    failed = request.session.testsfailed
    yield machine
    for each in made:
        with suppress(pexpect.ExceptionPexpect):
            print(each.log() if request.session.testsfailed > failed else "")
        each.cut_power()


@pytest.fixture
def pi(machine, started_once):
    return machine(started_once)
