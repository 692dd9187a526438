"""Webhooks, allowed origins, names, and the recipes in the manual."""

import json
import socket

import cv2
import jinja2
import numpy as np
import pytest
import yaml
from playwright.sync_api import expect

from dicetray_firmware.host import webhooks
from tests.firmware.waiting import until
from tests.firmware.web.receiver import Receiver
from tests.firmware.web.served import PHONE
from tests.firmware.web.test_browser import button, shown
from tests.firmware.web.test_tray_page import open_the_tray
from tests.manual.pages import REPO, blocks

TURNS = ["throw 5 5 5 5 2", "bank", "throw 2 3 4 6 6", "throw 5 5 5 2 3"]
EVENTS = [("throw", "Ann"), ("bank", "Ann"), ("throw", "Bo"), ("throw", "Ann")]


def recipe(language):
    return blocks(language, [REPO / "docs/programs.md"])[0].text


def add(tray, name, item):
    return tray.post("/page/settings/list", name=f"web.{name}", add=item)["values"][f"web.{name}"]


def faults(tray):
    return [each["fault"] for each in tray.ask("/page/settings")[1]["values"]["web.webhooks"]]


def told(bodies):
    return [(body["event"], body["player"]) for body in bodies]


def test_each_webhook_gets_every_event_in_order_whatever_the_others_do(tray, monkeypatch):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(webhooks, "ANSWER_SECONDS", 600)
    down = Receiver()
    with Receiver().listening() as slow, Receiver(307).listening() as moved, Receiver().listening() as good:
        slow.answering.clear()
        for address in (slow.url, down.url, moved.url, good.url.replace("//", "//ann:s3cret@") + "/Hook/K3y"):
            listed = add(tray, "webhooks", address)
        assert "s3cret" not in str(listed) and "K3y" not in str(listed)

        tray.play(*TURNS)
        bodies = good.take(4)
        assert (told(bodies), told(moved.take(4)), moved.path) == (EVENTS, EVENTS, "/")
        assert (good.path, good.headers["Authorization"]) == ("/Hook/K3y", "Basic YW5uOnMzY3JldA==")
        assert good.headers["Content-Type"] == "application/json"
        assert bodies[1] == json.loads(recipe("json"))
        until(lambda: faults(tray) == [None, "it cannot be reached", "it answers with status 307", ""])

        assert (told(slow.take(1)), slow.posts.empty()) == (EVENTS[:1], True)
        slow.answering.set()
        with down.listening():
            assert (told(slow.take(3)), told(down.take(4))) == (EVENTS[1:], EVENTS)
            tray.post("/page/settings/list", name="web.webhooks", remove=listed[-1]["id"])
            tray.play("pass")
            tray.close()  # It waits for what is still to be posted.
            assert (told(down.take(1)), good.posts.empty()) == ([("pass", "Ann")], True)


def test_an_event_that_gets_no_answer_is_not_sent_twice(tray, monkeypatch):
    monkeypatch.setattr(webhooks, "ANSWER_SECONDS", 1)
    with Receiver().listening() as silent:
        silent.answering.clear()
        add(tray, "webhooks", silent.url)
        tray.play(*TURNS[:2])
        assert told(silent.take(2)) == EVENTS[:2]
        assert "no answer" in faults(tray)[0]


def test_the_home_assistant_recipe_follows_a_game(tray):
    config, templates = yaml.safe_load(recipe("yaml")), jinja2.Environment(undefined=jinja2.StrictUndefined)
    (entities,), (automation,) = config["template"], config["automation dicetray"]
    (sensor,), (trigger,) = entities["sensor"], entities["triggers"]
    assert automation["triggers"] == [trigger] and f"/api/webhook/{trigger['webhook_id']}" in recipe("toml")
    with Receiver().listening() as home:
        add(tray, "webhooks", home.url)
        settings = {"roll_off": False, "target": 1000}
        tray.post("game", game="bones", players=["Ann", "Bo"], settings=settings)
        assert tray.play(*TURNS[:2])["over"]
        bodies = home.take(4)

    def rendered(template):
        return [templates.from_string(template).render(trigger={"json": body}) for body in bodies]

    assert rendered(sensor["state"]) == ["Ann", "Ann", "nobody", "nobody"]
    assert rendered(sensor["attributes"]["scores"])[-1] == "{'Ann': 1000, 'Bo': 0}"
    assert rendered(automation["conditions"]) == ["False"] * 3 + ["True"]


def test_the_overlay_is_transparent_follows_the_game_and_takes_the_css_of_obs(tray, page):
    page.set_viewport_size({"width": 960, "height": 540})
    page.set_extra_http_headers(PHONE)
    page.goto(f"{tray.web.url}/overlay")
    tray.play("join <b>Cy</b>", *TURNS[:2])
    expect(page.locator("#scores li")).to_have_text(["Ann1,000", "Bo0", "<b>Cy</b>0"])
    expect(page.locator("[aria-current]")).to_have_text("Bo0")
    picture = cv2.imdecode(np.frombuffer(page.screenshot(omit_background=True), np.uint8), -1)
    assert not picture[:360, :, 3].any() and 0.02 < (picture[..., 3] > 200).mean() < 0.2
    page.add_style_tag(content=recipe("css"))
    expect(page.locator("#board")).to_have_css("background-color", "rgb(0, 51, 102)")
    tray.close()
    expect(page.locator("#overlay")).to_be_hidden()


def test_the_overlay_hides_the_scores_when_its_line_falls_silent(tray, page):
    page.clock.install()
    page.goto(f"{tray.web.url}/overlay")
    expect(page.locator("#overlay")).to_be_visible()
    page.route("**/api/events?*", lambda route: route.abort())
    page.clock.fast_forward(13_000)
    expect(page.locator("#overlay")).to_be_hidden()


def test_a_page_from_an_allowed_origin_follows_the_game_and_cannot_press(tray, page):
    with Receiver().listening() as site:
        page.goto(site.url)
    reads = "url => fetch(url).then(() => true, () => false)"
    assert not page.evaluate(reads, f"{tray.web.url}/api/state")
    add(tray, "allowed_origins", f"{site.url}/dashboard")
    assert page.evaluate(reads, f"{tray.web.url}/api/state")
    page.evaluate("() => {" + recipe("js").replace("http://dicetray.local:8080", tray.web.url) + "}")
    expect(page).to_have_title("Ann")
    presses = "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', body}).catch(() => null)"
    page.evaluate(presses, [f"{tray.web.url}/api/move", '{"move": "pass"}'])
    assert tray.state["to_play"] == "Ann"
    tray.play("pass")
    expect(page).to_have_title("Bo")


@pytest.mark.parametrize("allowed", ["http://dash.example", "*"])
def test_an_allowed_origin_gets_nothing_but_the_state_and_the_stream(tray, allowed):
    add(tray, "allowed_origins", allowed)
    origin = {"Origin": "http://dash.example"}
    for path in ("/api/state", "/api/events"):
        with tray.open(path, headers=origin) as response:
            assert response.headers["Access-Control-Allow-Origin"] == "http://dash.example"
    for path in ("/api/history", "/api/camera.jpg", "/page/settings"):
        assert tray.ask(path, headers=origin)[0] == 403
    for path, body in {"/api/press": {"button": "bank"}, "/api/pairing": {}, "/api/state": {}}.items():
        assert tray.ask(path, body, origin)[0] == 403
    other = tray.ask("/api/state", headers={"Origin": "http://dash.example:81"})
    assert other[0] == (200 if allowed == "*" else 403)


def test_the_names_of_home_networks_are_known_and_the_owner_adds_others(serve, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Dice-1")
    tray = serve()

    def answer(name):
        return tray.ask("/api/state", headers={"Host": f"{name}:8080"})

    known = ["dice-1.fritz.box", "DICE-1.localdomain", "dice-1-2.local.", "dice-1-13.lan", "dice-1"]
    strange = [
        "dice.local",
        "dice-1.example.org",
        "dice-1-2.example",
        "dice-1.fritz.box.example",
        "x-2.local",
    ]
    assert [answer(name)[0] for name in known + strange] == [200] * 5 + [403] * 5
    assert f"open http://127.0.0.1:{tray.web.port}," in answer("dice-1.example.org")[1]["error"]
    add(tray, "allowed_hosts", " http://Dice-1.example.org:8080/ ")
    assert answer("dice-1.example.org")[0] == 200


def test_webhooks_on_one_site_can_be_told_apart(tray):
    hooks = ["http://127.0.0.1:9/api/webhook/secret-lamp", "http://127.0.0.1:9/api/webhook/secret-horn"]
    listed = tray.post("/page/settings", changes={"web.webhooks": hooks})["values"]["web.webhooks"]
    assert [each["shown"] for each in listed] == [
        "http://127.0.0.1:9/…lamp (1)",
        "http://127.0.0.1:9/…horn (2)",
    ]


def test_a_double_tap_removes_one_name_and_not_the_next_too(tray, page):
    tray.post("/page/settings", changes={"web.allowed_hosts": ["a.example", "b.example", "c.example"]})
    page.goto(tray.web.url)
    shown(page)
    open_the_tray(page, "Network")
    removals = []
    page.on("request", lambda request: request.url.endswith("/list") and removals.append(request))
    button(page, "Remove").first.dblclick()
    expect(page.locator(".items span")).to_have_text(["b.example", "c.example"])
    assert len(removals) == 1
