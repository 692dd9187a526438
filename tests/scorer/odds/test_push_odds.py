import math
import random
from functools import partial

import pytest

from dicetray_scorer import GAMES, Bank, Keep, Pass, ScorerError, Throw, new_game, replay
from dicetray_scorer.games import define_game
from dicetray_scorer.odds import Duel, Measure, advise, solo_odds, win_chances
from dicetray_scorer.odds.push.duel import smallest_duel
from tests.scorer.odds import plain


def rules_of(game, **settings):
    return GAMES[game].defaults.changed(settings)


bones = partial(rules_of, "bones")
SMALL = {"one": 2, "five": 1, "triple": 1, "four_kind": 2, "five_kind": 3, "straight": 9}
HOUSES = [
    bones(target=600),
    bones(target=300, on_board=700),
    bones(target=525, on_board=120, hot_dice=False),
    bones(target=500, on_board=0, triple_ones=1000),
    bones(target=260, on_board=100, one=75, five=25, straight=0),
    bones(target=700, on_board=0, one=0, five=0),
    bones(target=13, on_board=3, one=3, five=7, triple=2, four_kind=0, straight=10**4),
    bones(target=7, on_board=4, final_round=True, **SMALL),
    bones(target=5, on_board=12, final_round=True, **SMALL),
    bones(target=420, on_board=200, final_round=True, hot_dice=False),
    rules_of("pig", target=15),
    rules_of("pig", target=6, final_round=True),
    rules_of("farkle", target=200, on_board=100, hot_dice=False),
]


def beyond(rules):
    return (
        ((45 if rules.game_name == "bones" else 400) if rules.hot_dice else 3000) if rules.final_round else 0
    )


def test_the_default_rules_give_the_published_figures():
    odds = solo_odds(bones())
    assert odds.exact
    assert odds.bust[4] == pytest.approx(600 / 7776)
    assert odds.mean_turn == pytest.approx(299.785, abs=5e-4)
    assert odds.on_board_chance == pytest.approx(0.3351, abs=5e-5)
    assert odds.mean_turns == pytest.approx(34.664, abs=5e-4)


def test_a_turn_of_farkle_or_pig_is_worth_the_published_figure():
    farkle, pig = solo_odds(rules_of("farkle", target=1000)), solo_odds(rules_of("pig"))
    assert (farkle.bust[5], farkle.mean_turn) == pytest.approx((1080 / 46_656, 542.063), abs=5e-4)
    assert (pig.mean_turn, pig.mean_turns) == pytest.approx((8.142, 12.545), abs=5e-4)


def test_the_first_of_two_wins_pig_as_often_as_published():
    game = new_game("pig", "Ann, Bo", roll_off=False)
    assert win_chances(game, Duel(game.rules).solve()).shares["Ann"] == pytest.approx(0.5306, abs=5e-5)


def test_five_thousand_against_seven():
    rules, scores, grain = smallest_duel(bones(), [5000, 7000])
    duel = Duel(rules, grain).solve()
    assert duel.wins[*map(duel.step_of, scores)] == pytest.approx(0.124072, abs=5e-7)


@pytest.mark.parametrize("rules", HOUSES)
def test_every_pair_of_scores_satisfies_the_plain_solver(rules):
    duel = Duel(rules).solve()
    scores = range(0, rules.target, duel.throws.unit)

    def wins(mine, theirs):
        return duel.wins[duel.step_of(mine), duel.step_of(theirs)]

    for mine in scores:
        for theirs in scores:
            expected = plain.duel_step(rules, mine, theirs, wins, beyond(rules))
            assert wins(mine, theirs) == pytest.approx(expected, abs=1e-8), (mine, theirs)


@pytest.mark.parametrize(
    ("rules", "scores"),
    [
        (bones(target=250, on_board=200), (0, 0)),
        (bones(target=250, on_board=200), (0, 25)),
        (bones(target=250, on_board=200), (0, 130)),
        (bones(), (9810, 9725)),
        (bones(final_round=True, hot_dice=False), (9850, 9925)),
    ],
)
def test_any_scores_match_plain_value_iteration(rules, scores):
    smaller, shifted, grain = smallest_duel(rules, scores)
    duel = Duel(smaller, grain).solve()
    expected = plain.duel(rules, beyond(rules))(*scores)
    assert duel.wins[*map(duel.step_of, shifted)] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("rules", [HOUSES[n] for n in (0, 1, 2, 3, 4, 7)])
def test_solo_figures_match_the_plain_solver(rules):
    odds, cap = solo_odds(rules), 100 * rules.five
    assert odds.mean_turn == pytest.approx(plain.turn(rules, 1, float, 0, 2 * cap))
    assert odds.on_board_chance == pytest.approx(plain.turn(rules, 0, bool, 0, rules.on_board))
    assert odds.mean_turns == pytest.approx(plain.mean_turns(rules))


def test_a_huge_prize_leaves_the_other_figures_alone():
    huge, winning = solo_odds(bones(straight=10**9)), solo_odds(bones(straight=10_000))
    assert not huge.exact
    assert (huge.on_board_chance, huge.mean_turns) == pytest.approx(
        (winning.on_board_chance, winning.mean_turns)
    )


def test_odd_points_are_rounded_for_a_long_race():
    """Solving it point by point gives 34.575, and takes a minute."""
    odds = solo_odds(bones(one=101))
    assert (odds.mean_turns, odds.exact) == (pytest.approx(34.575, rel=0.002), False)


def test_a_far_target_is_an_estimate_in_line_with_a_near_one():
    near, far = solo_odds(bones()), solo_odds(bones(target=10**9))
    assert not far.exact
    assert far.mean_turns == pytest.approx(near.mean_turns + (10**9 - 10_000) / near.mean_turn, abs=0.01)


@pytest.mark.parametrize(
    "changes",
    [{"hot_dice": False, "on_board": 4000}, dict.fromkeys(SMALL, 0)],
)
def test_a_game_that_nobody_can_win(changes):
    rules = bones(**changes)
    assert solo_odds(rules).mean_turns == math.inf
    with pytest.raises(ScorerError):
        Duel(rules)


@pytest.mark.parametrize(
    "changes", [{"target": 10**6}, {"one": 101}, {"five_kind": 10**9, "final_round": True}]
)
def test_rules_too_large_for_a_duel_still_get_advice(changes):
    game = new_game("bones", "Ann, Bo", roll_off=False, **changes)
    with pytest.raises(ScorerError, match="too large"):
        Duel(game.rules)
    assert advise(game.play("throw 1 5 2 3 3")).measure is Measure.POINTS
    assert not win_chances(game).exact


def test_one_turn_advice_keeps_a_single_one_and_banks_a_win():
    game = new_game("bones", "Ann", on_board=0).play("throw 1 5 2 3 3")
    assert str(advise(game).best) == "keep a 1, then throw 4 dice"
    assert (
        advise(new_game("bones", "Ann", on_board=0, target=150).play("throw 1 5 2 3 3")).best.move == Bank()
    )


def test_a_last_turn_never_banks_short():
    record = "game bones\nplayers Ann, Bo\nset roll_off=no\nset final_round=yes\nset target=1000\n"
    game = replay(record + "throw 6 6 6 6 2\nbank\nthrow 5 5 5 5 2")
    advice = advise(game)
    assert advice.exact
    assert advice.best.move == Keep(tuple("5555"))
    assert win_chances(game).shares["Bo"] == pytest.approx(advice.best.worth)


def test_three_players_get_an_estimate_that_favours_the_leader():
    game = new_game("bones", "Ann, Bo, Cy", roll_off=False, target=1000)
    game = game.play("pass").play("throw 6 6 6 2 3").play("bank")
    for duel in (None, Duel(game.rules).solve()):
        chances = win_chances(game, duel)
        assert not chances.exact
        assert sum(chances.shares.values()) == pytest.approx(1)
        assert chances.shares["Bo"] > chances.shares["Cy"] > chances.shares["Ann"]


@pytest.mark.parametrize("settings", [{}, {"final_round": True}, {"final_round": True, "hot_dice": False}])
def test_through_the_real_scorer_no_move_changes_the_chance_but_a_throw(settings):
    """The best option must be worth just what the position that it leads to is worth."""
    start = new_game("bones", "Ann, Bo", roll_off=False, target=1000, on_board=300, **settings)
    duel, dice = Duel(start.rules).solve(), random.Random(1)
    for _ in range(60):
        game = start
        while not game.over:
            if advice := advise(game, duel):
                for option in advice.options:
                    if isinstance(option.move, Bank | Pass):
                        after = win_chances(game.play(option.move), duel).shares[game.to_play]
                        assert option.worth == pytest.approx(after, abs=1e-8)
                game = game.play(advice.best.move)
            if not game.over:
                game = game.play(Throw(tuple(dice.choices("123456", k=game.counts[0]))))


@pytest.mark.parametrize("ask", [advise, win_chances])
def test_a_duel_for_other_rules_is_refused(ask):
    game = new_game("bones", "Ann, Bo", target=1000, roll_off=False).play("throw 1 5 2 3 3")
    with pytest.raises(ScorerError, match="other rules"):
        ask(game, Duel(game.rules.changed({"target": 600})))


def test_a_bust_that_would_bring_a_penalty_makes_the_hint_bank_sooner():
    start = new_game("pig", "Ann, Bo", roll_off=False, target=40, bust_penalty=10, bust_run=2)
    for line in ("throw 6", "throw 6", "bank", "throw 1"):
        start = start.play(line)
    for duel in (None, Duel(start.rules).solve()):
        for ann, banks in (("pass", False), ("throw 1", True)):
            advice = advise(start.play(ann).play("throw 1").play("throw 6").play("throw 6"), duel)
            assert (advice.best.move == Bank(), advice.exact) == (banks, False)


def test_an_exact_finish_gets_only_legal_advice_that_ends_the_game():
    dice = random.Random(1)
    for name, target in (("pig", 30), ("bones", 1000), ("farkle", 1500)):
        game = new_game(name, "Ann, Bo", roll_off=False, target=target, exact_target=True)
        with pytest.raises(ScorerError, match="exact finish"):
            Duel(game.rules)
        for _ in range(500):
            if advice := advise(game):
                assert not advice.exact
                assert all(game.allows(option.move) for option in advice.options)
                game = game.play(advice.best.move)
            if not game.over:
                game = game.play(Throw(tuple(dice.choices("123456", k=game.counts[0]))))
        assert max(game.scores.values()) == target


def test_a_throw_that_cannot_bust_is_always_worth_making():
    text = 'engine = "push your luck"\ndice = 4\ntarget = 5000\nroll_off = false\n[scores]\n'
    text += 'pair = { dice = "2 alike", points = 2 }\n'
    text += "".join(f'face{face} = {{ dice = "{face}", points = 1 }}\n' for face in "123")
    game = define_game(text, "safe").start(["Ann"])
    odds = solo_odds(game.rules)
    assert (odds.bust[3], odds.exact) == (0, False)
    for _ in range(10):
        game = game.play("throw 4 4 5 5")
    assert advise(game).best.move == Keep(tuple("4455"))


def test_the_solvers_refuse_the_rules_of_another_family():
    for solver in (Duel, solo_odds):
        with pytest.raises(ScorerError, match="not a game of banking"):
            solver(GAMES["yahtzee"].defaults)
