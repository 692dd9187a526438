"""A whole evening from one phone, and the slips of a finger or a browser that it must survive."""

import re
from functools import partial
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from dicetray_core.table import Tick
from tests.firmware.history.games import SAMPLES
from tests.firmware.web.test_browser import button, click, shown, tap
from tests.firmware.web.test_playing_screen import start


def more(page, item):
    button(page, "More").click()
    button(page, item).click()


def enter(page, faces):
    button(page, "Enter a throw").click()
    page.keyboard.type(faces)
    return tap(page, "Score it")


def answering(page, text, *, accept):
    def answer(question):
        assert question.message == text
        question.accept() if accept else question.dismiss()

    page.once("dialog", answer)


def double_tap(page, control, then):
    """The second tap lands on whatever is under the finger once `then` holds, however slow the machine is."""
    control.evaluate(
        f"""async (control) => {{
            const {{ tray }} = await import("/static/link.js");
            control.scrollIntoView({{ block: "nearest" }});
            const {{ x, y, width, height }} = control.getBoundingClientRect();
            const at = {{ clientX: x + width / 2, clientY: y + height / 2, bubbles: true, cancelable: true }};
            const [first, second] = [0, 1].map(() => new MouseEvent("click", {{ ...at, detail: 1 }}));
            dispatchEvent(new PointerEvent("pointerdown", {{ pointerType: "touch" }}));
            control.dispatchEvent(first);
            const holds = ({{ state }}) => {then};
            while (!holds(tray)) await new Promise((done) => setTimeout(done, 20));
            document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(second);
            if (!second.defaultPrevented) throw new Error("the second tap counted");
        }}"""
    )


def test_an_evening_with_a_newcomer_a_latecomer_a_misread_die_and_a_change_of_game(tray, page):
    start(tray, page, "bones", players=("P1", "Bo"), on_board=0)
    expect(page.locator("#house-rules")).to_have_text("House rules: on board 0 · no roll off")
    enter(page, "12346")
    button(page, "Correct").click()
    page.keyboard.type("55")
    tap(page, "Bank 1,000")

    more(page, "Players and target")
    page.get_by_label("Name of P1").fill("Ann")
    page.get_by_label("Who joins?").fill("Cy #2")
    button(page, "Join").click()
    expect(page.get_by_role("dialog")).to_contain_text("may not contain “#”")
    page.get_by_label("Who joins?").fill("Cy")
    tap(page, "Join")
    tap(page, "Move Cy up")
    page.get_by_label("Play to").fill("900")
    button(page, "Set").click()
    expect(page.get_by_role("dialog")).to_contain_text("Ann has 1000 already")
    page.get_by_label("Play to").fill("2,000")
    tap(page, "Set")
    tap(page, "Bo leaves")
    with page.expect_response("**/undo-adjustment"):
        page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    page.go_back()
    expect(page.locator("#headline")).to_contain_text(re.compile("to 2,000.*Bo to throw"))
    expect(page.locator("#sheet tr")).to_have_text(["#AnnCyBo", "1+1,000 1,000"])

    enter(page, "22346")
    enter(page, "23456")
    assert tap(page, "Bank")["winners"] == ["Ann"]
    button(page, "New game").click()
    page.get_by_role("radio", name="Moguls").check()
    assert list(tap(page, "Start")["scores"]) == ["Ann", "Cy", "Bo"]
    assert enter(page, "124")["turn_points"] == 14
    expect(button(page, "Stand on green \\+ blue \\+ double")).to_be_visible()


def test_closing_players_and_target_drops_nothing_typed_and_undo_says_what_it_undid(tray, page):
    start(tray, page, "bones", players=("P1", "Bo"))
    more(page, "Players and target")
    page.get_by_label("Who joins?").fill("Cy")
    page.get_by_label("Play to").fill("2,000")
    page.get_by_label("Name of P1").fill("Ann")
    page.keyboard.press("Escape")
    assert list(shown(page, "state.settings.target == 2000")["scores"]) == ["Ann", "Bo", "Cy"]
    tap(page, "Undo")
    expect(page.locator("#toast")).to_have_text("Undone: playing to 10000 again")
    tap(page, "Redo")
    expect(page.locator("#toast")).to_have_text("Redone: playing to 2000")

    for label, text, reason in [("Play to", "lots", "whole number"), ("Name of Bo", "B#", "may not contain")]:
        more(page, "Players and target")
        page.get_by_label(label).fill(text)
        button(page, "Close").click()
        expect(page.locator("#toast")).to_contain_text(reason)


def test_teams_are_renamed_and_reordered(tray, page):
    tray.post("game", game="roll", players={"Red": ["Ann", "Cy"], "Blue": ["Bo"]})
    page.goto(tray.web.url)
    shown(page)
    more(page, "Players and target")
    page.get_by_label("Name of team Red").fill("Foxes")
    button(page, "Move Cy up").click()  # The tap comes before the new name is answered.
    page.get_by_label("Their team").select_option("Foxes")
    tap(page, "Move Blue up")
    shown(page, "state.seats[0].name == 'Blue'")
    page.get_by_label("Who joins?").fill("Di")
    button(page, "Join").click()
    state = shown(page, "state.adjustment == 'Di joins'")
    assert [(seat["name"], seat["members"]) for seat in state["seats"]] == [
        ("Blue", ["Bo"]),
        ("Foxes", ["Cy", "Di", "Ann"]),
    ]
    assert state["to_play"] == "Ann"


def test_new_game_keeps_what_was_typed_resets_the_rules_and_asks_before_replacing_a_preset(tray, page):
    teams = {"Red": ["Ann", "Cy"], "Blue": ["Bo", "Di"]}
    tray.post("game", game="bones", players=teams, settings={"roll_off": False, "target": 3000})
    tray.play("pass")
    page.goto(tray.web.url)
    button(page, "New game").click()
    for game in ("Moguls", "Bones"):
        page.get_by_role("radio", name=game).check()
        for number, name in enumerate(["Ann", "Bo", "Cy", "Di"], start=1):
            expect(page.get_by_label(f"Player {number}", exact=True)).to_have_value(name)
    page.get_by_label("Name of a preset").fill("Friday")
    saved = {"game": "bones", "players": teams, "settings": {"target": "3000", "roll_off": "false"}}
    as_pairs = saved | {"players": [list(team) for team in teams.items()]}
    assert click(page, "Save")["presets"] == [{"name": "Friday", "setup": as_pairs}]
    expect(page.locator("#toast")).to_contain_text("Saved as the preset “Friday”")
    assert tray.ask("/page/presets", {"name": "friday", "setup": saved})[0] == 409

    button(page, "Reset to the standard rules").click()
    expect(button(page, "Friday")).to_be_visible()
    page.get_by_label("Name of a preset").fill("friday")
    answering(page, "Replace the preset “Friday”?", accept=True)
    assert click(page, "Save")["presets"] == [{"name": "Friday", "setup": {**as_pairs, "settings": {}}}]


def test_no_second_tap_falls_on_what_the_first_one_brought(tray, page):
    start(tray, page, "bones", players=("Ann", "Bo", "Cy", "Di"))
    double_tap(page, button(page, "Pass"), "state.to_play == 'Bo'")
    page.reload()
    shown(page)
    more(page, "Players and target")
    double_tap(page, button(page, "Cy leaves"), "state.seats.length == 3")
    page.reload()
    button(page, "Enter a throw").click()
    page.keyboard.type("22346")
    double_tap(page, button(page, "Score it"), "state.to_play == 'Di' && !document.querySelector('dialog')")
    assert (tray.state["to_play"], list(tray.state["scores"])) == ("Di", ["Ann", "Bo", "Di"])


def test_a_die_is_chosen_again_after_keep_and_the_choice_outlasts_a_restart(serve, page):
    tray = serve()
    start(tray, page, "bones", "throw 1 5 2 2 3", "keep 1 5")
    assert tap(page, "Die 2")["selected_points"] == 100
    tray.close()
    assert [place["kept"] for place in serve("none", None, tray.loop.table.journal).state["places"]] == [
        True,
        *[False] * 4,
    ]


def test_the_computer_waits_for_as_long_as_players_are_being_changed(tray, page):
    tray.loop.call(lambda: setattr(tray.loop, "clock", lambda: tray.loop.table.now)).result()
    start(tray, page, "bones", players=("Easy Bot", "Ann"))
    with page.expect_response("**/pause"):
        more(page, "Players and target")
    page.get_by_label("Who joins?").fill("Cy")
    with page.expect_response("**/pause"):
        button(page, "Join").click()
    tray.loop.call(partial(tray.loop.apply, Tick(tray.loop.table.now + 10))).result()
    assert tray.state["adjustment"] == "Cy joins"


def test_back_closes_a_dialog_and_then_leaves_and_a_dropped_backup_is_restored(tray, page):
    page.goto(f"{tray.web.url}/static/icon.svg")
    page.goto(tray.web.url)
    shown(page)
    more(page, "History")
    button(page, "Files").click()
    page.get_by_role("dialog").evaluate(
        """(dialog, bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "backup.sqlite"));
            dialog.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        list((SAMPLES / "backup-1.sqlite").read_bytes()),
    )
    expect(page.get_by_role("dialog", name="History")).to_contain_text(re.compile(r"added", re.IGNORECASE))
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    button(page, "Rules").click()
    button(page, "Close").click()
    page.evaluate("history.back()")
    expect(page).to_have_url(re.compile("icon.svg"))


@pytest.mark.parametrize("size", [(320, 568), (960, 540)])
def test_twelve_players_labels_do_not_overlap_in_the_chart(tray, page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    start(tray, page, "bones", "throw 1 2 3 4 5", "bank", players=[f"Player {n}" for n in range(12)])
    labels = page.locator("#race .label")
    expect(labels).to_have_count(12)
    font = labels.first.evaluate("label => parseFloat(getComputedStyle(label).fontSize)")
    heights = sorted(labels.evaluate_all("all => all.map(label => +label.getAttribute('y'))"))
    assert min(below - above for above, below in pairwise(heights)) >= font
