import random

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.games.opponents import STRENGTHS, Opponents, by_computer, strength_of
from dicetray_core.table.events import LayDice
from dicetray_scorer import GAMES
from tests.firmware.table.players import Players

BUST = "2 2 3 4 6"


def against(names="Ann, Hard Bot", game="bones", seed=1, **settings):
    players = Players(game, names, **settings)
    players.table.opponents = Opponents(seed)
    return players


def wait_for_a_person(players):
    for _ in range(2000):
        if not players.view.computer_plays:
            return players
        players.wait(3)
    raise AssertionError("the computer never finished")


def peoples_moves(players):
    journal = players.table.journal
    return [
        f"{journal.states[n].to_play}: {journal.entries[n].move}"
        for n in range(journal.played)
        if not by_computer(journal, n)
    ]


def test_names():
    names = ("Hard Bot", "easybot", "Medium Bot 2", "Abbot", "Hard Bottle", "Hard")
    assert [strength_of(name) for name in names] == ["Hard", "Easy", "Medium", None, None, None]


@pytest.mark.parametrize("game", [name for name, game in GAMES.items() if not game.endless])
def test_computers_finish_any_game_with_virtual_dice(game):
    settings = {"target": 1000, "final_round": True, "roll_off": True} if game in ("bones", "farkle") else {}
    players = wait_for_a_person(against([f"{each} Bot" for each in STRENGTHS], game, **settings))
    assert players.game.over
    assert {entry.source for entry in players.table.journal.entries} == {Source.VIRTUAL}
    assert not players.told("refused")


def test_the_seed_decides_the_dice_and_undo_brings_no_new_ones():
    one, same, other = (wait_for_a_person(against(seed=seed).throw(BUST)) for seed in (1, 1, 2))
    assert one.moves == same.moves != other.moves
    assert one.press("undo").moves == ""
    assert wait_for_a_person(one.throw(BUST)).moves == same.moves


def test_nobody_can_play_for_the_computer():
    players = against(seed=2).throw(BUST).wait(3)
    assert players.game.in_turn
    moves = players.moves
    players.press("keep bank! 1 keep! 2!", gap=0.1)
    assert (players.moves, len(players.told("refused"))) == (moves, 5)


def test_a_bust_can_be_corrected_before_the_computer_throws():
    players = against().throw(BUST).press("1!").wait(10).press("keep").wait(10)
    assert players.state[:2] == ("Ann", 100)


def test_a_die_that_jumped_out_still_reverses_a_bust():
    players = against().throw("1 5 2 3 3").throw("2 3 4").add("1").wait(10)
    assert players.game.to_play == "Ann"


def test_an_early_throw_waits_and_is_the_next_persons():
    players = against("Ann, Easy Bot, Cy").throw(BUST).throw("1 2 3 4 5").press("bank", gap=0.1)
    assert players.view.waiting == 1
    assert peoples_moves(wait_for_a_person(players))[1:] == ["Cy: throw 1 2 3 4 5", "Cy: bank"]


def test_a_handful_handed_on_passes_over_the_computer():
    players = against().throw("6 6 6 2 3").throw("1 2 2 3 3").press("bank")
    assert peoples_moves(wait_for_a_person(players))[1:] == ["Ann: bank", "Ann: throw 1 2 2 3 3"]


def test_redo_gives_the_computers_turn_back():
    players = wait_for_a_person(against().throw(BUST))
    moves = players.moves
    players.press("undo").choose("Redo").press("bank")
    assert wait_for_a_person(players).moves == moves


def test_the_menu_seats_an_opponent():
    assert Players().choose("Vs bot", "Medium").game.members == ("Ann", "Medium Bot")


@pytest.mark.parametrize("game", ["bones", "moguls"])
def test_whatever_people_do_no_real_throw_is_the_computers(game):
    for seed in range(12):
        chance, players = random.Random(seed), against("Ann, Easy Bot, Cy, Hard Bot", game, seed)
        dice = players.game.dice
        for _ in range(150):
            faces = " ".join(chance.choices(dice.faces, k=chance.choice([1, 2, 3, dice.count, dice.count])))
            match chance.randrange(8):
                case 0 | 1:
                    players.throw(faces + chance.choice(["", "", "?", "/"]))
                case 2:
                    players.add(faces.split()[0])
                case 3:
                    players.wait(3)
                case 4:
                    players.roll().press(chance.choice(["bank", "keep"]), gap=0.1).rest(faces)
                case _:
                    players.press(
                        chance.choice(["keep", "keep", "bank", "bank", "undo", "1", "3", "2!", "bank!"])
                    )
            journal = players.table.journal
            for number, entry in enumerate(journal.entries[: journal.played]):
                by_rule = entry.source is Source.VIRTUAL
                assert by_computer(journal, number) == by_rule, (seed, players.moves)


def test_the_virtual_tray_shows_the_computers_dice():
    players = Players("bones", "Easy Bot, Ann", Source.VIRTUAL).wait(3)
    laid = [effect for effect in players.effects if isinstance(effect, LayDice)][-1]
    assert [" ".join(die.face for die in laid.thrown)] == players.throws
