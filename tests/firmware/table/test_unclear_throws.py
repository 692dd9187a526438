"""Throws that the camera could not see well, and what the buttons may and may not answer for."""

from dataclasses import replace

import pytest

from dicetray_core.table import Question
from dicetray_vision import NO_DIE, Rest
from tests.firmware.table.players import Players


def under_a_finger():
    players = Players().roll()
    hidden, *others = map(players._die, ["2?", "1", "3", "4", "6"])
    hidden = replace(hidden, covered=True)
    return players.wait().send(Rest(players.t, (hidden, *others))), hidden, others


def test_bank_waits_for_a_die_that_a_hand_hides_and_then_banks_its_true_face():
    players, hidden, others = under_a_finger()
    assert players.view.prompt.short == "HAND"
    assert players.press("bank").moves == ""
    clear = replace(hidden, face="5", sure=True, covered=False)
    players.wait().send(Rest(players.t, lying=(clear, *others)))
    assert players.throws == ["5 1 3 4 6"]
    assert (players.view.question, players.told("message")) == (None, [{"text": players.view.message}])


def test_once_the_hand_has_gone_a_doubt_that_remains_is_an_ordinary_question():
    players, hidden, others = under_a_finger()
    players.wait().send(Rest(players.t, lying=(replace(hidden, covered=False), *others)))
    assert players.view.prompt.short == "RIGHT?"


def test_the_player_may_still_set_a_hidden_dies_face():
    players, _, _ = under_a_finger()
    assert players.press("1 keep").throws == ["1 1 3 4 6"]


def played_on_alone(game="bones", *throws):
    players = Players(game, on_board=0) if game == "bones" else Players(game)
    for faces in throws:
        players.throw(faces)
    return players


def test_a_handful_after_several_unanswered_miscounts_is_not_given_to_anyone_unasked():
    miscounts = "1 2 3 4", "1 2 3", "5 2", "1 1 2 3 4"
    players = played_on_alone("bones", *miscounts)
    assert (players.view.question, players.moves) == (Question.WHOSE, "")
    assert players.press("keep").state[:2] == ("Ann", 200)
    assert played_on_alone("bones", *miscounts).press("bank").state[:2] == ("Bo", 200)


def test_where_no_turn_can_be_skipped_the_handful_waits_for_keep_or_undo():
    players = played_on_alone("moguls", "green blue", "green green", "blue blue black")
    assert "UNDO" in players.view.prompt.text
    assert (players.press("bank").view.question, players.moves) == (Question.WHOSE, "")
    assert players.press("keep").throws == ["blue blue black"]


def test_one_miscounted_throw_is_simply_thrown_again():
    assert played_on_alone("bones", "1 2 3 4", "1 1 2 3 4").throws == ["1 1 2 3 4"]


@pytest.mark.parametrize("miscount", ["2 3 4 6", "2 3 4", "1 2 2 3 4 6"])
def test_a_handful_after_one_miscount_that_may_have_been_a_bust_is_not_given_to_anyone_unasked(miscount):
    players = played_on_alone("bones", miscount, "1 1 2 3 4")
    assert (players.view.question, players.moves) == (Question.WHOSE, "")
    assert players.press("keep").state[:2] == ("Ann", 200)
    assert played_on_alone("bones", miscount, "1 1 2 3 4").press("bank").state[:2] == ("Bo", 200)


def test_skipping_a_player_whose_miscount_may_have_been_a_bust_pays_nothing():
    players = Players("bones", on_board=0).throw("1 2 3 4 5").press("keep").lift()
    players.throw("2 3 4 6").lift().throw("1 5 2 3 3").press("bank")
    assert (players.state[0], players.view.game.scores) == ("Bo", {"Ann": 0, "Bo": 0})


def test_a_miscount_raises_no_question_once_its_player_has_left():
    players = Players("bones", "Ann, Bo, Cy").throw("2 3 4 6").lift().type("leave Ann").throw("1 1 2 3 4")
    assert (players.view.question, players.state[:2]) == (None, ("Bo", 200))


def test_in_pig_a_bank_at_once_after_a_die_that_was_not_seen_to_roll_is_for_the_throw_before():
    players = Players("pig").throw("4").lift().rest("6").press("bank", gap=0.15)
    assert players.state == ("Bo", 6, 4, 0)


def test_a_miscount_is_judged_as_it_landed_though_its_dice_are_picked_up_one_by_one():
    players = played_on_alone("bones", "2 3 4 6").lift([1]).lift([2]).lift([3]).lift()
    assert players.throw("1 1 2 3 4").view.question is Question.WHOSE


def test_a_handful_after_a_miscount_that_someone_tried_to_bank_is_not_given_to_anyone_unasked():
    players = played_on_alone("bones", "1 2 3 4").press("bank")
    assert (players.view.question, players.moves, len(players.told("refused"))) == (Question.COUNT, "", 1)
    assert players.throw("1 1 2 3 4").view.question is Question.WHOSE
    assert players.press("bank").state[:2] == ("Bo", 200)


def test_where_every_throw_ends_a_turn_one_unanswered_miscount_brings_the_question():
    players = played_on_alone("astragali", "flat flat convex", "flat flat flat flat")
    assert (players.view.question, players.moves) == (Question.WHOSE, "")


def test_a_miscount_that_was_answered_or_was_no_throw_brings_no_question():
    assert played_on_alone("bones", "2 3 4 6").press("undo").throw("1 1 2 3 4").throws == ["1 1 2 3 4"]
    assert played_on_alone("bones", "2 3 4 6").press("bank").add("1").throws == ["2 3 4 6 1"]
    assert played_on_alone("bones", "2", "1 1 2 3 4").throws == ["1 1 2 3 4"]


def test_dice_that_were_kept_outside_the_tray_and_are_thrown_again_are_no_stragglers():
    players = Players("yahtzee").throw("1 2 3 3 6").throw("5").press("1 2 3 4 keep")
    assert players.throws == ["1 2 3 3 6", "5"]
    assert players.add("4 4").view.question is Question.WHICH
    assert players.moves.endswith("throw 5")


@pytest.mark.parametrize(("gap", "scored"), [(0.4, "5 2 3 4 4"), (3, "1 2 3 4 4")])
def test_a_die_that_topples_just_after_the_score_corrects_it_but_one_turned_later_does_not(gap, scored):
    players = Players().throw("1 2 3 4 4").turn_over(1, "5").rest(gap=gap)
    assert (players.moves, len(players.told("correction"))) == (f"throw {scored}", gap < 1)


def test_a_die_that_turns_as_the_others_are_picked_up_has_not_toppled():
    players = Players().throw("1 2 3 4 4").turn_over(1, "5")
    assert players.rest(lifted=players.lying[1:], gap=0.4).moves == "throw 1 2 3 4 4"


@pytest.mark.parametrize(("glimpsed", "question"), [(True, Question.FACES), (False, None)])
def test_too_few_dice_that_are_gone_before_anyone_could_notice_are_asked_about(glimpsed, question):
    players = Players("moguls").roll()
    dice = tuple(map(players._die, ["green", "blue"]))
    players.wait().send(Rest(players.t, dice, glimpsed=glimpsed))
    assert players.wait().send(Rest(players.t, lifted=dice)).view.question is question


def one_short(players, faces):
    """The camera saw one more die roll than lies in the tray."""
    players.roll().wait()
    lifted, players.lying = tuple(players.lying), list(map(players._die, faces.split()))
    return players.send(Rest(players.t, tuple(players.lying), lifted=lifted, may_be_short=True))


def test_the_next_players_handful_with_a_die_hidden_is_not_taken_for_a_keep_and_a_throw():
    players = one_short(Players("farkle", on_board=0).throw("1 2 3 4 6 6"), "5 2 2 3 4")
    assert [(place.face, place.blinking) for place in players.view.places][4:] == [
        ("4", False),
        (NO_DIE, True),
    ]
    assert players.view.prompt.text.startswith("Are these all the dice?")
    assert players.press("6 keep").view.question is Question.WHOSE
    assert players.press("bank").moves == "throw 1 2 3 4 6 6; bank; throw 5 2 2 3 4 1"


def test_a_throw_that_only_seemed_short_is_accepted_as_it_lies():
    players = one_short(Players("farkle", on_board=0).throw("1 2 3 4 6 6"), "5 2 2 3 4")
    assert players.press("keep").moves == "throw 1 2 3 4 6 6; keep 1; throw 5 2 2 3 4"


def test_a_die_that_jumped_out_answers_for_itself_when_it_is_dropped_back():
    players = one_short(Players("yahtzee").throw("1 2 3 4 6"), "5 2 2 3")
    assert players.add("6").view.question is Question.WHOSE
    assert players.press("keep").throws[1:] == ["5 2 2 3 6"]


def test_a_whole_handful_is_never_short():
    assert one_short(Players("yahtzee"), "5 2 2 3 4").throws == ["5 2 2 3 4"]


def test_the_face_that_the_camera_reads_is_shown_though_the_others_add_up_to_a_likelier_bust():
    players = Players().throw("1 5 5 2 3").hold("1 5 5").roll()
    hidden, other = replace(players._die("5?4"), covered=True), players._die("4")
    players.wait().send(Rest(players.t, (hidden, other), tuple(players.lying)))
    assert [place.face for place in players.view.places] == ["5", "4"]


def test_a_later_doubt_does_not_hide_an_earlier_one():
    players = Players(on_board=0).throw("1 5 5 2 3").hold("1 5 5").roll()
    hidden, other = replace(players._die("5?4"), covered=True), players._die("4")
    players.wait().send(Rest(players.t, (hidden, other), tuple(players.lying)))
    players.press("bank").throw("2?1 4 6 6 3")
    assert (players.throws, [place.face for place in players.view.places]) == (["1 5 5 2 3"], ["5", "4"])
