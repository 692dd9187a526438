"""Dice that are marked as kept are the keep, however the next throw comes."""

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.table import Question, Typed
from dicetray_core.table.events import Correct, Photographed
from dicetray_core.table.hand import unseen_dice
from dicetray_core.view.actions import actions
from dicetray_core.view.moment import Moment
from dicetray_scorer import parse_move
from tests.firmware.table.players import Players


def by_camera(players, faces):
    return players.throw(faces)


def by_photo(players, faces, sure=True):
    return players.wait().send(Photographed(players.t, unseen_dice(faces.split()), sure))


def by_hand(players, faces):
    return players.wait().send(Typed(players.t, parse_move(f"throw {faces}"), by_hand=True))


def by_a_program(players, faces):
    return players.type(f"throw {faces}")


WAYS = [by_camera, by_photo, by_hand, by_a_program]


@pytest.mark.parametrize("way", WAYS)
def test_a_players_marks_are_the_keep(way):
    players = way(way(Players("farkle"), "1 5 5 2 3 4").press("1 3"), "1 2 3 4 6")
    assert (players.moves, players.view.points) == ("throw 1 5 5 2 3 4; keep 5; throw 1 2 3 4 6", 150)


@pytest.mark.parametrize("way", WAYS)
def test_a_throw_that_disagrees_with_a_players_marks_is_asked_about(way):
    def asked():
        players = way(way(Players("farkle"), "1 5 5 2 3 4").press("2 3"), "2 3 4 6")
        assert (players.view.question, players.moves) == (Question.WHICH, "throw 1 5 5 2 3 4")
        return players

    assert asked().press("2").view.question is Question.WHICH  # Marks that fit may yet be changed.
    assert asked().press("2 keep").moves.endswith("keep 1 5; throw 2 3 4 6")
    missed = asked()
    assert missed.send(Correct(missed.t, 4, "5")).moves.endswith("keep 1; throw 2 3 4 6 5")


@pytest.mark.parametrize("way", WAYS)
def test_suggested_marks_give_way_to_a_throw_of_another_size(way):
    assert way(way(Players("farkle"), "1 5 5 2 3 4"), "1 2 3 4 6").view.points == 200


@pytest.mark.parametrize("way", WAYS)
def test_held_dice_stay_marked_for_the_third_throw(way):
    players = way(way(way(Players("yahtzee"), "3 1 3 4 6").press("1 3"), "2 5 6"), "3 3 1")
    assert players.moves.endswith("keep 3 3; throw 3 3 1")


@pytest.mark.parametrize("confirming", ["", "keep"])
def test_other_dice_left_lying_than_a_player_marked_are_asked_about(confirming):
    players = Players("yahtzee").throw("3 1 3 4 6").press(f"1 3 {confirming}").throw("2 2 2", leave=[4, 5])
    assert players.view.question is Question.WHICH
    assert players.press("keep").moves == "throw 3 1 3 4 6; keep 4 6; throw 2 2 2"


@pytest.mark.parametrize("game", ["yahtzee", "moguls", "midnight"])
def test_every_count_on_offer_can_be_entered_by_hand(game):
    def thrown():
        players = Players(game, source=Source.TYPED)
        faces = players.game.dice.faces
        return by_hand(players, " ".join(faces[n % 3] for n in range(players.game.dice.count)))

    for count in thrown().game.counts:
        players = by_hand(thrown(), " ".join(thrown().game.dice.faces[:1] * count))
        assert not players.told("refused")
        assert len(players.throws) == 2 or players.view.question is Question.WHICH


def test_a_program_that_throws_with_nothing_marked_is_refused_as_a_record_is():
    players = Players("yahtzee").type("throw 1 2 3 4 6", "throw 1 2 3 4 6")
    assert players.view.message == "keep or score a box before throwing again"


def test_a_photo_may_show_the_marked_dice_with_the_thrown_ones():
    bones = by_photo(by_photo(Players(), "1 2 3 4 6"), "1 1 2 5 6")
    assert (bones.moves, bones.view.points) == ("throw 1 2 3 4 6; keep 1; throw 1 2 5 6", 250)
    yahtzee = by_photo(
        by_photo(by_photo(Players("yahtzee"), "3 1 3 4 6").press("1 3"), "3 2 3 5 6"), "1 3 3 3 4"
    )
    assert yahtzee.moves.endswith("keep 3 3; throw 2 5 6; keep 3 3; throw 1 3 4")


def test_a_photo_of_all_the_dice_without_the_marked_ones_is_the_next_players_or_none():
    assert by_photo(by_photo(Players(), "1 2 3 4 6"), "2 2 3 5 6").view.question is Question.WHOSE


def test_a_photo_that_may_hold_another_die_is_asked_about_and_that_die_can_be_added():
    players = by_photo(by_photo(Players(), "1 1 5 2 3"), "1 6", sure=False)
    assert (players.view.question, players.moves) == (Question.FACES, "throw 1 1 5 2 3")
    assert players.press("3 keep").moves.endswith("keep 1 1; throw 1 6 1")


def test_dice_that_are_taken_out_in_two_lots_may_have_been_swapped_for_held_ones():
    def second_throw():
        return Players("yahtzee").throw("1 3 2 3 4").press("1 5").throw("4 2 5")

    assert second_throw().lift().throw("4 6 3").moves.endswith("keep 1 4; throw 4 6 3")
    assert second_throw().lift([2]).lift().throw("4 6 3").view.question is Question.WHICH


def test_the_page_offers_to_score_a_correction_only_with_enough_dice():
    def is_offered(players):
        return actions(Moment.of(players.table, players.view))[0].open

    players = Players().throw("1 1 5 2 3")
    players.table.turns.dice.correct(4, "none", aside=False)
    assert not is_offered(players)
    players.table.turns.dice.correct(4, "5", aside=False)
    assert is_offered(players)
