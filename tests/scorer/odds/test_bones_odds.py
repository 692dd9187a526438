import math
import random

import pytest

from dicetray_scorer import Bank, Keep, Pass, ScorerError, Throw, new_game, replay
from dicetray_scorer.games.bones_scoring import BonesRules
from dicetray_scorer.odds import Duel, Measure, advise, solo_odds, win_chances
from dicetray_scorer.odds.duel import smallest_duel
from tests.scorer.odds import plain

SMALL = {"one": 2, "five": 1, "triple": 1, "four_kind": 2, "five_kind": 3, "straight": 9}
HOUSES = [
    BonesRules(target=600),
    BonesRules(target=300, on_board=700),
    BonesRules(target=525, on_board=120, hot_dice=False),
    BonesRules(target=500, on_board=0, triple_ones=1000),
    BonesRules(target=260, on_board=100, one=75, five=25, straight=0),
    BonesRules(target=700, on_board=0, one=0, five=0),
    BonesRules(target=13, on_board=3, one=3, five=7, triple=2, four_kind=0, straight=10**4),
    BonesRules(target=7, on_board=4, final_round=True, **SMALL),
    BonesRules(target=5, on_board=12, final_round=True, **SMALL),
    BonesRules(target=420, on_board=200, final_round=True, hot_dice=False),
]


def beyond(rules):
    return (45 if rules.hot_dice else 3000) if rules.final_round else 0


def test_the_default_rules_give_the_published_figures():
    odds = solo_odds(BonesRules())
    assert odds.exact
    assert odds.bust[4] == pytest.approx(600 / 7776)
    assert odds.mean_turn == pytest.approx(299.785, abs=5e-4)
    assert odds.on_board_chance == pytest.approx(0.3351, abs=5e-5)
    assert odds.mean_turns == pytest.approx(34.664, abs=5e-4)


def test_five_thousand_against_seven():
    rules, scores, grain = smallest_duel(BonesRules(), [5000, 7000])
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
        (BonesRules(target=250, on_board=200), (0, 0)),
        (BonesRules(target=250, on_board=200), (0, 25)),
        (BonesRules(target=250, on_board=200), (0, 130)),
        (BonesRules(), (9810, 9725)),
        (BonesRules(final_round=True, hot_dice=False), (9850, 9925)),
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
    huge, winning = solo_odds(BonesRules(straight=10**9)), solo_odds(BonesRules(straight=10_000))
    assert not huge.exact
    assert (huge.on_board_chance, huge.mean_turns) == pytest.approx(
        (winning.on_board_chance, winning.mean_turns)
    )


def test_a_far_target_is_an_estimate_in_line_with_a_near_one():
    near, far = solo_odds(BonesRules()), solo_odds(BonesRules(target=10**9))
    assert not far.exact
    assert far.mean_turns == pytest.approx(near.mean_turns + (10**9 - 10_000) / near.mean_turn, abs=0.01)


@pytest.mark.parametrize(
    "changes",
    [{"hot_dice": False, "on_board": 4000}, dict.fromkeys(SMALL, 0)],
)
def test_a_game_that_nobody_can_win(changes):
    rules = BonesRules(**changes)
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
    assert str(advise(game).best) == "keep 1 and throw 4"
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
