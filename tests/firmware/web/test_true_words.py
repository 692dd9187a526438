"""The page says what is true, and a tap does what it seemed about to do."""

import random

import pytest
from playwright.sync_api import expect

from dicetray_core.coach.coaching import Coaching, coach
from dicetray_core.games.journal import Source
from dicetray_core.table import Preferences
from dicetray_core.table.events import Coached, Correct, Pick
from dicetray_scorer import new_game
from dicetray_scorer.games import examples
from dicetray_scorer.odds.advice import Advice, Measure, Option
from tests.firmware.table.players import Players
from tests.firmware.web.test_browser import button, click, shown
from tests.firmware.web.test_playing_screen import start


def test_bank_fills_the_box_that_the_hint_names_whichever_that_is():
    players, rng = (
        Players("yatzy", source=Source.TYPED, preferences=Preferences(hints=True)),
        random.Random(0),
    )
    for _ in range(10):
        game = players.type("throw 1 1 2 2 3", "keep", "throw 1 1 2 2 3", "keep", "throw 5 3 4 6 1").game
        options = [Option(offer.move, rng.random()) for offer in game.offers]
        advice = Advice.ranking(options, Measure.POINTS)
        players.send(Coached(players.t, Coaching(game, advice)))
        players.send(Coached(players.t, coach([game], [], None)))  # A later opinion moves nothing.
        assert players.view.offer == players.view.hinted_offer
        assert players.press("bank").moves.endswith(str(advice.best.move))


def test_a_hint_says_what_the_box_pays_and_what_its_figure_is():
    game = new_game("yatzy", "Ann", roll_off=False)
    for move in ("throw 1 1 2 2 3", "keep", "throw 1 1 2 2 3", "keep", "throw 2 3 4 5 6"):
        game = game.play(move)
    hint = coach([game], [], None).hint
    assert hint.startswith("Score 20 in Large straight: a final score of about 2")


def test_pigs_hint_keeps_no_die():
    players = Players("pig", preferences=Preferences(hints=True)).throw("4")
    view = players.send(Coached(players.t, coach([players.game], [], None))).view
    assert (view.coaching.hint.partition(":")[0], view.hinted) == ("Throw again", frozenset())


def test_a_correction_that_cancels_a_bank_says_so_and_can_be_undone_and_redone():
    players = Players(on_board=0).throw("1 2 3 4 6").press("bank")
    players.send(Correct(players.t, 0, "2"))
    assert players.view.message == "after that correction, the bank that followed does not count"
    assert players.press("undo").moves == "throw 1 2 3 4 6; bank"
    for _ in range(2):
        assert players.send(Pick(players.t, ("Redo",))).moves == "throw 2 2 3 4 6"
        assert players.press("undo").moves == "throw 1 2 3 4 6; bank"
    assert not players.type("pass").table.can_redo


def test_a_cancelled_bank_is_the_last_word_though_a_join_followed_it():
    players = Players("pig").throw("6").throw("4").press("bank").type("join Cy")
    players.send(Correct(players.t, 0, "1"))
    assert players.view.message == "after that correction, the bank that followed does not count"


def test_a_zero_and_hot_dice_are_named_without_a_camera(tray, page):
    start(tray, page, "yahtzee", "throw 1 1 2 2 4", "score large_straight", players=("Bo", "Cy"))
    expect(page.locator("#caption")).to_have_text("Bo: 0 in large straight. ")
    start(tray, page, "bones", "throw 1 2 3 4 5")
    expect(page.locator("#caption")).to_contain_text("Hot dice!")
    expect(page.locator("#turn")).to_contain_text("Hot dice!")


def test_a_tap_soon_after_the_winning_bank_begins_no_rematch(tray, page):
    page.clock.install()
    start(tray, page, "pig", "throw 6", "throw 5", target=10)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    assert click(page, "Bank")["over"]
    shown(page, "state.over")
    page.clock.run_for(800)
    expect(button(page, "Rematch")).to_be_disabled()
    page.keyboard.press("k")
    page.clock.run_for(1300)
    expect(button(page, "Rematch")).to_be_enabled()
    assert tray.state["over"]


def test_a_double_tap_on_undo_takes_back_one_move(tray, page):
    start(tray, page, "pig", "throw 6", "throw 5", "throw 4")
    box = button(page, "Undo").bounding_box()
    for count in (1, 2):
        page.mouse.click(box["x"] + 9, box["y"] + 9, click_count=count)
        shown(page, "state.turn_points < 15")
    assert tray.play("throw 2")["turn_points"] == 13


def test_enter_a_throw_follows_another_device_and_gives_nothing_to_the_wrong_player(tray, page):
    start(tray, page, "pig", players=("Ann", "Bo"))
    page.keyboard.type("e4")
    tray.play("throw 1")
    expect(page.get_by_role("dialog")).to_contain_text("this throw is now Bo’s")
    expect(page.locator(".entered .face")).to_have_count(0)
    page.keyboard.type("5")
    state = click(page, "Score it")
    assert (state["to_play"], state["turn_points"]) == ("Bo", 5)


def test_correct_closes_when_its_dice_are_gone(tray, page):
    start(tray, page, "pig", "throw 4")
    page.keyboard.type("c")
    expect(page.get_by_role("dialog")).to_be_visible()
    tray.play("throw 4")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_named_faces_show_their_names(tray, page):
    game = tray.post("/page/own-games", text=examples()["moguls-ordinary-dice"])["game"]
    tray.post("game", game=game, players=["Ann", "Bo"])
    tray.play("throw 1 3 6")
    page.goto(tray.web.url)
    for name in ("Die 1: green", "Die 2: blue", "Die 3: double"):
        expect(button(page, name)).to_be_visible()
    expect(page.locator("#hand circle")).to_have_count(1)


@pytest.mark.parametrize("granted", [True, False])
def test_a_screen_that_shows_the_scores_asks_to_stay_awake(tray, page, granted):
    answer = "Promise.resolve({ released: false })" if granted else "Promise.reject(new Error())"
    page.add_init_script(f"asked = 0; navigator.wakeLock.request = () => (asked++, {answer})")
    start(tray, page, "pig")
    page.locator("#headline").click()
    assert page.evaluate("asked") == (1 if granted else 2)
