"""Fifty power cuts, each by killing the emulator. What the kernel had not yet written is lost."""

import copy
import random

import pytest

from hardware.checks.boot.evening import Evening
from hardware.checks.boot.upgrading import await_upgrade, copy_onto_the_card

SEEDS, CUTS_FOR_A_SEED = (30, 32), 19
LOG, BEFORE = "/opt/dicetray/upgrade.log", "/opt/dicetray/before"
SWITCHED = f"[ -d {BEFORE} ] && ! [ /opt/dicetray/current -ef {BEFORE}/program ]"
# Each is a shell's test, and the power goes as soon as it holds.
WHILE_BUILDING = (
    "[ -e /run/dicetray-upgrade/status ]",
    "pgrep -f 'pip instal[l]'",
    f"grep -q 'Reading trial' {LOG}",
)
WHILE_SWITCHING = {
    "good": (
        "! [ -L /run/systemd/units/invocation:dicetray.service ]",
        f"[ -d {BEFORE} ]",
        SWITCHED,
        "a move on the new version",
        "[ -s /opt/dicetray/upgrades ]",
    ),
    "broken": (
        "grep -q 99 /var/lib/dicetray/settings.toml",
        f"[ -e {BEFORE}/kept ]",
        "[ -s /opt/dicetray/upgrades ]",
        f"[ -s /opt/dicetray/upgrades ] && [ /opt/dicetray/current -ef {BEFORE}/program ]",
    ),
}
assert len(SEEDS) * CUTS_FOR_A_SEED + len(WHILE_BUILDING) + sum(map(len, WHILE_SWITCHING.values())) == 50


def await_condition(pi, condition):
    pi.run(f"until {condition}; do sleep 0.2; done", seconds=3600)


def start_without_devices(pi):
    """These machines have no radio, pins or LEDs. Later starts take half the time if none are looked for."""
    pi.power_on().await_tray()
    pi.run("systemctl mask NetworkManager wpa_supplicant avahi-daemon")
    trigger = "[Service]\nExecStart=\nExecStart=udevadm trigger --action=add --subsystem-match=block\n"
    pi.write("/etc/systemd/system/systemd-udev-trigger.service.d/card.conf", trigger)
    pi.write("/etc/systemd/system/dicetray.service.d/no-greeting.conf", "[Service]\nExecStartPre=\n")
    pi.run("sync")


@pytest.mark.parametrize("seed", SEEDS)
def test_cuts_in_play(pi, seed):
    luck, evening, answered = random.Random(seed), Evening(seed), 0
    start_without_devices(pi)
    for cut in range(CUTS_FOR_A_SEED):
        evening.play(pi, luck.randrange(1, 8))
        # Half of the cuts come the moment a move is acknowledged, and the rest while it is being saved.
        seconds = evening.seconds_for_a_move(pi) * luck.uniform(0.5, 1) if cut % 2 else 60
        answered += evening.cut_power_in_a_move(pi, seconds)
        pi.power_on().await_tray()
        evening.check(pi)
        print(f"Cut {cut + 1}: all {evening.moves} moves are there.")
    evening.check(pi, last=20)
    print(f"{answered} cuts came just after an answer, and {CUTS_FOR_A_SEED - answered} before it.")


@pytest.mark.parametrize("release", WHILE_SWITCHING)
def test_cuts_in_an_upgrade(pi, release):
    evening = Evening(31)
    start_without_devices(pi)
    evening.play(pi, 20)
    copy_onto_the_card(pi, f"dicetray-{release}.tar")
    pi.run("systemctl start dicetray-upgrade")
    for condition in WHILE_BUILDING if release == "good" else ():
        await_condition(pi, condition)
        evening.cut_power_in_a_move(pi, 60)
        pi.power_on().await_tray()
        evening.check(pi)
        print(f"Cut at {condition}: all {evening.moves} moves are there.")

    # The build takes minutes, so each later cut begins from a snapshot of its end.
    await_condition(pi, f"[ -e /run/dicetray-upgrade/status ] && grep -q 'Setting up' {LOG}")
    pi.take_snapshot()
    for condition in WHILE_SWITCHING[release]:
        played = copy.deepcopy(evening)
        pi.return_to_snapshot()
        if condition == "a move on the new version":
            await_condition(pi, f"grep -q Trying {LOG}")
            pi.await_tray()
            played.cut_power_in_a_move(pi, 60)
        else:
            await_condition(pi, condition)
            pi.cut_power()
        pi.power_on()
        if pi.attempt(f"{SWITCHED} || [ -s /opt/dicetray/upgrades ]")[0] == 0:
            assert await_upgrade(pi)["outcome"] == {"good": "installed", "broken": "failed"}[release]
        pi.await_tray()
        played.check(pi, last=20)
        print(f"Cut at {condition}: all {played.moves} moves are there.")
