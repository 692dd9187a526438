import random

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.roles import LOCKED
from dicetray_core.table import BUTTONS, Preferences, Table, Toss
from dicetray_core.table.events import Calibrate, Shown, Teach, ThrowDice
from dicetray_firmware.display import words
from dicetray_firmware.display.frames import render
from dicetray_scorer import GAMES
from dicetray_scorer.games import define_game
from tests.firmware.table.players import Players


def test_power_on_two_presses_throw():
    players = Players()
    players.table.offer_games()
    assert players.press("keep keep").view.prompt is None
    assert players.throw("4").game.to_play == "Bo"


def test_a_throw_closes_the_menu_and_counts():
    players = Players().press("undo!").throw("1 2 3 4 5")
    assert (players.view.prompt, players.view.points) == (None, 1000)


def test_a_new_game_has_default_settings_and_a_rematch_the_same():
    players = Players(target=3000)
    assert players.choose("Rematch").game.rules.target == 3000
    game = players.choose("Game", "Moguls poker", "3").game
    assert (game.name, game.rules.style, game.members) == ("moguls", "poker", ("Ann", "Bo", "P3"))
    assert players.choose("Game", "Bones", "2").game.rules.target == 10_000


def test_an_own_game_is_in_the_menu_even_with_a_built_in_title():
    own = define_game(GAMES["pig"].definition.replace('name = "pig"', 'name = "piglet"\ntitle = "Pig"'))
    players = Players()
    players.table = Table(players.table.journal, games=lambda: {**GAMES, own.name: own})
    assert type(players.choose("Game", "Pig (piglet)", "2").game) is own


def test_roll_takes_its_number_of_dice_from_the_menu():
    assert Players("roll").choose("Dice", "3").throw("1 2 4").game.scores == {"Ann": 7, "Bo": 0}


def test_players_teams_and_target():
    game = Players().choose("Players", "4").choose("Teams", "2").choose("Target", "5000").game
    assert (game.players, game.rules.target) == ({"Red": ("Ann", "P3"), "Blue": ("Bo", "P4")}, 5000)


def test_joining_and_leaving():
    players = Players().throw("1 2 3 4 5").choose("Join").choose("Leave", "Bo").press("bank")
    assert (players.game.scores, players.game.to_play) == ({"Ann": 1000, "P3": 0}, "P3")


def test_a_game_left_by_mistake_can_be_had_back():
    players = Players().throw("1 2 3 4 5").choose("Rematch").choose("Target", "2000")
    assert players.choose("Last game").state == ("Ann", 1000, 0, 0)


def test_keep_twice_after_the_end_is_a_rematch():
    assert Players(target=1000).throw("1 2 3 4 5").press("bank keep keep").state == ("Ann", 0, 0, 0)


def test_sound_brightness_and_calibration_are_handed_out():
    players = Players().choose("Sound", "Off").choose("Bright", "9").choose("Calibrate")
    assert players.effects[-2:] == [Preferences(sound=False, brightness=9), Calibrate()]


def test_teaching_takes_five_showings_a_face_and_scores_no_dice():
    players = Players("moguls").choose("Teach", "Begin")
    for found in [0, *[3] * 20]:
        players.throw("blue blue blue").press("keep").send(Shown(players.t, found))
    steps = [effect.face or effect.step for effect in players.effects if isinstance(effect, Teach)]
    assert steps == ["green"] * 6 + ["blue"] * 5 + ["black"] * 5 + ["double"] * 5 + ["finish"]
    assert (players.moves, players.view.prompt) == ("", None)


def test_a_kiosk_locks_the_menu_and_starts_afresh_when_idle():
    players = Players(preferences=Preferences(kiosk=True, idle_minutes=2), target=3000)
    assert players.throw("1 2 3 4 5").press("undo!").view.message == LOCKED
    assert players.wait(119).moves
    assert (players.wait(2).moves, players.game.rules.target) == ("", 3000)
    assert len(players.wait(999).told("start")) == 1


def test_one_key_throws_the_dice_that_are_due_and_leaves_the_kept():
    players = Players(source=Source.VIRTUAL).throw("2 1 3 5 1").press("4")
    players.send(Toss(players.t)).send(Toss(players.t))
    (throw,) = [effect for effect in players.effects if isinstance(effect, ThrowDice)]
    assert (throw.counts, throw.leave) == ((3,), {players.last[1].id, players.last[4].id})


@pytest.mark.parametrize("name", GAMES)
def test_no_run_of_presses_and_throws_breaks_the_table_or_leaves_it_stuck(name):
    mash(name, random.Random(name), steps=1500 if name in list(GAMES)[:6] else 600)


def mash(name, luck, steps):
    players = Players(name, "Ann, Bo, Cy", luck.choice(list(Source)))
    for step in range(steps):
        game = players.game
        number = luck.choice([*game.counts * 3, luck.randint(1, 6)])
        marks = luck.choices(["", "?", "?none", "/"], [40, 1, 1, 1], k=number)
        faces = " ".join(luck.choice(game.dice.faces) + mark for mark in marks)
        some = [place + 1 for place in range(len(players.last)) if luck.random() < 0.3]
        match luck.choices(range(8), [8, 3, 4, 1, 1, 1, 1, 0.3])[0]:
            case 0:
                players.press(
                    luck.choice(BUTTONS) + luck.choice(["", "", "", "", "!"]), gap=luck.random() * 2
                )
            case 1:
                players.press(luck.choice(["keep", "bank"]))
            case 2:
                players.throw(faces, leave=some)
            case 3:
                players.rest(faces.split()[0])
            case 4:
                players.lift(some)
            case 5:
                players.roll()
            case 6:
                players.type(luck.choice(["bank", "pass", "keep", "join Di", "leave Ann", f"throw {faces}"]))
            case 7:
                players.send(Toss(players.t))
        assert render(players.view, players.t + luck.random() * 9).any()
        assert words.lines(players.view)
        if step % 100 == 99:
            assert players.table.journal.record().end() == players.table.journal.game
            for _ in range(200):
                if (view := players.wait(11).view).prompt:
                    players.press("undo")
                elif not view.computer_plays:
                    break
            assert players.view.prompt is None


def test_a_choice_leaves_what_the_page_changed_while_the_menu_was_open():
    players = Players().choose("Bright")
    players.table.preferences = Preferences(sound=False, hints=True)
    chosen = players.press("keep").table.preferences
    assert (chosen.sound, chosen.hints) == (False, True)
