"""Frames, photos, the QR code and the choice of camera, over HTTP and without a browser."""

import functools
import http.client
import json
import socket
import ssl
import time
from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import cv2
import ifaddr
import numpy as np
import pytest
from cryptography import x509

from dicetray_core.settings import load_settings
from dicetray_firmware.devices import phone
from dicetray_firmware.host.camera_choice import usual_source
from dicetray_firmware.web import WebServer, addresses, certificate, invitations, server
from dicetray_training.evaluation.strangers import NumeralSet
from soak.filming.films import RATE, drawn_film
from tests.firmware.web.served import PHONE


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


@functools.cache
def film():
    """Its frames from the second before the throw until the dice have lain for a second."""
    return [cv2.resize(frame, (768, 432)) for frame in drawn_film([("44412", "")], {}, 1).frames[2 * RATE :]]


@pytest.fixture
def tray(serve):
    return serve("phone", phone.PhoneCamera())


def until(tray, condition):
    deadline = time.monotonic() + 60
    while not condition(state := tray.state):
        assert time.monotonic() < deadline, state
        time.sleep(0.02)
    return state


def stop_sending(tray):
    assert tray.ask("/api/frame?about=" + quote('{"sender": "a", "stop": true}'), b"")[0] == 200


def send(tray, frames, start, **about):
    """As the page does, but for one frame a request."""
    for number, frame in enumerate(map(jpeg, frames)):
        told = quote(json.dumps({"sender": "a", "frames": [[start + number / RATE, len(frame)]], **about}))
        assert tray.ask(f"/api/frame?about={told}", frame) == (200, {"has_picture": True})


def thrown(state):
    return [sorted(throw["faces"]) for throw in (state["turn"] or {"throws": []})["throws"]]


def test_late_and_repeated_frames_give_the_throw_once_and_each_answer_has_seen_its_frame(tray):
    order = [each for number in range(len(film())) for each in (number, number - 2)[: 1 + (number > 2)]]
    for number in [*order, *range(len(film()) - 12, len(film()))]:
        status, state = tray.ask(f"/api/frame?t={number / RATE}", jpeg(film()[number]))
        assert status == 200
    assert (thrown(state), state["troubles"], state["question"]) == ([list("12444")], {}, None)


def test_a_sender_may_fall_silent_as_soon_as_nothing_changes(tray):
    for number, frame in enumerate(film()):
        if number == 0 or (frame != film()[number - 1]).any():
            tray.ask(f"/api/frame?t={number / RATE}", jpeg(frame))
    assert until(tray, thrown)["turn_points"] == 500


def test_bad_frames_are_refused_and_only_one_paired_device_sends(tray, tmp_path):
    good = jpeg(film()[0])
    for query, body, headers, wanted in [
        ("", good, {}, 400),
        ("?t=nan", good, {}, 400),
        ("?t=1", b"", {}, 400),
        ("?t=1", good[:2000], {}, 400),
        ("?t=1", cv2.imencode(".png", film()[0])[1].tobytes(), {}, 400),
        ("?t=1", b"", {"Content-Length": "4000001"}, 413),
        ("?t=1", jpeg(np.zeros((3100, 3000), np.uint8)), {}, 413),
        ("?t=1", good, PHONE, 403),
    ]:
        assert tray.ask(f"/api/frame{query}", body, headers)[0] == wanted
    assert tray.ask("/api/camera.jpg")[0] == 404
    send(tray, film()[:1], 0)
    assert tray.ask("/api/frame?t=1", good) == (
        409,
        {"error": "another device is the camera: stop it there first"},
    )
    stop_sending(tray)
    assert tray.ask("/api/frame?t=1", good)[0] == 200
    assert not any(b"JFIF" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_dice_laid_out_while_aiming_or_thrown_outside_the_area_count_for_nothing(tray):
    send(tray, film()[:3], 0)
    advice = tray.ask("/page/aim?about=" + quote('{"sender": "a", "degrees": 50}'), jpeg(film()[-1]))[1]
    assert [each["check"] for each in advice["findings"] if not each["ok"]][-1:] == ["slant"]
    assert [die["face"] for die in advice["dice"]] == list("44412")
    send(tray, film()[-12:], 1)
    send(tray, film()[::2], 5, area=[[0, 0], [0.1, 0], [0.1, 1], [0, 1]])
    state = tray.post("/page/hints", on=False)
    assert (thrown(state), state["question"]) == ([], None)


def test_a_throw_entered_during_an_outage_is_not_counted_again_from_the_late_frames(tray, monkeypatch):
    began = time.monotonic()
    send(tray, film()[:2], 0)
    with monkeypatch.context() as patch:
        patch.setattr(phone, "SILENCE_SECONDS", len(film()) / RATE + 0.2)
        until(tray, lambda state: "stopped sending" in state["troubles"].get("camera", ""))
    tray.play("throw 4 4 4 1 2", "bank")
    send(tray, film()[2:], 2 / RATE)
    send(tray, film()[-8:], time.monotonic() - began + 1)
    state = until(tray, lambda state: not state["troubles"])
    assert (state["scores"], state["in_turn"], "not counted" in state["message"]) == (
        {"Ann": 500, "Bo": 0},
        False,
        True,
    )


@pytest.mark.parametrize("move", [(45, -20, 3), (120, 40, 10), (0, 0, 180)], ids=str)
def test_a_nudged_or_turned_stand_makes_no_throw(tray, move):
    matrix = cv2.getRotationMatrix2D((384, 216), move[2], 1) + np.array([[0, 0, move[0]], [0, 0, move[1]]])
    moved = cv2.warpAffine(film()[-1], matrix, (768, 432), borderMode=cv2.BORDER_REPLICATE)
    send(tray, [*film()[::2], *[moved] * 20], 0)
    state = tray.post("/page/hints", on=False)
    assert (thrown(state), state["question"]) == ([list("12444")], None)


def test_a_photo_is_played_as_the_throw_that_is_due(serve):
    tray, photo = serve(), jpeg(film()[-1])
    assert tray.ask("/api/read?play=1", jpeg(film()[0]))[0] == 409
    status, answer = tray.ask("/api/read?play=1", photo)
    assert (status, answer["turn_points"], answer["score"]["points"]) == (200, 500, 500)
    assert tray.ask("/api/read?play=1", photo)[1]["question"] == "faces"
    assert tray.ask("/api/read?play=1", photo)[0] == 409
    state = tray.post("press", button="undo")
    assert (state["question"], state["to_play"], state["turn_points"]) == (None, "Ann", 500)


def test_dice_thrown_while_the_page_was_closed_are_asked_about(tray):
    send(tray, film()[:3], 0)
    stop_sending(tray)
    send(tray, film()[-1:] * 12, 5)
    assert until(tray, lambda state: state["question"])["turn_points"] == 0
    assert thrown(tray.post("press", button="keep")) == [list("12444")]


def test_the_camera_is_changed_on_the_page_and_the_qr_code_pairs_once_over_https(
    serve, tmp_path, monkeypatch
):
    monkeypatch.setattr("dicetray_firmware.host.camera_choice.list_webcams", lambda: {97: "C920"})
    tray = serve()
    assert dict(tray.ask("/page/cameras")[1]["offered"])["97"] == "C920"
    assert tray.ask("/page/cameras", {"source": "film.mp4"})[0] == 400
    tray.post("/page/cameras", source="97")
    until(tray, lambda state: "no webcam 97" in state["troubles"].get("camera", ""))
    tray.post("/page/cameras", source="phone")
    until(tray, lambda state: "QR code" in state["troubles"].get("camera", ""))
    assert usual_source(load_settings(tmp_path)) == "phone"
    assert tray.ask("/page/invitation", None, PHONE)[0] == 403
    link = urlsplit(tray.ask("/page/invitation")[1]["link"])

    def securely(path, body, headers=PHONE):
        trusting = ssl.create_default_context(cafile=tmp_path / certificate.FILE)
        connection = http.client.HTTPSConnection(link.hostname, link.port, timeout=30, context=trusting)
        connection.request("POST", path, body, {"Connection": "close", **headers})
        with connection.getresponse() as response:
            return response

    code = json.dumps({"code": link.fragment.removeprefix("pair=")})
    cookie = securely("/api/pair", code).headers["Set-Cookie"].split(";")[0]
    assert securely("/api/pair", code).status == 403
    assert securely("/api/frame?t=0", jpeg(film()[0]), {**PHONE, "Cookie": cookie}).status == 200
    tray.post("/page/cameras", source="virtual")
    assert until(tray, lambda state: state["camera"] == "virtual")["troubles"] == {}
    assert tray.ask("/api/frame?t=1", jpeg(film()[0]))[0] == 409


def test_a_code_is_shown_for_half_its_life():
    now = 0
    door = invitations.Invitations(lambda: now)
    door.site = lambda: "https://tray"
    codes = []
    for now in (0, 299, 301):  # noqa: B007
        codes.append(door.link().partition("#pair=")[2])
    assert codes[0] == codes[1] != codes[2]
    now = 601
    assert [door.redeem(code) for code in (codes[0], codes[2], codes[2])] == [False, True, False]


def test_the_certificate_suits_safari_and_is_kept_until_it_is_damaged(tmp_path):
    def made():
        certificate.tls_context(tmp_path, ["tray.local", "192.168.1.5"])
        return x509.load_pem_x509_certificate((tmp_path / certificate.FILE).read_bytes())

    first = made()
    assert first.not_valid_after_utc - first.not_valid_before_utc < timedelta(days=825)
    assert (made(), (tmp_path / certificate.FILE).stat().st_mode & 0o077) == (first, 0)
    (tmp_path / certificate.FILE).write_bytes((tmp_path / certificate.FILE).read_bytes()[:-90])
    assert made() != first


@pytest.mark.parametrize(
    ("host", "listens", "name"), [(None, "0.0.0.0", "192.168.1.5"), ("127.0.0.1", "127.0.0.1", "127.0.0.1")]
)
def test_a_phone_is_sent_to_the_home_network_unless_a_host_is_named(
    tmp_path, monkeypatch, host, listens, name
):
    """The address that is asked for is noted, and loopback is bound in its place."""
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "vboxnet0": "192.168.0.1",
        "eth0": "169.254.3.3",
        "wlan0": "192.168.1.5",
    }
    found = [SimpleNamespace(nice_name=each, ips=[ifaddr.IP(ip, 24, each)]) for each, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    asked = []
    monkeypatch.setattr(
        server, "listen", lambda at, _: asked.append(at) or addresses.listen("127.0.0.1", [0])
    )
    with WebServer(host, for_phone=True) as web:
        web.admit_phones(tmp_path)
        assert (asked, urlsplit(web.invitations.link()).hostname) == ([listens] * 2, name)
        assert (urlsplit(web.url).hostname, "home" in web.phone_reach) == ("127.0.0.1", host is None)


def test_the_secure_port_can_be_chosen(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with WebServer("127.0.0.1", 0, port) as web:
        web.admit_phones(tmp_path)
        assert web.invitations.link().startswith(f"https://127.0.0.1:{port}/")


@pytest.mark.parametrize("source", ["none", "phone"])
def test_a_corrected_photo_teaches_a_tray_that_gets_no_frames(serve, source):
    tray = serve(source, phone.PhoneCamera() if source == "phone" else None)
    tray.ask("/api/read?play=1", jpeg(film()[-1]))
    tray.post("correct", place=5, face="3")
    until(tray, lambda _: tray.ask("/page/taught")[1]["kinds"]["pips"]["corrections"] == 1)
    assert tray.ask("/page/reports")[1]["watching"] == (source == "phone")


def test_confirming_one_photo_spares_the_question_about_the_next(serve):
    tray, dice = serve("none"), NumeralSet(3, width=768)
    first, later = (jpeg(dice.throw("6")[0]) for _ in range(2))
    assert not tray.ask("/api/read", later)[1]["sure"]
    assert tray.ask("/api/read?play=1", first)[1]["question"] == "faces"
    tray.post("press", button="keep")
    until(tray, lambda _: tray.ask("/api/read", later)[1]["sure"])
