"""Upgrades, from the last release by its installer, and from then on from the card."""

from hardware.checks.boot import cards
from hardware.checks.boot.evening import Evening
from hardware.checks.boot.upgrading import await_upgrade, copy_onto_the_card, program


def install(pi, release):
    """Gives the installer's exit status."""
    folder = pi.run("mktemp -d -p /var/tmp")
    pi.run(f"tar -xf /boot/firmware/{release.name} -C {folder}")
    return pi.attempt(f"bash {folder}/hardware/install.sh; s=$?; rm -r {folder}; exit $s", seconds=3600)[0]


def test_the_last_release_returns_after_a_broken_upgrade_and_a_good_one_keeps_its_data(machine, tmp_path):
    cards.write_broken_release(broken := tmp_path / "broken.tar")
    pi = machine(cards.flash(cards.OLD_IMAGE, tmp_path / "old.img", [cards.RELEASE, broken]))
    evening = Evening(1)
    pi.power_on("cloud-init=disabled")
    # That release does not start without picamera2, which Debian lacks.
    pi.await_command("""sed -i 's/^source = "pi"/source = "none"/' /var/lib/dicetray/settings.toml""")
    pi.await_tray()
    evening.play(pi, 40)
    pi.ask("/page/settings", {"changes": {"brightness": 9}})
    pi.ask("/api/pairing", {})
    pi.ask("/api/pair", {"code": pi.pairing_code()})

    assert install(pi, broken) == 2
    assert "the broken release gives up" in pi.run("journalctl -b -u dicetray")
    pi.await_tray()
    assert pi.request("/page/system")[0] == 404, "the old version has no such page"
    evening.check(pi, last=20)
    evening.play(pi, 5)

    assert install(pi, cards.RELEASE) == 0
    evening.check(pi, last=20)
    assert pi.ask("/page/settings")["values"]["brightness"] == 9
    assert len(pi.ask("/page/devices")) == 1
    assert pi.ask("/page/system")["link"], "the new unit and its rights are in force"
    evening.play(pi, 5)


def test_a_broken_release_is_rolled_back_and_a_good_one_is_installed(pi):
    evening = Evening(2)
    pi.power_on().await_tray()
    evening.play(pi, 30)
    before, settings = program(pi), pi.run("cat /var/lib/dicetray/settings.toml")
    copy_onto_the_card(pi, "dicetray-broken.tar")
    pi.shut_down()

    assert await_upgrade(pi.power_on()) == {"outcome": "failed", "file": "dicetray-broken.tar"}
    assert (program(pi), pi.run("cat /var/lib/dicetray/settings.toml")) == (before, settings)
    evening.check(pi, last=20)
    assert "the broken release gives up" in pi.request("/page/doctor/report.txt")[1]
    run = pi.unit("InvocationID")
    await_upgrade(pi)
    assert pi.unit("InvocationID") == run, "a release is tried only once"

    pi.run("head -c 5000000 /boot/firmware/extras/dicetray-good.tar >/boot/firmware/dicetray-cut-short.tar")
    assert await_upgrade(pi) == {"outcome": "failed", "file": "dicetray-cut-short.tar"}
    assert pi.unit("InvocationID") == run

    # A shutdown in the middle of its trial must not count against a release.
    copy_onto_the_card(pi, "dicetray-good.tar")
    pi.run("systemctl start dicetray-upgrade")
    pi.await_command("grep -q Trying /opt/dicetray/upgrade.log", seconds=3600)
    pi.shut_down()
    assert await_upgrade(pi.power_on()) == {"outcome": "installed", "file": "dicetray-good.tar"}
    assert program(pi) != before
    evening.check(pi, last=20)


def test_a_version_that_a_power_cut_left_behind_is_removed(pi):
    pi.power_on().await_tray()
    current = program(pi)
    pi.run("mkdir /opt/dicetray/venv-left")
    await_upgrade(pi)
    assert pi.run("ls -d /opt/dicetray/venv-*") == current
