"""The service under real systemd: its sandbox, its devices, its watchdog and its care."""

import json

import pytest

from dicetray_core.settings import Pins
from hardware.checks.boot import cards
from hardware.checks.boot.machine import PI, until

BONES = {"game": "bones", "players": ["Ann", "Bo"], "settings": {"roll_off": "false"}}
CAP_SYS_TIME = 1 << 25


@pytest.fixture
def pi_3(machine, started_once):
    return machine(started_once, PI)


def play_a_turn(pi):
    pi.ask("/api/game", BONES)
    pi.ask("/api/move", {"move": "throw 1 2 3 4 5"})
    return pi.ask("/api/press", {"button": "bank"})["scores"]


def troubles(pi):
    return pi.ask("/api/state")["troubles"]


def test_it_starts_in_its_sandbox_and_plays_on_without_camera_or_display(pi_3):
    pi = pi_3
    print(f"\nAt a later start, the page answers after {pi.power_on().await_tray():.0f} s.")
    assert "<title>" in pi.request("/")[1]
    assert pi.run("systemctl --failed --no-legend") == ""
    pid = pi.unit("MainPID")
    status = dict(line.split(":\t", 1) for line in pi.run(f"cat /proc/{pid}/status").splitlines())
    assert status["Uid"].split() == [pi.run("id -u dicetray")] * 4
    assert (status["NoNewPrivs"], status["Seccomp"], int(status["CapBnd"], 16)) == ("1", "2", CAP_SYS_TIME)
    assert "Read-only" in pi.attempt(f"nsenter --mount --target {pid} touch /opt/dicetray/x")[1]
    for command in ("systemctl restart avahi-daemon", "nmcli networking off", "hostnamectl hostname x"):
        assert pi.attempt(f"runuser -u dicetray -- {command}")[0] != 0, command

    until(lambda: "camera" in troubles(pi), "the camera to be missed")
    print(troubles(pi))
    assert set(troubles(pi)) == {"camera", "LEDs"}, "the pins are there, so buttons, buzzer and light open"
    assert play_a_turn(pi) == {"Ann": 1000, "Bo": 0}

    pi.ask("/page/settings", {"changes": {"camera.source": "0"}})
    until(lambda: "webcam" in troubles(pi).get("camera", ""), "the webcam to be missed")
    pi.run("modprobe vivid n_devs=1 node_types=1 num_inputs=1")
    until(lambda: "camera" not in troubles(pi), "the webcam to be found")
    pi.await_command("curl -fs -o /dev/null http://127.0.0.1:8080/api/camera.jpg")
    assert pi.unit("MainPID") == pid


@pytest.mark.skipif(not cards.FILMS.exists(), reason="the films are not here: see OUTSIDE in the Makefile")
def test_it_scores_a_whole_game_from_a_film(pi):
    film, known = (
        "/boot/firmware/extras/bones-plain",
        json.loads((cards.FILMS / "bones-plain.json").read_bytes()),
    )
    pi.power_on("systemd.unit=basic.target")
    command = "/opt/dicetray/current/bin/dicetray play --data /var/lib/dicetray --json --set target=1000"
    command += " --set final_round=true"
    command += f" {' '.join(known['args'])} --camera {film}.mp4 --presses {film}.presses"
    # A film ends, and runs by its own clock. All else is the unit's own.
    changes = ["Type=oneshot", "Restart=no", "WatchdogSec=0", "TimeoutStartSec=infinity"]
    changes += ["StandardOutput=file:/run/events", "ExecStart="]
    pi.write(
        "/run/systemd/system/dicetray.service.d/film.conf",
        "\n".join(["[Service]", *changes, f"ExecStart={command}\n"]),
    )
    pi.run("systemctl daemon-reload; systemctl start dicetray", seconds=3600)
    events = [json.loads(line) for line in pi.run("cat /run/events").splitlines()]
    throws = [sorted(each["faces"]) for each in events if each["event"] == "throw"]
    assert throws == [each["faces"] for each in known["throws"]]
    assert (events[-1]["scores"], events[-1]["winners"]) == (known["scores"], ["Ann"])


def test_the_watchdog_restarts_a_hung_tray_and_the_page_restarts_the_pi(pi):
    pi.power_on().await_tray()
    scores = play_a_turn(pi)
    pi.run(f"kill -STOP {pi.unit('MainPID')}")
    until(lambda: pi.unit("NRestarts") == "1", "the watchdog")
    pi.await_tray()
    assert "Watchdog timeout" in pi.run("journalctl -b -u dicetray")
    assert pi.ask("/api/state")["scores"] == scores

    pi.start("""curl -s http://127.0.0.1:8080/page/power -d '{"step": "restart"}'""")
    assert "Restarting system" in pi.await_power_off()
    pi.power_on().await_tray()
    assert pi.ask("/api/state")["scores"] == scores

    for button in [{"button": "undo", "held": True}, {"button": "1"}, {"button": "keep"}]:
        pi.ask("/api/press", button)
    pi.start("""curl -s http://127.0.0.1:8080/api/press -d '{"button": "keep"}'""")
    assert "Power down" in pi.await_power_off()


def test_holding_keep_and_bank_at_power_on_clears_the_pin_and_the_pairings_and_no_game(pi, machine):
    pi.power_on().await_tray()
    scores = play_a_turn(pi)
    pi.ask("/api/pairing", {})
    pi.ask("/api/pair", {"code": pi.pairing_code()})
    assert len(pi.ask("/page/devices")) == 1
    pi.ask("/page/kiosk", {"on": True, "pin": "2468"})
    assert pi.request("/page/devices")[0] == 403
    pi.shut_down()

    pi = machine(pi.card, PI).power_on(held=[Pins().keep, Pins().bank])
    pi.await_command("journalctl -b -u dicetray | grep 'let go'")
    pi.hold([])
    pi.await_tray()
    assert (pi.ask("/page/devices"), pi.ask("/page/kiosk")) == ([], {"has_pin": False})
    assert pi.ask("/api/state")["scores"] == scores
