"""A restart, or a reload of the app, while the tray is asking."""

import pytest

from dicetray_core.core import Update
from dicetray_core.listeners.tentative_file import TentativeFile
from dicetray_core.table import Question, Table
from tests.firmware.table.players import Players


@pytest.fixture
def restarted(tmp_path):
    def restart(players, journal=None):
        TentativeFile(players.table, tmp_path)(Update(players.t, players.view, []))
        players.table, players.lying = Table(journal or players.table.journal), []
        TentativeFile(players.table, tmp_path)
        return players.wait()

    return restart


def test_the_question_comes_back(restarted):
    players = restarted(Players().throw("2?5 2 3 4 6"))
    assert [(place.face, place.blinking) for place in players.view.places[:2]] == [("2", True), ("2", False)]
    assert players.press("1 keep").moves == "throw 5 2 3 4 6"


def test_the_throws_and_banks_behind_it_keep_their_order_and_are_asked_about(restarted):
    players = restarted(Players("pig").throw("3?5").throw("4").press("bank").throw("6"))
    assert (players.moves, players.view.waiting) == ("", 2)
    assert players.press("keep keep keep").state == ("Bo", 6, 7, 0)


def test_dice_that_were_held_by_leaving_them_are_asked_for(restarted):
    players = restarted(Players("yahtzee").throw("1 2 3 3 6").throw("4?5 4 4", leave=[3, 4]))
    assert players.press("keep").view.question is Question.WHICH
    assert players.moves == "throw 1 2 3 3 6"


def test_a_die_that_may_be_none_stays_so(restarted):
    players = restarted(Players().throw("1 2 3 4 5 6?none"))
    assert [place.face for place in players.view.places] == ["1", "2", "3", "4", "5", "none"]
    assert players.press("keep").moves == "throw 1 2 3 4 5"


def test_a_scored_throw_that_is_doubted_later_is_not_doubled(restarted):
    players = restarted(Players().throw("1 1 3 4 6").throw("5 2 3", leave=[1]).add("5?none"))
    assert [place.face for place in players.view.places] == ["5"]
    assert players.press("undo").moves == "throw 1 1 3 4 6; keep 1 1; throw 5 2 3"
    assert players.view.question is None


def test_an_answered_question_does_not_come_back(restarted):
    players = restarted(restarted(Players().throw("1?5 2 3 4 6")).press("keep"))
    assert (players.view.question, players.moves) == (None, "throw 1 2 3 4 6")


def test_another_game_gets_none_of_it(restarted):
    players = restarted(Players().throw("1?5 2 3 4 6"), Players("yahtzee").table.journal)
    assert (players.view.question, players.view.waiting) == (None, 0)
