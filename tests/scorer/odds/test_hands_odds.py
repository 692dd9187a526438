import math
from functools import cache
from itertools import product

import pytest

from dicetray_scorer import Bank, Keep, Throw, new_game
from dicetray_scorer.games import define_game, examples
from dicetray_scorer.odds import Measure, advise, win_chances
from dicetray_scorer.odds.matches.outlook import ranking_in


def after_each_throw(game):
    throws = {}
    for faces in product(game.dice.faces, repeat=game.counts[0]):
        key = tuple(sorted(faces))
        throws[key] = throws.get(key, 0) + math.prod(game.chances[face] for face in faces)
    return [(game.play(Throw(faces)), chance) for faces, chance in throws.items() if chance]


def test_knucklebones_give_the_published_figures():
    hands = ranking_in(new_game("astragali", "Ann"))
    chances = {result.score.name: chance for result, chance in hands.tree.first_throws.items()}
    assert chances["Venus"] == pytest.approx(0.0384)
    assert hands.mean_and_variance[0] == pytest.approx(14.34, abs=0.005)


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


def own(names, each_round, lines="", **settings):
    """Two ordinary dice, thrown up to three times."""
    game = define_game(f'engine = "hands"\neach_round = "{each_round}"\ndice = 2\nthrows = 3\n{lines}', "own")
    return game.start(names.split(", "), game.defaults.changed(settings))


def by_the_advice(result):
    """The mean of `result(game)`, which is None until it is known."""

    @cache
    def mean(game):
        if (known := result(game)) is not None:
            return known
        if game.choosing:
            return mean(game.play(advise(game).best.move))
        return sum(chance * mean(after) for after, chance in after_each_throw(game))

    return mean


OUTRIGHT = """[hands]
top = { dice = "6 6", then = "wins the round" }
low = { dice = "1 2", then = "loses the round" }"""
ORDERED = """keep_order = [6]
[hands]
ship = { dice = "6", points = "sum of the rest" }
none = { dice = "anything", points = 0 }"""
POT = '[hands]\ntop = { dice = "6 6", then = "takes the pot" }'


@pytest.mark.parametrize(
    ("each_round", "lines", "result", "measure"),
    [
        ("lowest pays", OUTRIGHT, lambda game: game.scores["Bo"] == 10, Measure.SAFE),
        ("best takes the pot", ORDERED, lambda game: game.scores["Bo"] > 10, Measure.POT),
        ("points go to the pot", POT, lambda game: game.scores["Bo"] - 10, Measure.CHIPS),
        ("points add up", "", lambda game: game.scores["Bo"], Measure.POINTS),
    ],
)
def test_in_every_kind_of_round_each_legal_move_is_worth_what_playing_it_out_gives(
    each_round, lines, result, measure
):
    last_player = "Cy" if measure in (Measure.CHIPS, Measure.POINTS) else None
    mean = by_the_advice(lambda game: result(game) if game.round > 1 or game.to_play == last_player else None)
    game = own("Ann, Bo, Cy", each_round, lines).play("throw 6 2").play("bank").play("throw 6 1")
    advice = advise(game)
    assert (advice.measure, advice.exact) == (measure, True)
    assert {option.move for option in advice.options} == set(game.moves())
    for option in advice.options:
        assert option.worth == pytest.approx(mean(game.play(option.move)))


def test_the_last_turn_for_points_is_played_for_the_win():
    game = own("Ann, Bo", "points add up", rounds=1).play("throw 6 6").play("bank")
    advice = advise(game.play("throw 6 5"))
    assert (advice.best.move, advice.measure) == (Keep(("6",)), Measure.WIN)


def test_ship_captain_crew_keeps_in_order():
    game = define_game(examples()["ship-captain-crew"]).start(["Ann", "Bo"])
    assert advise(game.play("throw 6 4 4 2 1")).best.move == Keep(("6",))
    assert advise(game.play("throw 6 5 4 6 6")).best.move == Bank()
