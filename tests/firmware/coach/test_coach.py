import json
import os
import shutil
import threading
from pathlib import Path

import pytest

from dicetray_core.coach import cache
from dicetray_core.coach.coaching import coach
from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.store import Store
from dicetray_core.table import Table, Typed
from dicetray_core.table.events import Pick
from dicetray_firmware.cli import main
from dicetray_firmware.display import words
from dicetray_firmware.display.frames import DICE, render
from dicetray_firmware.host.coach import Coach
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.solver import Solver
from dicetray_scorer import GAMES, new_game, parse_move
from dicetray_scorer.games import define_game
from dicetray_scorer.odds import Duel, Solitaire

CARD = """engine = "scorecard"
dice = 2
throws = 2
roll_off = false
[lower]
pair = { dice = "2 alike", points = 20 }
chance = { dice = "anything", points = "sum" }
"""


def bones(**settings):
    return GAMES["bones"].defaults.changed(settings)


RULES = bones(target=1000, roll_off=False)
CARD_RULES = define_game(CARD, "own").defaults


def coached(*lines, game="bones", duel=None, **settings):
    journal = Journal(new_game(game, "Ann, Bo", **settings))
    for line in lines:
        journal.play(Entry(parse_move(line)))
    return coach(journal.states, journal.record().moves, duel)


def solved(folder, rules, game=GAMES["bones"]):
    """The solver once it has finished, and what it said on the way."""
    notes, done, started = [], threading.Event(), threading.Event()

    def changed():
        started.wait()
        notes.append(solver.note)
        if not solver.note.startswith("Working"):
            done.set()

    solver = Solver(folder, game.start(["Ann", "Bo"], rules), changed)
    started.set()
    assert done.wait(120)
    return solver, notes


def test_a_duel_is_solved_in_another_process_with_progress_and_then_cached(tmp_path):
    solver, notes = solved(tmp_path, RULES)
    assert solver.solution.wins == pytest.approx(Duel(RULES).solve().wins)
    assert any("50%" in note for note in notes)
    assert solved(tmp_path, bones(target=1000))[1] == [""]
    assert not cache.load(tmp_path, Duel(bones(target=1000, hot_dice=False)))


def test_a_damaged_cache_is_not_believed(tmp_path):
    cache.save(tmp_path, Duel(RULES).solve())
    (file,) = (tmp_path / "odds").iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:1000], whole[:1000] + b"12345678" + whole[1008:]):
        file.write_bytes(damaged)
        assert not cache.load(tmp_path, Duel(RULES))
    assert any("damaged" in note for note in solved(tmp_path, RULES)[1])


def test_the_cache_has_a_cap_and_keeps_its_newest_whatever_the_clock(tmp_path):
    (tmp_path / "odds").mkdir()
    for number in range(cache.MOST_FILES):
        (file := tmp_path / "odds" / f"duel-{number}.npz").touch()
        os.utime(file, (2**32, 2**32))
    cache.save(tmp_path, Duel(RULES))
    assert cache.load(tmp_path, Duel(RULES))
    assert len(list((tmp_path / "odds").iterdir())) == cache.MOST_FILES


def test_the_cache_has_a_cap_on_its_bytes(tmp_path):
    (tmp_path / "odds").mkdir()
    with (tmp_path / "odds" / "large.npz").open("wb") as file:
        file.truncate(cache.MOST_BYTES)
    cache.save(tmp_path, Duel(RULES))
    assert [file.name[:4] for file in (tmp_path / "odds").iterdir()] == ["duel"]


def test_the_samples_of_each_cache_format_still_load(tmp_path):
    shutil.copytree(Path(__file__).parent / "samples", tmp_path / "odds")
    for kind, rules in ((Duel, bones(target=200)), (Solitaire, CARD_RULES)):
        assert cache.load(tmp_path, loaded := kind(rules))
        assert loaded.table == pytest.approx(kind(rules).solve().table)
    assert not cache.load(tmp_path, Duel(bones(target=300, full_house=1500)))


def test_an_own_card_is_solved_in_another_process_and_anew_once_it_is_edited(tmp_path):
    solver, _ = solved(tmp_path, CARD_RULES, define_game(CARD, "own"))
    assert solver.solution.mean_score == Solitaire(CARD_RULES).solve().mean_score
    assert cache.load(tmp_path, Solitaire(define_game(f"# A comment\n{CARD}", "renamed").defaults))
    assert not cache.load(tmp_path, Solitaire(define_game(CARD.replace("20", "21"), "own").defaults))


def test_the_choice_of_a_box_is_reviewed():
    journal = Journal(define_game(CARD, "own").start(["Ann"]))
    for line in ("throw 1 2", "keep", "throw 1 1", "score chance", "throw 2 2", "score pair"):
        journal.play(Entry(parse_move(line)))
    (told,) = coach(journal.states, journal.record().moves, Solitaire(CARD_RULES).solve()).review
    assert told.startswith(
        "Ann threw 1 1 at Ann 0, and chose to score 2 in Chance (a final score of 8 on average)"
    )
    assert told.endswith("Better: score 20 in Pair (a final score of 28 on average).")


def test_rules_too_large_say_so(tmp_path):
    solver, _ = solved(tmp_path, bones(target=10**6))
    assert solver.solution is None
    assert "too large" in solver.note


def test_hints_are_off_until_asked_for_and_never_outlive_their_throw(tmp_path):
    cache.save(tmp_path, Duel(RULES).solve())
    table = Table(Journal(new_game("bones", "Ann, Bo", target=1000, roll_off=False)), Source.TYPED)
    with Store(tmp_path) as store, Coach(loop := Loop(table, store), tmp_path):
        plain = loop.apply(Typed(loop.clock(), parse_move("throw 5 2 1 3 3"))).view
        assert plain.coaching is None
        loop.apply(Pick(loop.clock(), ("Hints", "On")))
        for _ in range(1000):
            loop.step()
            if (view := table.view()).hint and not view.coaching.note:
                break
        assert view.hinted == {2}
        assert "Hint. Keep a 1, then throw 4 dice: " in " ".join(words.lines(view))
        assert set(render(view, view.changed_at + 2)[DICE:].nonzero()[1]) <= set(range(14, 19))
        assert (render(view, view.changed_at + 2) != render(plain, view.changed_at + 2))[8:15].any()
        assert loop.apply(Typed(loop.clock(), parse_move("throw 1 1 1 1"))).view.hint is None


def test_the_review_names_each_players_costliest_decision():
    moves = ("throw 1 5 2 3 3", "keep 5", "throw 6 6 6 6", "keep 6 6 6 6", "throw 2 2 3 4 6")
    moves += ("throw 1 2 3 4 5", "keep 1 2 3 4 5", "bank")
    coaching = coached(*moves, duel=Duel(RULES).solve(), target=1000, roll_off=False)
    ann, bo = coaching.review
    assert ann.startswith("Ann threw 6 6 6 6 at Ann 0, Bo 0, and chose to keep four 6s, then throw 5")
    assert ann.endswith("Better: bank (100.0% to win).")
    assert bo == "Bo made no mistake worth a mention."
    assert [round(turn.shares["Bo"]) for turn in coaching.chances] == [0, 1, 1]


def test_moguls_are_reviewed_too():
    coaching = coached("throw green green green", "bank", game="moguls", chips=1)
    assert "chose to stand (0.0% not to pay). Better: throw 3 dice" in coaching.review[0]


@pytest.fixture
def odds(tmp_path, capsys):
    def run(*words, status=0):
        assert main(["odds", *words, "--json", "--data", str(tmp_path)]) == status
        told = capsys.readouterr()
        return told.err if status else json.loads(told.out)

    return run


def test_the_command(odds, tmp_path):
    assert odds("bones")["mean_turns"] == pytest.approx(34.664, abs=5e-4)
    assert odds("astragali")["venus"] == pytest.approx(0.0384)
    assert odds("moguls", "--against", "blue blue black", "--throw", "green green double")["bank"]
    expected = Duel(RULES).solve().wins[10, 14]
    for _ in range(2):
        assert odds("bones", "--scores", "9500,9700")["win_chance"] == pytest.approx(expected, abs=1e-8)
    assert not odds("bones", "--set", "target=1000", "--scores", "0,500,600")["exact"]
    assert "too large" in odds("bones", "--set", "one=101", "--scores", "0,0")["note"]
    assert 0 < odds("bones", "--set", "final_round=true", "--scores", "9000,10050")["win_chance"] < 0.2
    (record := tmp_path / "game.txt").write_text("game astragali\nplayers A, B\nthrow flat flat flat flat")
    assert odds("--record", str(record))["win_chance"] > 0.5


def test_the_command_serves_every_family_and_own_games(odds, tmp_path):
    assert odds("pig")["mean_turn"] == pytest.approx(8.142, abs=5e-4)
    assert odds("pig", "--scores", "98,98")["win_chance"] == pytest.approx(6 / 7)
    assert odds("roll")["throws"]["7"] == pytest.approx(1 / 6)
    assert odds("tali")["venus"] == pytest.approx(0.0384)
    (path := tmp_path / "own.toml").write_text(CARD)
    assert odds(str(path))["mean_score"] == Solitaire(CARD_RULES).solve().mean_score
    position = odds(str(path), "--throw", "3 3")
    assert (position["best"], position["mean_score"]) == ("score pair", pytest.approx(28.5))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a game"),
        ("pentelitha", "no odds"),
        ("yahtzee --scores 1,2", "--record"),
        ("yahtzee --throw 1,2", "throw 5 dice"),
        ("bones --scores 5000", "two or more"),
        ("bones --scores 5,000,7,000", "two or more"),
        ("bones --scores -1,0", "two or more"),
        ("bones --scores 0,10000", "over"),
        ("bones --throw 2,3", "bust"),
        ("bones --throw 7", "unknown face"),
        ("bones --turn 300", "--throw"),
        ("moguls --scores 1,2", "--against"),
        ("moguls --against blue,blue,blue", "ended the round"),
    ],
)
def test_faults_name_their_cause(odds, words, cause):
    assert cause in odds(*words.split(), status=2)
