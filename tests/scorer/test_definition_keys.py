"""Each key for keeping, conditions, ranking and ending, in a small game that is worked out by hand."""

import pytest

from dicetray_scorer import IllegalMove, Keep, define_game
from tests.scorer.test_definitions import play


def hands(lines, dice=3, each_round="points add up"):
    text = f'name = "ours"\nengine = "hands"\neach_round = "{each_round}"\ndice = {dice}\n{lines}'
    return define_game(text).start(["Ann", "Bo"])


def keeps(game):
    return {"".join(move.faces) for move in game.moves() if isinstance(move, Keep)}


@pytest.mark.parametrize(
    ("lines", "moves", "legal"),
    [
        ('keep = "any"', "throw 1 2 6; keep 6; throw 3 3", {"", "3", "6", "33", "36"}),
        ('keep = "for good"', "throw 1 2 6; keep 6; throw 3 3", {"6", "36"}),
        ('keep = "one or more"', "throw 1 2 6; keep 6; throw 3 4", {"36", "46"}),
        ('keep = "none"', "throw 1 2 6", {""}),
        ('must_keep = "every 6"', "throw 1 2 6", {"6", "16", "26"}),
        ('must_keep = "2 alike"\nkeep = "none"', "throw 4 4 6", {"44"}),
        ("keep_order = [6, 5]", "throw 1 5 6", {"", "6", "56"}),
        ("keep_order = [6, 5]", "throw 1 5 5", {""}),
    ],
)
def test_what_may_be_kept(lines, moves, legal):
    assert keeps(play(hands(f"throws = 3\n{lines}"), moves)) == legal


@pytest.mark.parametrize(("which", "points"), [("highest", 6 + 3 + 2), ("lowest", 1 + 2 + 2)])
def test_a_die_that_must_stay_needs_no_keep(which, points):
    game = play(hands(f'keep = "the {which}"'), "throw 1 4 6; throw 2 3; throw 2")
    assert (game.scores["Ann"], game.to_play) == (points, "Bo")


@pytest.mark.parametrize(
    ("condition", "totals"),
    [
        ("7", [7]),
        ('"7 or 11"', [7, 11]),
        ('"4 to 6"', [4, 5, 6]),
        ('"10 or more"', [10, 11, 12]),
        ('"3 or less"', [2, 3]),
        ('"odd"', [3, 5, 7, 9, 11]),
        ('"round + 1"', [2]),
    ],
)
def test_a_condition_on_the_total(condition, totals):
    game = hands(f"[hands]\nhit = {{ total = {condition}, points = 99 }}", dice=2)
    hits = (throw for throw in game.dice.throws() if game.score(throw).points == 99)
    assert sorted({sum(map(int, throw)) for throw in hits}) == totals


def test_conditions_on_the_round_and_the_throw():
    lines = 'throws = 2\n[hands]\nlate = { round = 2, throw = 1, dice = "2 alike", points = 50 }'
    first_round = "throw 3 3; bank; throw 1 2; bank"
    game = play(hands(lines, dice=2), f"{first_round}; throw 1 1; bank; throw 1 2; keep 2; throw 2")
    assert game.scores == {"Ann": 6 + 4, "Bo": 3 + 50}


@pytest.mark.parametrize(
    ("lines", "moves", "winners"),
    [
        ("", "throw 1 1; throw 6 6", ["Bo"]),
        ("lowest_wins = true", "throw 1 1; throw 6 6", ["Ann"]),
        ("", "throw 3 3; throw 5 1", ["Ann", "Bo"]),
        ('equal_hands = "by faces"', "throw 4 2; throw 5 1", ["Bo"]),
        ('equal_hands = "by throws"\nthrows = 2', "throw 4 2; bank; throw 5 6; keep 5; throw 1", ["Ann"]),
        ('[hands]\npair = { dice = "2 alike", rank = 1 }', "throw 1 1; throw 6 5", ["Ann"]),
        ('[hands]\npair = { dice = "2 alike", then = "cannot win" }', "throw 6 6; throw 1 2", ["Bo"]),
        ('[hands]\neyes = { dice = "1 1", then = "wins the game" }', "throw 1 1", ["Ann"]),
    ],
)
def test_which_hand_wins(lines, moves, winners):
    game = hands(f"rounds = 1\n{lines}", dice=2, each_round="best scores a point")
    assert list(play(game, moves).winners) == winners


@pytest.mark.parametrize(
    ("ties", "winners"), [("best hand", ["Ann"]), ("shared", ["Ann", "Bo"]), ("sudden death", [])]
)
def test_what_settles_equal_totals(ties, winners):
    game = play(hands(f'rounds = 2\nties = "{ties}"', dice=1), "throw 6; throw 4; throw 4; throw 2")
    assert (game.scores, list(game.winners)) == ({"Ann": 8, "Bo": 8}, winners)


@pytest.mark.parametrize(
    ("lines", "moves", "points"),
    [
        ('"a line fits"\n[hands]\npair = { dice = "2 alike", points = 9 }', "throw 1 2; throw 3 3", 9),
        ('"a line fits"\nthrows = 2\n[hands]\npair.dice = "2 alike"', "throw 1 2; throw 3 4", 0),
        (
            '"nothing scores"\n[hands]\nsix = { dice = "every 6", points = "sum" }',
            "throw 6 6; throw 6 1; throw 2 1",
            18,
        ),
        ('"no dice are left"\nleave = "every 1"', "throw 1 4; throw 5; throw 1", 11),
    ],
)
def test_throwing_until(lines, moves, points):
    game = play(hands(f"throw_until = {lines}", dice=2), moves)
    assert (game.scores["Ann"], game.to_play) == (points, "Bo")


def test_a_saved_throw_serves_a_later_turn_once():
    boxes = 'lower.a = { dice = "anything", points = "sum" }\nlower.b = { dice = "2 alike", points = 9 }'
    kind = define_game(f'engine = "scorecard"\ndice = 2\nthrows = 2\nsave_throws = true\n{boxes}', "ours")
    game = play(kind.start(["Ann"]), "throw 6 5; score a; throw 1 2; keep; throw 1 3; keep 1; throw 4")
    with pytest.raises(IllegalMove, match="no throw is left"):
        game.play("keep 4")
