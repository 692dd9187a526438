"""Each game, played to its end in each way that a throw can reach the table, with the LEDs drawn."""

import random
from dataclasses import replace

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.games.opponents import STRENGTHS, next_move, throw
from dicetray_core.table.events import Correct, Photographed, Toss
from dicetray_core.table.hand import places_showing, unseen_dice
from dicetray_firmware.display.frames import render
from dicetray_firmware.display.words import lines
from dicetray_scorer import GAMES, Fill, Keep, Throw
from tests.firmware.table.players import Players

NEW_GAMES = list(GAMES)[list(GAMES).index("roll") + 1 :]
SHORT = {"target": 1000, "rounds": 2, "chips": 2}


def short(name):
    return {key: value for key, value in SHORT.items() if key in GAMES[name].defaults}


def by_camera(players, faces):
    """Kept dice stay lying."""
    kept = [
        place.die for place in players.view.places if players.game.in_turn and (place.kept or place.aside)
    ]
    fresh = len(faces) == players.game.dice.count
    players.roll().rest(" ".join(faces), [die for die in players.lying if fresh or die.id not in kept])


def by_photo(players, faces, place=None):
    """No two throws come to rest in the same place."""
    box = (len(players.moves) if place is None else place, 0, 40, 40)
    players.wait().send(Photographed(players.t, tuple(replace(die, box=box) for die in unseen_dice(faces))))


def by_buttons(players, faces):
    players.press("keep!")
    for place, face in enumerate(faces, start=1):
        players.press(f"{place} " * int(face))
    players.press("keep")


def choose(players, move):
    """With nothing but the buttons."""
    if isinstance(move, Keep):
        places, game = players.view.places, players.game
        held_first = sorted(range(len(game.choosing)), key=lambda at: not places[at].aside)
        wanted = places_showing(move.faces, game.choosing, held_first)
        for at in held_first:
            if places[at].kept != (at in wanted):
                players.press(str(at + 1))
        return players.press("keep")
    if isinstance(move, Fill):
        players.press("bank!" * (not players.view.choosing_box))
        while players.view.offer.move != move:
            players.press("5")
    return players.press("bank")


@pytest.mark.parametrize("way", [by_camera, by_photo, by_buttons])
@pytest.mark.parametrize("name", NEW_GAMES)
def test_the_table_scores_as_the_rules_do_and_asks_nothing(name, way):
    source = Source.REAL if way is by_camera else Source.TYPED
    players, luck = Players(name, source=source, roll_off=True, **short(name)), random.Random(1)
    game = players.game
    while not game.over:
        choices = [move for move in game.moves() if str(move) != "pass"]
        must_throw = game.counts and not game.choosing
        move = throw(game, luck) if must_throw else luck.choice([choices[0], luck.choice(choices)])
        way(players, move.faces) if isinstance(move, Throw) else choose(players, move)
        game, view = game.play(move), players.view
        assert (players.game.summary(), view.question) == (game.summary(), None), players.moves
        assert render(view, players.t).any() and lines(view)


@pytest.mark.parametrize("strength", STRENGTHS)
@pytest.mark.parametrize("name", NEW_GAMES)
def test_computer_players_finish_it(name, strength):
    game, luck = GAMES[name].start(["Ann", "Bo"], GAMES[name].defaults.changed(short(name))), random.Random(2)
    for _ in range(1000):
        game = game if game.over else game.play(next_move(game, strength, None, luck))
    assert game.over


def test_going_to_boston_needs_no_press_and_takes_a_photo_with_the_kept_die_in_it():
    players = Players("going-to-boston").throw("2 6 3").throw("5 1", leave=[2])
    by_photo(players, "465")
    assert (players.game.last.score.points, players.game.to_play) == (15, "Bo")


def test_all_the_dice_thrown_in_mid_turn_are_a_miscount_where_a_turn_cannot_be_ended():
    players = Players("drop-dead").throw("2 5 1 1 3").throw("1 1 1 1 1")
    assert (players.view.question, players.throw("6 6 6").view.points) == ("count", 18)


def test_a_throw_before_the_tiles_are_shut_waits_for_them_and_is_the_same_players():
    players = Players("shut-the-box").throw("4 4").throw("6 3")
    assert (players.view.question, players.press("bank").moves) == ("whose", "throw 4 4; shut 8; throw 6 3")


def test_forty_dice_are_one_throw_and_any_of_them_can_be_corrected():
    players = Players("roll", dice=40, hits_on=5).throw("1 2 3 4 5 6 6 1 " * 5)
    assert players.game.scores["Ann"] == 15
    last = players.view.places[39].face
    players.send(Correct(players.t, 39, "6" if last == "1" else "1"))
    assert players.game.scores["Ann"] == (16 if last == "1" else 14)
    assert render(players.view, players.t).any()


def test_of_any_number_of_dice_those_thrown_again_replace_themselves():
    players = Players("roll", dice="any", hits_on=4).throw("1 1 4 5 6 2").throw("6 3", leave=[3, 4, 5, 6])
    assert (players.game.scores, players.game.tally["1"]) == ({"Ann": 4, "Bo": 0}, 0)
    assert players.throw("6 6 6").game.scores == {"Ann": 4, "Bo": 3}


def test_the_virtual_tray_says_when_the_dice_are_too_many_for_it():
    players = Players("roll", source=Source.VIRTUAL, dice=13)
    assert "holds 12 dice" in players.send(Toss(players.t)).view.message


@pytest.mark.parametrize(("second_place", "asks"), [(7, True), (8, False)])
def test_a_photo_that_is_sent_twice_in_a_turn_is_asked_about(second_place, asks):
    players = Players("drop-dead", source=Source.TYPED)
    by_photo(players, "13346", place=7)
    by_photo(players, "13346", place=second_place)
    assert bool(players.view.question) is asks


def test_a_doubtful_photo_is_asked_about_with_all_its_dice():
    players = Players("bones").type("throw 1 2 3 4 5")
    dice = (
        replace(die, confidence=0, sure=False, guesses=(die.face, "none")) for die in unseen_dice("21516")
    )
    players.wait().send(Photographed(players.t, tuple(dice)))
    assert [place.face for place in players.view.places] == list("21516")
