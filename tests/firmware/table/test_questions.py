"""Doubts, corrections, and faces entered by button."""

from dataclasses import replace

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.table import Preferences, Question
from dicetray_core.table.events import Confirm, Correct, Learn, Unlearn
from dicetray_vision import NO_DIE, Rest
from tests.firmware.table.players import Players

BUST = "2 2 3 4 6"


def learnt(players):
    return [effect.face for effect in players.effects if isinstance(effect, Learn)]


def test_an_unsure_die_blinks_and_nothing_is_scored_until_keep():
    players = Players().throw("2?5 2 3 4 6")
    assert [place.blinking for place in players.view.places] == [True, False, False, False, False]
    assert players.moves == ""
    assert players.press("1 keep").throws == ["5 2 3 4 6"]
    assert learnt(players) == ["5"]


def test_a_face_that_is_accepted_is_confirmed_but_not_saved_and_undo_takes_that_back():
    players = Players().throw("1?5 2 3 4 6").press("keep")
    (confirmed,) = (effect.die for effect in players.effects if isinstance(effect, Confirm))
    assert (confirmed.face, learnt(players)) == ("1", [])
    assert Unlearn(confirmed) in players.press("undo").effects


def test_bank_accepts_the_faces_on_show():
    assert Players().throw("1?6 2 3 4 5").press("bank").state == ("Bo", 0, 1000, 0)


def test_bank_pressed_before_the_doubt_was_shown_accepts_nothing():
    players = Players().roll().press("bank").rest("1?6 2 3 4 5")
    assert players.moves == ""
    assert players.press("keep").state == ("Bo", 0, 1000, 0)


def test_a_better_look_settles_a_doubt():
    assert Players().throw("2?5 2 3 4 6").turn_over(1, "5").rest().throws == ["5 2 3 4 6"]


def test_throws_and_banks_wait_in_order_behind_a_question():
    players = (
        Players(on_board=0)
        .throw("1?5 1 5 2 3")
        .throw("1 4")
        .press("bank")
        .throw("1 1 2 3 4")
        .throw("5 2")
        .add("3")
    )
    assert (players.moves, players.view.waiting) == ("", 4)
    assert len(players.told("waiting")) >= 5
    players.press("keep")
    assert players.throws == ["1 1 5 2 3", "1 4", "1 1 2 3 4", "5 2 3"]
    assert players.state == ("Bo", 250, 350, 0)


def test_a_second_question_in_the_line_is_asked_in_its_turn():
    players = Players().throw("1?2 2 3 4 5").throw("6 6 6 2 3").press("bank").press("keep")
    assert players.view.question is Question.WHOSE
    assert players.press("bank").state == ("Ann", 0, 1000, 600)


def test_a_cocked_die_alone_is_thrown_again_or_accepted():
    def cocked():
        players = Players().throw("1 2 3/ 4 4")
        assert players.view.question is Question.COCKED
        return players

    assert cocked().lift([3]).add("4").throws == ["1 2 4 4 4"]
    assert cocked().throw("5", leave=[1, 2, 4, 5]).throws == ["1 2 4 4 5"]
    assert cocked().throw("5 2 3 3", leave=[1]).press("keep").throws == ["1 2 3 4 4", "5 2 3 3"]


def test_a_thing_that_is_no_die_can_be_struck_out():
    players = Players().throw("1 2 3 4 5 6?none")
    assert (players.view.places[5].blinking, players.view.places[5].face) == (True, "none")
    assert players.press("keep").throws == ["1 2 3 4 5"]
    players = Players().throw("1 1 2 3 4").throw("5 2 3?none 4")
    assert players.press("3 keep").throws[1] == "5 2 4"
    assert learnt(players) == ["none"]


def test_an_empty_places_button_adds_a_missed_die():
    assert Players().throw("2 3 4 5").press("5 keep").throws == ["2 3 4 5 1"]
    assert Players().throw("1 1 2 3 4").throw("2 3 4").press("4 keep").state == ("Ann", 200, 0, 0)


def test_a_correction_that_leaves_nothing_to_score_is_a_bust():
    players = Players().throw("1 2 3 4 4").press("1! keep")
    assert (players.moves, players.state) == ("throw 2 2 3 4 4", ("Bo", 0, 0, 0))


def test_a_correction_reverses_a_bust():
    assert Players().throw(BUST).press("1! keep").state == ("Ann", 100, 0, 0)


def test_a_correction_after_the_bank_leaves_no_old_total_showing():
    players = Players().throw("6 6 6 2 3").press("bank 4! keep")
    assert (players.view.game.scores["Ann"], players.game.to_play, players.throws) == (
        700,
        "Bo",
        ["6 6 6 2 3"],
    )


def test_a_correction_into_a_bust_does_not_pass_a_second_turn():
    assert Players(names="Ann, Bo, Cy").throw("1 2 3 4 4").press("bank! 1! keep").game.to_play == "Bo"


def test_a_correction_keeps_the_answer_about_whose_throw_it_was():
    players = Players().throw("1 2 3 4 5").throw("2 2 3 4 5").press("keep 1! keep")
    assert players.state == ("Ann", 2000, 0, 0)


def test_undo_gives_up_a_correction():
    players = Players().throw("1 2 3 4 4").press("1! undo")
    assert (players.moves, learnt(players)) == ("throw 1 2 3 4 4", [])


def test_a_kiosk_learns_nothing():
    players = Players(preferences=Preferences(kiosk=True)).throw(BUST).press("1! keep")
    assert players.view.points == 100
    assert not any(isinstance(effect, Confirm | Learn) for effect in players.effects)


def test_a_typed_move_does_not_jump_a_question():
    players = Players().throw("2?5 2 3 4 6").type("pass")
    assert (players.moves, len(players.told("refused"))) == ("", 1)


def test_without_a_camera_faces_are_entered_by_button():
    players = Players(source=Source.TYPED, on_board=0).press("1 2 2 3 3 3 4 4 4 keep")
    assert players.view.message == "throw 5 dice"
    players.press("5 5 keep keep 1 2 3 4 4 keep bank")
    assert players.moves == "throw 1 2 3 3 2; keep 1; throw 1 1 1 2; bank"
    assert {entry.source for entry in players.table.journal.entries} == {Source.TYPED}


def test_real_dice_overrule_a_stray_press_that_began_an_entry():
    assert Players().press("3").throw(BUST).throws == [BUST]


def test_correcting_a_throw_away_keeps_those_who_joined_since():
    players = Players(roll_off=True).throw("6").type("join Cy").press("1! 1 1 1 1 1 keep")
    assert (players.moves, players.game.to_play) == ("join Cy", "Ann")


def test_bank_that_accepts_faces_but_is_too_small_is_not_called_refused():
    players = Players().throw("1?2 2 3 4 6").press("bank")
    assert (players.state, players.told("refused")) == (("Ann", 100, 0, 0), [])
    assert "get on board" in players.view.message


def test_a_pass_that_the_game_refuses_accepts_no_doubted_die():
    players = Players("moguls").throw("green?blue blue black").press("bank!")
    assert (players.moves, players.view.question) == ("", "faces")


def test_a_throw_in_line_with_a_die_missed_is_asked_about_and_not_dropped():
    def three_throws():
        players = Players("astragali").throw("flat?convex flat flat flat").throw("convex convex convex")
        return players.throw("concave concave concave concave").press("keep")

    players = three_throws()
    assert (players.view.question, players.view.waiting, len(players.throws)) == (Question.FACES, 1, 1)
    assert [len(throw.split()) for throw in players.press("4 keep").throws] == [4, 4, 4]
    assert [len(three_throws().press(button).throws) for button in ("undo", "keep")] == [2, 2]


def test_a_late_die_joins_a_throw_that_an_unsure_shadow_had_made_up():
    players = Players("astragali").throw("flat flat flat convex?none").add("sinuous")
    assert players.press("4 keep").throws == ["flat flat flat sinuous"]


def test_undo_after_a_correction_takes_back_only_the_correction():
    players = Players().throw("6 6 6 2 3").press("bank 4! keep undo")
    assert (players.moves, players.state) == ("throw 6 6 6 2 3; bank", ("Bo", 0, 600, 0))
    assert players.press("undo undo").moves == ""


def test_a_bank_survives_two_corrections_though_the_first_rules_it_out():
    players = Players().throw("6 6 6 2 3").press("bank")
    players.send(Correct(players.t, 0, "4")).send(Correct(players.t, 3, "6"))
    assert players.moves == "throw 4 6 6 6 3; bank"


def test_a_kept_die_is_corrected_unless_the_turn_could_not_have_gone_on():
    def second_throw():
        return Players().throw("5 2 3 3 4").throw("1 2 3 4")

    assert second_throw().press("5! keep").moves == "throw 1 2 3 3 4; keep 1; throw 1 2 3 4"
    refused = second_throw().press("5! 5 keep")
    assert (refused.moves, learnt(refused)) == (second_throw().moves, [])
    assert "UNDO back to that throw" in refused.view.message


@pytest.mark.parametrize("may_be_old", [False, True])
def test_a_struck_out_die_is_shown_but_not_learnt_from_if_it_may_only_have_been_handled(may_be_old):
    players = Players().throw("1 1 2 3 4").lift()
    die = replace(players._die("5?none"), may_be_old=may_be_old)
    players.wait().send(Rest(players.t, (die, *map(players._die, "123"))))
    assert players.view.places[0].close_up is die.crop
    assert learnt(players.press("1 keep")) == ([] if may_be_old else [NO_DIE])
