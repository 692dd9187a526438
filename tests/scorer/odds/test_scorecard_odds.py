import random

import numpy as np
import pytest

from dicetray_scorer import GAMES, Fill, Keep, ScorerError, Throw, new_game
from dicetray_scorer.games import define_game, examples
from dicetray_scorer.odds import Measure, Solitaire, advise, win_chances
from dicetray_scorer.odds.advisors import ranked_offers
from dicetray_scorer.odds.scorecard.card import card_under, state_of
from dicetray_scorer.odds.scorecard.estimate import estimate_for
from tests.scorer.odds import plain

SMALL = define_game(
    """
    engine = "scorecard"
    dice = 3
    throws = 3
    roll_off = false
    bonus = 10
    bonus_at = 14
    joker_box = "triple"
    extra_bonus = 30
    [upper]
    twos = { dice = "every 2", points = "sum" }
    sixes = { dice = "every 6", points = "sum" }
    [lower]
    run = { dice = "3 in a row", points = 15 }
    triple = { dice = "3 alike", points = 20 }
    """,
    "small",
)


def played(game, *lines):
    for line in lines:
        game = game.play(line)
    return game


@pytest.mark.parametrize("settings", [{}, {"joker": "free", "bonus_at": 6}, {"joker": "none", "bonus": 0}])
def test_through_whole_games_the_best_move_is_worth_what_the_plain_solver_says(settings):
    rules, dice = SMALL.defaults.changed(settings), random.Random(1)
    solitaire, to_come = Solitaire(rules).solve(), plain.scorecard(rules)
    assert solitaire.mean_score == pytest.approx(to_come(frozenset()))
    for _ in range(15):
        game = SMALL.start(["Ann"], rules)
        while not game.over:
            game = game.play(Throw(tuple(dice.choices("2266613", k=game.counts[0]))))
            advice = advise(game, solitaire)
            assert advice.exact
            assert {each.move for each in advice.options} == {*game.moves()} - {
                Keep(tuple(sorted(game.turn.hand)))
            }
            for option in advice.options:
                if isinstance(option.move, Fill):
                    after = game.play(option.move)
                    expected = after.scores["Ann"] + to_come(frozenset(after.filled("Ann").items()))
                    assert option.worth == pytest.approx(expected)
            game = game.play(dice.choice(advice.options).move)


@pytest.mark.parametrize(
    "rules",
    [
        GAMES["yahtzee"].defaults,
        GAMES["yahtzee"].defaults.changed({"joker": "free"}),
        GAMES["yatzy"].defaults,
        define_game(examples()["yacht"]).defaults,
    ],
)
def test_the_tables_of_a_full_card_pay_what_the_rules_offer(rules):
    card, dice = card_under(rules), random.Random(1)
    for _ in range(8):
        boxes = dice.sample(rules.boxes, dice.randrange(6, len(rules.boxes)))
        filled = {box.name: dice.choice([0, 12, 20]) for box in boxes}
        best = [
            max(each.points + each.bonus for each in rules.offers(hand, filled))
            for hand in card.rerolls.hands
        ]
        assert card.final_hands(state_of(rules, filled), lambda _: np.zeros(1))[:, 0].tolist() == best


@pytest.mark.parametrize(
    ("throw", "box"),
    [("2 2 3 3 3", "full_house"), ("6 6 6 6 6", "yahtzee"), ("4 4 4 4 1", "fours"), ("1 1 2 4 6", "ones")],
)
def test_with_no_solver_the_best_box_comes_first_and_hints_are_estimates(throw, box):
    game = new_game("yahtzee", "Ann")
    assert ranked_offers(game) == []
    game = game.play(f"throw {throw}")
    assert ranked_offers(game)[0].box == box
    assert sorted(move.box for move in ranked_offers(game)) == sorted(offer.box for offer in game.offers)
    assert not advise(game).exact


def test_the_last_turn_of_all_is_played_for_the_win():
    game = SMALL.start(["Ann", "Bo"], SMALL.defaults.changed({"bonus": 0}))
    game = played(game, "throw 1 1 2", "score triple", "throw 1 1 2", "score triple")
    game = played(game, "throw 1 1 2", "score run", "throw 1 1 2", "score run")
    game = played(game, "throw 1 1 2", "score twos", "throw 1 1 3", "score twos")
    assert not win_chances(game).exact
    game = played(game, "throw 6 1 1", "score sixes", "throw 6 1 1")
    best, chances = advise(game).best, win_chances(game)
    assert (advise(game).measure, chances.exact) == (Measure.WIN, True)
    assert (best.move, best.worth) == (Keep(("6",)), pytest.approx(1 - (5 / 6) ** 4))
    assert chances.shares == pytest.approx({"Ann": 1 - best.worth, "Bo": best.worth})


def test_a_better_card_has_the_better_chance():
    game = played(new_game("yatzy", "Ann, Bo, Cy", roll_off=False), "throw 6 6 6 6 6", "score yatzy")
    shares = win_chances(played(game, "throw 1 2 2 3 5", "score sixes")).shares
    assert shares["Ann"] > shares["Cy"] > shares["Bo"]
    assert sum(shares.values()) == pytest.approx(1)


def test_a_card_too_large_to_solve_says_so_and_still_gets_advice():
    boxes = "".join(f'box{n} = {{ dice = "every {n % 6 + 1}", points = "sum" }}\n' for n in range(20))
    large = define_game(f'engine = "scorecard"\ndice = 2\nthrows = 2\nbonus = 5\n[upper]\n{boxes}', "large")
    with pytest.raises(ScorerError, match="too large"):
        Solitaire(large.defaults)
    assert advise(large.start(["Ann"]).play("throw 6 6")).best.move == Fill("box5")


def test_games_played_by_the_estimate_come_close_to_the_solved_mean():
    rules = SMALL.defaults.changed({"joker": "none", "extra_bonus": 0})
    solved = Solitaire(rules).solve().mean_score
    assert estimate_for(card_under(rules)).played_mean() == pytest.approx(solved, rel=0.05)


def test_a_card_solved_for_other_rules_is_refused():
    with pytest.raises(ScorerError, match="other rules"):
        advise(new_game("yahtzee", "Ann").play("throw 1 2 3 4 5"), Solitaire(SMALL.defaults))


@pytest.mark.parametrize(("throw", "exact"), [(1, True), (2, False)])
def test_advice_is_exact_with_an_extra_only_if_that_is_for_a_first_throw(throw, exact):
    extra = f'[extras]\nserved = {{ throw = {throw}, boxes = ["run"], points = 5 }}'
    game = define_game(SMALL.definition + extra, "served").start(["Ann"]).play("throw 1 2 4")
    assert advise(game, Solitaire(game.rules).solve()).exact == exact
