import math
from functools import cache
from itertools import product

import pytest

from dicetray_scorer import Bank, Keep, Throw, new_game
from dicetray_scorer.odds import advise, win_chances
from dicetray_scorer.odds.astragali import mean_throw, throw_chances


def after_each_throw(game):
    throws = {}
    for faces in product(game.dice.faces, repeat=game.counts[0]):
        key = tuple(sorted(faces))
        throws[key] = throws.get(key, 0) + math.prod(game.chances[face] for face in faces)
    return [(game.play(Throw(faces)), chance) for faces, chance in throws.items() if chance]


def test_knucklebones_give_the_published_figures():
    rules = new_game("astragali", "Ann").rules
    assert {score.name: chance for score, chance in throw_chances(rules).items()}["Venus"] == pytest.approx(
        0.0384
    )
    assert mean_throw(rules) == pytest.approx(14.34, abs=0.005)


def test_astragali_chances_match_playing_out_every_throw():
    def ann_wins(game):
        if game.over:
            return "Ann" in game.winners
        if game.phase:
            return ("Ann" in game.queue) / len(game.queue)
        return sum(chance * ann_wins(after) for after, chance in after_each_throw(game))

    game = new_game("astragali", "Ann, Bo, Cy", rounds=2)
    for faces in ("flat flat flat concave", "flat flat concave concave", "convex flat concave concave") * 2:
        if len(game.results) < 1 or game.round == 1:
            game = game.play(f"throw {faces}")
    chances = win_chances(game)
    assert chances.exact
    assert 0.05 < chances.shares["Ann"] == pytest.approx(ann_wins(game))


def test_a_long_game_of_astragali_is_an_estimate():
    game = new_game("astragali", "Ann, Bo", rounds=1000).play("throw convex flat concave sinuous")
    chances = win_chances(game)
    assert not chances.exact
    assert 0.5 < chances.shares["Ann"] < 0.56


@pytest.mark.parametrize("settings", [{}, {"style": "poker"}, {"chips": 1, "green": 3}])
def test_moguls_options_match_playing_out_the_round(settings):
    start = new_game("moguls", "Ann, Bo, Cy", **settings)

    @cache
    def bo_is_safe(game):
        if game.over or game.round > 1:
            return game.scores["Bo"] == start.scores["Bo"]
        if game.choosing:
            return bo_is_safe(game.play(advise(game).best.move))
        return sum(chance * bo_is_safe(after) for after, chance in after_each_throw(game))

    game = start.play("throw blue blue black").play("bank").play("throw green blue black")
    options = advise(game).options
    assert len(options) == 8
    for option in options:
        assert option.worth == pytest.approx(bo_is_safe(game.play(option.move)))


def test_the_last_at_moguls_stands_when_safe_and_throws_when_not():
    game = new_game("moguls", "Ann, Bo").play("throw blue blue black").play("bank")
    assert advise(game.play("throw green green double")).best.move == Bank()
    best = advise(game.play("throw green green black")).best
    # Any double (91 of 216), three blues (8), three blacks (1), or a blue and two blacks (6).
    assert (best.move, best.worth) == (Keep(()), pytest.approx(106 / 216))


def test_more_chips_mean_a_better_chance():
    shares = win_chances(new_game("moguls", "Ann, Bo").play("throw blue blue blue")).shares
    assert shares["Ann"] == pytest.approx(11 / 16, abs=0.01)  # Three chips against two, at a coin's toss.
