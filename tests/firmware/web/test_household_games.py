"""The library of games, and the shapes that the later games show, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.firmware.table.test_every_game import NEW_GAMES
from tests.firmware.web.test_browser import button, click, shown
from tests.firmware.web.test_playing_screen import start


def test_the_library_puts_the_latest_first_and_knows_other_names(tray, page):
    start(tray, page, "chicago", "throw 1 1")
    button(page, "New game").click()
    titles = page.locator(".games label b")
    expect(titles.first).to_have_text("Chicago")
    assert titles.all_inner_texts()[1:7] == [
        "Bones",
        "Moguls",
        "Astragali",
        "Astragaloi",
        "Tali",
        "Pentelitha",
    ]
    page.get_by_label("Search the games").fill("kniffel")
    expect(titles).to_have_text(["Yahtzee"])
    page.keyboard.press("Enter")
    assert click(page, "Start")["game"] == "yahtzee"


def test_tiles_are_shut_by_a_tap(tray, page):
    start(tray, page, "shut-the-box", "throw 4 4")
    assert click(page, "shut 3 5")["counts"] == [2]
    expect(page.locator("#tiles .shut")).to_have_text(["3", "5"])


def test_many_dice_are_counted_by_face(tray, page):
    start(tray, page, "roll", "throw " + "1 4 4 6 " * 10, dice="any", hits_on=4)
    expect(page.locator("#tally b")).to_have_text(["10", "0", "0", "20", "0", "10"])
    expect(page.locator("#headline .stake b")).to_have_text("30")


def test_a_throw_of_each_can_be_entered(tray, page):
    start(tray, page, "pig")
    for name in NEW_GAMES:
        state = tray.post("game", game=name, players=["Ann", "Bo"], settings={"roll_off": False})
        shown(page, f"state.game === '{name}'")
        button(page, "Enter a throw").click()
        page.keyboard.type("123346"[: max(state["counts"])])
        assert click(page, "Score it")["turn"]["throws"][0]["faces"][:2] == ["1", "2"], name
        expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("name", ["generala", "ship-captain-crew"])
def test_an_own_game_wins_over_a_later_built_in_one_of_its_name(tray, name):
    text = (
        f'name = "{name}"\nengine = "push your luck"\ndice = 2\n[scores]\none = {{ dice = "1", points = 7 }}'
    )
    tray.post("/page/own-games", text=text)
    assert tray.post("game", game=name, players=["Ann"])["dice"]["count"] == 2
