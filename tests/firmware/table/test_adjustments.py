"""Players come, go and change places, and the target changes, whatever the table is in the middle of."""

import pytest

from dicetray_core.coach.coaching import coach
from dicetray_core.games.journal import Source
from dicetray_core.table import Toss
from dicetray_core.table.events import Choose, UndoAdjustment
from dicetray_scorer import new_game
from dicetray_scorer.odds import Duel
from tests.firmware.table.players import Players

ADJUSTMENTS = ["join Di", "leave Cy", "rename Ann, Zoe", "order Cy, Bo, Ann", "change target=3000"]
QUESTIONS = {
    "faces": lambda players: players.throw("1 2 3 4 5?6"),
    "cocked": lambda players: players.throw("1 2 3 4 5/"),
    "whose": lambda players: players.throw("1 2 3 4 5").throw("2 3 4 5 6"),
}


def take_back(players):
    return players.send(UndoAdjustment(players.t))


@pytest.mark.parametrize("line", ADJUSTMENTS)
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_outlasts_an_adjustment_and_its_undoing(question, line):
    players = QUESTIONS[question](Players(names="Ann, Bo, Cy"))
    before = players.game
    assert players.type(line).moves.endswith(line)
    assert (take_back(players).game, players.view.question) == (before, question)
    players.type(line).press("keep")
    assert players.state[:2] == ("Zoe" if "Zoe" in line else "Ann", 2000 if question == "whose" else 1000)


@pytest.mark.parametrize(
    ("line", "news"),
    [
        ("join Di", "Di has not joined"),
        ("leave Cy", "Cy is back"),
        ("rename Ann, Zoe", "Zoe is Ann again"),
        ("order Cy, Bo, Ann", "the order is Ann, Bo and Cy again"),
        ("change target=3000", "playing to 10000 again"),
    ],
)
@pytest.mark.parametrize("undo", [take_back, lambda players: players.press("undo")])
def test_undoing_an_adjustment_says_what_stands_again(undo, line, news):
    assert undo(Players(names="Ann, Bo, Cy").type(line)).view.message == f"undone: {news}"


def test_which_dice_were_kept_is_still_asked_after_someone_joins():
    players = Players("moguls").throw("green blue double").throw("black black").type("join Cy")
    assert players.view.question == "which"
    assert players.press("3 keep").moves.endswith("join Cy; keep double; throw black black")


def test_a_throw_in_question_goes_with_its_player_and_not_to_the_next():
    players = Players(names="Ann, Bo, Cy").throw("1 2 3 4 5?6").type("leave Ann")
    assert (players.moves, players.view.question, players.state) == ("leave Ann", None, ("Bo", 0, 0, 0))
    assert "does not count" in players.view.message


def test_a_team_mate_takes_over_the_throw_in_question():
    players = Players(names={"Red": ["Ann", "Cy"], "Blue": ["Bo"]}).throw("1 2 3 4 5?6").type("leave Ann")
    assert players.press("keep").state == ("Cy", 1000, 0, 0)


def test_a_roll_off_die_in_question_is_no_throw_of_the_game():
    players = Players("pig", roll_off=True).throw("6?5").type("leave Bo")
    assert (players.view.question, players.state) == (None, ("Ann", 0, 0))


@pytest.mark.parametrize(
    ("throws", "line"),
    [
        (["1 2 3 4 5", "2 3 4 5 6"], "leave Ann"),
        (["1 2 3 4 5?6"], "rename Ann, Easy Bot"),
        (["2 2 3 4 6/", "2 2 3 4 6", "1 2 3 4 5"], "join Cy"),
    ],
)
def test_nothing_that_would_give_a_throw_to_another_player_is_allowed(throws, line):
    players = Players()
    for faces in throws:
        players.throw(faces)
    assert line not in players.type(line).moves
    assert players.told("refused")


def test_a_leaver_is_not_brought_back_to_take_the_next_players_throw():
    players = Players(names="Ann, Bo, Cy").type("leave Ann").throw("1 2 3 4 5?6")
    assert take_back(players).press("keep").state == ("Bo", 1000, 0, 0)


def test_a_reopened_throw_is_not_lost_by_an_adjustment():
    players = Players().throw("1 5 2 3 3").throw("2 3 4").add("5?6").type("join Cy")
    assert (players.view.question, players.table.journal.played) == ("faces", 4)
    assert players.press("undo").moves == "throw 1 5 2 3 3; join Cy; keep 1 5; throw 2 3 4"


def test_a_die_that_jumped_out_still_joins_its_throw_after_an_adjustment():
    players = Players().throw("1 5 2 3 3").throw("2 3 4").type("rename Ann, Zoe").add("5")
    assert players.state == ("Zoe", 150, 0, 0)


def test_a_keep_is_still_a_keep_after_an_adjustment():
    players = Players("yahtzee").throw("1 2 3 3 3").press("3 4 keep").type("join Cy").press("keep")
    assert players.view.message == "the dice are kept already"
    assert players.press("5 keep").moves == "throw 1 2 3 3 3; join Cy; keep 3 3 3"


def test_typed_dice_can_be_chosen_again_after_keep():
    players = Players(source=Source.TYPED).type("throw 1 5 2 2 3", "keep 1 5")
    assert players.view.places[1].choosable
    assert players.send(Choose(players.t, 1)).state == ("Ann", 100, 0, 0)
    assert players.press("keep 1").view.prompt.short == "ENTER"


def test_virtual_dice_still_count_for_a_player_who_is_renamed_as_they_roll():
    players = Players(source=Source.VIRTUAL)
    players.send(Toss(players.t)).type("rename Ann, Zoe").rest("1 2 3 4 5")
    assert players.state == ("Zoe", 1000, 0, 0)


def test_a_computer_takes_over_a_seat_by_its_name():
    players = Players().type("rename Ann, Easy Bot").wait(3)
    assert players.told("throw")[0]["player"] == "Easy Bot"


def test_the_menus_target_keeps_the_scores_and_offers_none_that_is_reached():
    players = Players().throw("1 2 3 4 5").press("bank").choose("Target")
    assert players.view.prompt.short == "10000"
    assert players.press("1 1 1 1").view.prompt.short == "20000"
    players.walk("3000")
    assert (players.game.rules.target, players.state) == (3000, ("Bo", 0, 1000, 0))
    assert players.press("undo").game.rules.target == 10_000


@pytest.mark.parametrize("labels", [("Players", "3"), ("Chips", "5"), ("Vs bot", "Easy")])
def test_the_menu_asks_before_it_starts_a_game_afresh(labels):
    players = Players("moguls").throw("green blue black").choose(*labels)
    assert (players.view.prompt.title, players.game.in_turn) == ("Restart?", True)
    assert players.press("keep").moves == ""


def test_the_menu_offers_presets():
    players = Players()
    players.table.presets = lambda: {"Friday": lambda: new_game("pig", "Cy, Di", target=50)}
    game = players.choose("Preset", "Friday").game
    assert (game.members, game.rules.target) == (("Cy", "Di"), 50)


def test_the_coach_follows_a_new_name_and_a_new_target():
    players = Players("pig", target=20).type(
        "throw 6", "bank", "rename Ann, Zoe", "change target=12", "pass", "throw 6"
    )
    journal = players.type("bank").table.journal
    coaching = coach(journal.states, journal.record().moves, Duel(players.game.rules).solve())
    assert all(set(turn.shares) == {"Zoe", "Bo"} for turn in coaching.chances)
    assert [line.split()[0] for line in coaching.review] == ["Zoe"]


def test_a_hint_counts_its_dice_and_uses_the_games_own_word():
    def hint(game):
        return coach([game], [], None).hint.partition(":")[0]

    assert hint(new_game("farkle", "Ann").play("throw 5 2 2 3 3 6")) == "Keep a 5, then throw 5 dice"
    assert hint(new_game("moguls", "Ann, Bo").play("throw double double black")) == "Stand"


def test_a_throw_that_may_be_the_other_players_is_still_asked_about_when_that_player_leaves():
    players = Players(names="Ann, Bo").throw("2 4").throw("6 5").throw("1 2 3 4 6").type("leave Bo")
    assert (players.view.question, players.moves) == ("whose", "leave Bo")
    assert players.press("keep").moves == "leave Bo; throw 1 2 3 4 6"


@pytest.mark.parametrize("line", ["join Di", "leave Cy", "rename Ann, Zoe", "order Ann, Cy, Bo"])
def test_whose_throw_follows_two_miscounts_is_still_asked_after_an_adjustment(line):
    players = Players(names="Ann, Bo, Cy").throw("2 4").throw("6 5").throw("1 2 3 4 6")
    assert players.view.question == "whose"
    assert (players.type(line).view.question, players.moves) == ("whose", line)
