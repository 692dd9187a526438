"""Steps of an upgrade from the card."""

from hardware.checks.boot.machine import until


def program(pi):
    return pi.run("readlink /opt/dicetray/current")


def copy_onto_the_card(pi, release):
    pi.run(f"mv /boot/firmware/extras/{release} /boot/firmware && sync")


def await_upgrade(pi):
    pi.await_command("systemctl start dicetray-upgrade")
    until(lambda: pi.unit("ActiveState", "dicetray-upgrade") != "active", "the upgrade", 3600, pause=10)
    pi.await_tray()
    assert len(pi.run("ls -d /opt/dicetray/venv-*").split()) == 1
    return pi.ask("/page/system")["upgrade"]
