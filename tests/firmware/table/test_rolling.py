"""What is pressed, typed and started while dice are on their way."""

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.table import Question, Start, Toss
from dicetray_core.table.events import Correct, LayDice
from dicetray_scorer import new_game
from tests.firmware.table.players import Players


def tossing(game="bones"):
    players = Players(game, source=Source.VIRTUAL)
    return players.send(Toss(players.t))


def test_a_new_game_does_not_wait_for_the_last_ones_virtual_dice():
    players = tossing()
    players.send(Start(players.t, new_game("astragali", "Cy, Di"))).roll()
    assert not players.table.rolling
    players.send(Toss(players.t)).throw("flat flat convex concave")
    assert players.state == ("Di", 0, 17, 0)


def test_virtual_dice_do_not_land_in_a_new_game():
    players = tossing()
    players.send(Start(players.t, players.game.rematch())).throw("1 1 1 2 3")
    assert players.moves == ""


def test_virtual_dice_are_not_handed_to_the_next_player():
    for move in ("pass", "leave Ann"):
        players = tossing().type(move).throw("2 2 3 4 6")
        assert (players.game.to_play, players.moves) == ("Bo", move)
        assert players.send(Toss(players.t)).throw("1 2 3 4 6").game.turn_points == 100


def test_undo_takes_back_a_bank_that_still_waits_for_the_dice():
    players = Players(on_board=0).throw("1 2 3 4 6").throw("1 2 3 4").roll().press("bank undo").rest()
    assert players.state == ("Ann", 200, 0, 0)


def test_a_bank_that_waits_for_the_dice_comes_before_what_is_done_after_it():
    def banked():
        return Players(names="Ann, Bo, Cy").throw("5 5 5 2 3").lift().roll().press("bank")

    assert banked().press("bank!").rest("1 2 3 4 6").state == ("Cy", 100, 500, 0, 0)
    assert banked().type("pass").rest("1 2 3 4 6").state == ("Cy", 100, 500, 0, 0)


def test_dropping_a_doubted_throw_drops_the_bank_that_went_with_it():
    players = Players().throw("5 5 5 2 3").lift().roll().press("bank").rest("1?2 3").press("undo")
    assert players.state == ("Ann", 500, 0, 0)


def test_a_newcomer_does_not_hurry_a_bank_meant_for_the_rolling_dice():
    players = Players().throw("5 5 5 2 3").lift().roll().press("bank").type("join Cy").rest("1 2")
    assert players.state == ("Bo", 0, 600, 0, 0)


def test_undo_does_not_let_virtual_dice_replace_the_throw_before():
    players = tossing("astragali").throw("convex flat concave sinuous")
    players.send(Toss(players.t)).press("undo").throw("flat flat flat sinuous")
    assert players.state == ("Bo", 0, 40, 13)


def test_virtual_dice_that_are_slow_to_be_read_are_not_cleared_away():
    players = tossing()
    players.effects.clear()
    assert not players.wait(11).table.rolling
    assert not any(isinstance(effect, LayDice) for effect in players.wait().effects)
    assert players.rest("1 2 3 4 6").throws == ["1 2 3 4 6"]


def test_a_bank_as_one_die_too_few_for_a_handful_lands_asks_if_one_was_missed():
    def banked():
        return Players("moguls").throw("green green double").lift().roll().press("bank").rest("black blue")

    assert (banked().view.question, banked().game.to_play) == (Question.FACES, "Ann")
    missed = banked()
    missed.send(Correct(missed.t, 2, "blue"))
    assert missed.moves == "throw green green double; bank; throw black blue blue"


@pytest.mark.parametrize(
    ("game", "throws", "keepable"),
    [
        ("farkle", [], None),
        ("farkle", ["1 5 5 2 3 4"], "1 5 5"),
        ("yahtzee", ["1 2 2 4 6"], "1 2 2 4 6"),
        ("going-to-boston", ["5 3 3", "6 6"], "5 6"),
        ("pig", ["3"], ""),
    ],
)
def test_the_watcher_is_told_the_most_of_each_face_that_may_be_kept(game, throws, keepable):
    players = Players(game)
    for faces in throws:
        players.throw(faces)
    _, told = players.table.expected
    assert (None if told is None else " ".join(sorted(told))) == keepable
