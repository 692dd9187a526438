import os
from pathlib import Path

import numpy as np
import pytest

from dicetray_core.table.events import Said
from dicetray_firmware.display import glyphs, words
from dicetray_firmware.display.frames import render
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.display.tunes import TUNES, tune_for
from dicetray_scorer import GAMES, Cue
from tests.firmware.display.scenes import scenes
from tests.firmware.table.players import Players

GOLDEN = Path(__file__).parent / "golden.txt"


def frame(players, after=0.0):
    return render(players.view, players.t + after)


def test_golden_frames():
    drawn = ""
    for name, (players, after) in scenes().items():
        rows = ["".join(".#"[lit] for lit in row) for row in frame(players, after).tolist()]
        drawn += "\n".join([f"== {name}", *rows, *words.lines(players.view), "", ""])
    if os.environ.get("UPDATE_GOLDEN"):
        GOLDEN.write_text(drawn, encoding="utf-8")
    assert drawn == GOLDEN.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("game", "throw", "next_player"),
    [
        ("bones", "2 2 3 4 6", "Bo"),
        ("bones", "1 2 3 4 5", "Ann"),
        ("moguls", "blue blue blue", "Bo"),
        ("astragali", "convex flat concave sinuous", "Bo"),
    ],
)
def test_the_leds_do_not_stay_on_an_animation(game, throw, next_player):
    players, name = Players(game).throw(throw), glyphs.text(next_player)
    assert not np.array_equal(frame(players, 0.1), frame(players, 0.2))
    for after in (2.1, 9, 3600):
        assert np.array_equal(frame(players, after)[:5, : name.shape[1]], name)


def test_a_throw_cuts_an_animation_short():
    hurried = Players().throw("2 2 3 4 6").throw("1 5 2 3 3")
    calm = Players().throw("2 2 3 4 6").wait(60).throw("1 5 2 3 3")
    assert np.array_equal(frame(hurried), frame(calm))


def test_a_corrected_die_does_not_leave_the_old_total_showing():
    corrected = Players().throw("6 6 6 2 3").press("bank")
    before = frame(corrected)
    corrected.press("4! keep")
    assert np.array_equal(frame(corrected), frame(Players().throw("6 6 6 1 3").press("bank")))
    assert not np.array_equal(frame(corrected)[:8], before[:8])


@pytest.mark.parametrize(
    ("name", "shown"), [("Zoë", "ZOE"), ("Борис", "BORIS"), ("ゆき", "YUKI"), ("\ue000", "?")]
)
def test_a_name_in_any_script_shows_something(name, shown):
    letters = glyphs.text(shown)
    assert np.array_equal(frame(Players(names=[name]))[:5, : letters.shape[1]], letters)


@pytest.mark.parametrize("draw", [glyphs.die, glyphs.narrow_die])
def test_every_face_of_a_game_looks_different(draw):
    for game in GAMES.values():
        assert len({draw(face).tobytes() for face in (*game.dice.faces, "none")}) == len(game.dice.faces) + 1


def test_huge_scores_still_fit():
    players = Players(five_kind=10**9, target=10**9, on_board=10**9).throw("6 6 6 6 6")
    assert frame(players).any()
    assert frame(players.press("bank"), 3).any()


def test_each_cue_has_its_own_tune_and_the_win_outranks_the_bank():
    assert len({TUNES[cue] for cue in Cue}) == len(Cue)
    players = Players(target=1000).throw("1 2 3 4 5")
    assert tune_for(players.effects) == TUNES[Cue.HOT_DICE]
    players.effects.clear()
    assert tune_for(players.press("bank").effects) == TUNES["win"]


def test_a_sign_gives_way_to_a_newer_warning():
    players = Players()
    signs = Signboard(lambda: players.t)
    signs.show({"Web": "tray.local"}, "The page is at tray.local", seconds=10)
    assert signs.over(players.wait().view, players.t).prompt.title == "Web"
    players.send(Said(players.t, "the taught dice were damaged", warning=True))
    assert signs.over(players.view, players.t) == players.view
