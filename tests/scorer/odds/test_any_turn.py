"""The solver that knows only the protocol, against known figures and against playing every throw out."""

import re
from functools import reduce
from pathlib import Path

import pytest

from dicetray_scorer import Bank, Game, Keep, define_game, new_game
from dicetray_scorer.odds import Measure, advise, win_chances
from dicetray_scorer.odds.matches.outlook import ranking_in
from dicetray_scorer.odds.rerolls import Rerolls
from tests.scorer.odds.test_hands_odds import by_the_advice, own


def test_shut_the_box_is_shut_as_often_as_is_known():
    """With one die allowed once 7, 8 and 9 are shut, best play shuts 956,177,159 boxes in 9,795,520,512."""
    hands = ranking_in(new_game("shut-the-box", "Ann"))
    best = hands.tree.solved((hands.beyond > 0).astype(float)).of(hands.tree.opening)
    assert (best, hands.tree.exact) == (pytest.approx(956_177_159 / 9_795_520_512), True)


def test_it_agrees_with_the_scorecards_own_solver():
    game = new_game("poker-dice", "Ann")
    tree, rerolls = ranking_in(game).tree, Rerolls(game.rules)
    points = tree.points[[tree.results.index(game.rules.judged(hand)) for hand in rerolls.hands]]
    assert ranking_in(game).mean_and_variance[0] == pytest.approx(rerolls.turn(points[:, None], 3)[0])


def test_a_turn_that_comes_back_to_its_start_is_summed_as_a_series():
    hands = ranking_in(new_game("cee-lo", "Ann"))
    chances = dict(zip((result.score.name for result in hands.tree.results), hands.chances, strict=True))
    assert (chances["4 5 6"], hands.tree.exact) == (pytest.approx(6 / 108), True)


def test_the_shooter_passes_as_often_as_at_craps():
    manual = (Path(__file__).parents[3] / "docs" / "own-games.md").read_text()
    hands = ranking_in(define_game(re.search(r'name = "shooter".*?(?=```)', manual, re.S)[0]).start(["Ann"]))
    assert hands.mean_and_variance[0] == pytest.approx(244 / 495, abs=1e-4)


@pytest.mark.parametrize("lines", ['keep = "one or more"', 'lowest_wins = true\nequal_hands = "by faces"'])
def test_each_move_wins_the_round_as_often_as_playing_it_out_gives(lines):
    mean = by_the_advice(lambda game: game.scores["Bo"] if game.round > 1 else None)
    game = own("Ann, Bo, Cy", "best scores a point", lines).play("throw 4 3").play("bank").play("throw 5 1")
    advice = advise(game)
    assert (advice.measure, {option.move for option in advice.options}) == (Measure.ROUND, set(game.moves()))
    for option in advice.options:
        assert option.worth == pytest.approx(mean(game.play(option.move)))


def test_threes_keeps_its_threes_and_stands_on_nothing():
    game = new_game("threes", "Ann", roll_off=False)
    assert advise(game.play("throw 3 3 6 5 4")).best.move == Keep(("3", "3"))
    assert advise(game.play("throw 3 3 3 3 3")).best.move == Bank()


def test_the_lower_total_is_ahead_in_shut_the_box():
    game = new_game("shut-the-box", "Ann, Bo", roll_off=False, rounds=2)
    for move in (
        "throw 1 1",
        "shut 2",
        "throw 1 1",
        "throw 6 6",
        "shut 3 9",
        "throw 1 1",
        "shut 2",
        "throw 1 1",
    ):
        game = game.play(move)
    assert game.scores == {"Ann": 43, "Bo": 31}
    assert win_chances(game).shares["Bo"] > 0.7


def test_a_race_in_which_points_come_seldom_is_not_decided_by_a_lead():
    lines = 'double = { dice = "2 alike", points = 10 }\nmiss = { dice = "anything", points = 0 }'
    kind = define_game(
        f'engine = "hands"\neach_round = "race to the target"\ntarget = 50\ndice = 2\n[hands]\n{lines}', "x"
    )
    game = reduce(Game.play, ["throw 1 2", "throw 3 3"] * 3, kind.start(["Ann", "Bo"]))
    assert win_chances(game).shares["Ann"] == pytest.approx(7 / 64, abs=0.03)  # Five doubles before two.
