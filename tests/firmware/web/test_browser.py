"""The page in real Chromium. The tests answer the tray's questions as a player would."""

import json
import re
import subprocess
from contextlib import contextmanager
from itertools import product
from unittest.mock import create_autospec

import cv2
import pytest
from playwright.sync_api import expect

from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_vision import Teacher
from tests.firmware.cli.test_play import PROGRAM
from tests.firmware.web.served import PHONE, SteppedTray

expect.set_options(timeout=30_000)


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{name}"))


def is_a_tap(request):
    return request.method == "POST"


def click(page, name):
    """Returns the tray's answer."""
    with page.expect_response(lambda response: is_a_tap(response.request)) as answer:
        button(page, name).click()
    assert answer.value.ok, answer.value.text()
    return answer.value.json()


def shown(page, condition="true"):
    """The state that the page has drawn, once `condition` holds for it."""
    return page.evaluate(
        f"""async () => {{
            const {{ on, tray }} = await import("/static/link.js");
            return new Promise((done, fail) => {{
                const check = (state) => state && ({condition}) && done(state);
                on("change", check);
                check(tray.state);
                setTimeout(() => fail(new Error(JSON.stringify(tray.state))), 30000);
            }});
        }}"""
    )


def tap(page, name):
    """Returns the state once the tap has had its whole effect."""
    before = shown(page)["version"]
    click(page, name)
    return shown(page, f"state.version != '{before}' && !state.rolling")


def throw(page):
    state = tap(page, "Throw")
    while state["question"]:
        state = tap(page, "Throw" if state["question"] == "count" else "Yes")
    return state


def set_up(page, game, **settings):
    button(page, "New game").click()
    page.get_by_role("radio", name=game).check()
    page.get_by_label("Player 1", exact=True).fill("Zoë")
    page.get_by_label("Player 2", exact=True).fill("<b>Bo</b>")
    page.get_by_role("dialog").get_by_text("House rules").click()
    for name, value in settings.items():
        field = page.locator(f"[name={name}]")
        field.set_checked(value) if isinstance(value, bool) else field.fill(str(value))
    tap(page, "Start")


@pytest.mark.parametrize(
    ("game", "settings"),
    [("Bones", {"target": 300, "on_board": 0}), ("Moguls", {"chips": 1}), ("Astragali", {"rounds": 1})],
)
def test_a_game_is_set_up_and_finished_on_the_virtual_tray(page, serve, game, settings):
    page.goto(serve("virtual", SteppedTray(3)).web.url)
    set_up(page, game, **settings)
    for _ in range(20):
        state = throw(page)
        if state["choosing"] and game == "Moguls" and not state["sheet"]:
            tap(page, "Die 1")
            expect(button(page, "Die 1")).to_have_attribute("aria-pressed", "true")
            state = throw(page)
            assert [len(each["faces"]) for each in state["turn"]["throws"]] == [3, 2]
        if state["in_turn"]:
            state = tap(page, "(Bank|Stand)")
        if state["over"]:
            break
    assert state["game"] == game.lower()
    expect(page.locator("#headline")).to_contain_text(f"{state['winners'][0]} wins")
    expect(page.locator("#standings .name")).to_have_text(
        sorted(state["scores"], key=lambda name: -state["scores"][name])
    )
    expect(page.locator("#race polyline")).to_have_count(2)
    expect(page.locator("#tray .mark")).to_have_count(len(state["seen"]))
    wood = page.locator("#tray canvas").evaluate(
        "canvas => [...canvas.getContext('2d').getImageData(576, 25, 1, 1).data]"
    )
    assert wood[0] > wood[2] + 40


def test_a_die_is_corrected_in_the_picture_and_undone_by_key(page, serve):
    tray = serve("virtual", SteppedTray(3))
    tray.post("game", game="astragali", players=["Ann", "Bo"])
    page.goto(tray.web.url)
    throw(page)
    for place, face in enumerate(["Convex", "Flat", "Concave", "Sinuous"]):
        page.locator("#tray button.mark").nth(place).click()
        click(page, face)
        expect(page.locator("#tray button.mark").nth(place)).to_have_text(face.lower())
    expect(page.locator("#turn")).to_contain_text("Venus")
    expect(page.locator("#standings .score")).to_have_text(["40", "0"])
    for key, score in zip("uuy", ["16", "0", "16"], strict=True):  # The last correction, then the throw.
        page.keyboard.press(key)
        expect(page.locator("#standings .score")).to_have_text([score, "0"])


@contextmanager
def playing(data, port, *game):
    command = [*PROGRAM, "play", *game, "--camera", "none", "--data", data, "--port", str(port), "--json"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


def test_the_page_comes_back_by_itself_after_the_program_is_killed(page, tmp_path):
    with playing(tmp_path, 0, "bones", "--players", "Ann,Bo", "--set", "roll_off=false") as url:
        page.goto(url)
        button(page, "Enter a throw").click()
        for face in "12345":
            page.get_by_role("dialog").get_by_role("button", name=face).click()
        tap(page, "Score it")
    expect(page.locator("#alerts")).to_contain_text("out of reach")
    with playing(tmp_path, url.rpartition(":")[2]):
        expect(page.locator("#alerts")).to_be_empty()
        assert tap(page, "Bank 1,000")["scores"] == {"Ann": 1000, "Bo": 0}


def test_a_phone_pairs_and_saves_teams_as_a_preset(page, tray, capsys):
    page.set_extra_http_headers(PHONE)
    page.goto(tray.web.url)
    expect(page.locator("#headline")).to_contain_text("Ann to throw")
    expect(page.locator("#controls button")).to_have_count(0)
    click(page, "Pair")
    page.get_by_label("Code").fill(re.search(r"code is (\d+)", capsys.readouterr().err)[1])
    page.keyboard.press("Enter")
    button(page, "New game").click()
    button(page, "Add a player").click()
    page.keyboard.type("Cy")
    page.get_by_label("In teams").check()
    page.get_by_label("Name of a preset").fill("Friday")
    click(page, "Save")
    page.reload()
    button(page, "New game").click()
    button(page, "Friday").click()
    assert [seat["members"] for seat in tap(page, "Start")["seats"]] == [["Ann", "Cy"], ["Bo"]]


def test_rules_a_photo_and_teaching(page, serve, tmp_path):
    camera = VirtualTray(1, lambda: 0.0)
    camera.throw("pips", 5, faces="44412")
    cv2.imwrite(photo := tmp_path / "photo.png", camera.frame_at(9))
    webcam = SteppedTray(1)
    page.goto(serve("0", webcam).web.url)
    shown(page)
    page.keyboard.press("r")
    page.get_by_role("radio", name="Astragali").check()
    expect(page.locator("figure img")).to_have_count(4)
    assert page.locator("figure img").evaluate_all(
        "all => Promise.all(all.map(img => img.decode().then(() => img.naturalWidth)))"
    )
    page.keyboard.press("Escape")

    button(page, "More").click()
    button(page, "Read a photo").click()
    page.set_input_files("dialog [type=file]", photo)
    expect(page.get_by_role("dialog")).to_contain_text("Three 4s + a 1 = 500")
    page.keyboard.press("Escape")

    button(page, "More").click()
    button(page, "Teach your dice").click()
    tap(page, "Begin")
    expect(page.locator("#prompt")).to_contain_text("with 1 up, for picture 1 of 5")
    webcam.throw("pips", 5, faces="11111")
    shown(page, "state.seen.length")
    click(page, "Take the picture")
    expect(page.locator("#prompt")).to_contain_text("picture 2 of 5")
    assert not tap(page, "Give up")["teaching"]


def test_a_lesson_is_finished_on_the_page(page, serve, monkeypatch):
    """With a teacher who finds dice in any picture, so that this is about the page alone."""
    teacher = create_autospec(Teacher, instance=True)
    teacher.show.return_value = 3
    teacher.finish.return_value.summary = "Learnt the set"
    monkeypatch.setattr("dicetray_core.camera.lessons.Teacher", lambda *_: teacher)
    tray = serve("0", SteppedTray(1))
    tray.post("game", game="moguls", players=["Ann", "Bo"])
    tray.post("/page/teach", step="begin")
    page.goto(tray.web.url)
    faces = tray.state["dice"]["faces"]
    for face, picture in product(faces, range(1, 6)):
        expect(page.locator("#prompt")).to_contain_text(re.compile(f"{face}.* picture {picture} of 5"))
        click(page, "Take the picture")
    expect(page.locator("body")).to_contain_text("Learnt the set")
    assert [call.args[1] for call in teacher.show.call_args_list] == [
        face for face in faces for _ in range(5)
    ]
    assert tray.play("throw blue blue blue")["scores"] == {"Ann": 3, "Bo": 2}
    assert not tray.state["teaching"]


def test_a_phone_says_what_the_dice_came_to_and_what_a_bank_would_take(tray, page):
    page.goto(tray.web.url)
    tray.play("throw 2 2 3 4 6")
    expect(page.locator("#caption")).to_have_text("Ann: bust.")
    tray.play("throw 6 6 6 1 2", "keep 1")
    expect(button(page, "Bank 700")).to_be_visible()


def test_a_rematch_with_too_few_left_offers_a_new_game(tray, page):
    tray.post("game", game="moguls", players=["Ann", "Bo"])
    tray.play("leave Bo")
    page.goto(tray.web.url)
    button(page, "Rematch").click()
    expect(page.get_by_role("dialog", name="New game")).to_be_visible()
