"""Every possible throw, against expectations that share no code or method with the scorer."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest

from dicetray_scorer import GAMES, Keep, Throw, new_game

SIDES = ("convex", "flat", "concave", "sinuous")
SYMBOLS = ("green", "blue", "black", "double")


def score(game, faces, **settings):
    faces = faces.split() if isinstance(faces, str) else faces
    return GAMES[game].score(faces, GAMES[game].defaults.changed(settings))


def pay_table(one=100, five=50, triple=100, four_kind=200, five_kind=500, straight=1000, triple_ones=None):
    table = {"1": one, "5": five, "12345": straight, "23456": straight}
    for face in "123456":
        worth = 10 if face == "1" and triple_ones == 1000 else int(face)
        table |= {face * 3: worth * triple, face * 4: worth * four_kind, face * 5: worth * five_kind}
    return {dice: points for dice, points in table.items() if points}


def search(table):
    """The most that exactly these dice make, however combinations are peeled off; None if any is idle."""

    @cache
    def exactly(dice):
        totals = []
        for part, points in table.items():
            if Counter(part) <= Counter(dice):
                rest = "".join(sorted((Counter(dice) - Counter(part)).elements()))
                if not rest or exactly(rest):
                    totals.append(points + (exactly(rest) if rest else 0))
        return max(totals, default=None)

    return exactly


def subsets(dice):
    return {"".join(part) for size in range(1, 6) for part in combinations(sorted(dice), size)}


HOUSES = [
    {},
    {"triple_ones": 1000},
    {"triple_ones": 1000, "four_kind": 0},
    {"straight": 0, "five": 0},
    {"one": 400},
]


@pytest.mark.parametrize("house", HOUSES, ids=str)
def test_all_7776_bones_throws(house):
    exactly, rules = search(pay_table(**house)), GAMES["bones"].defaults.changed(house)
    for dice in product("123456", repeat=5):
        assert GAMES["bones"].score(dice, rules).points == max(
            exactly(part) or 0 for part in subsets(dice)
        ), dice


@pytest.mark.parametrize("house", HOUSES[::2], ids=str)
def test_every_keep_of_every_bones_throw(house):
    exactly, start = search(pay_table(**house)), new_game("bones", ["Ann"], **house)
    for dice in {tuple(sorted(dice)) for dice in product("123456", repeat=5)}:
        game = start.play(Throw(dice))
        for part in subsets(dice):
            keep = Keep(tuple(part))
            assert (game.play(keep).turn_points if game.allows(keep) else None) == exactly(part), (dice, part)


def test_600_first_throws_bust():
    assert sum(score("bones", dice).name == "bust" for dice in product("123456", repeat=5)) == 600


@pytest.mark.parametrize(
    ("faces", "told"),
    [
        ("4 4 4 2 3", "three 4s = 400"),
        ("4 4 4 4 2", "four 4s = 800"),
        ("5 5 5 5 5", "five 5s = 2500"),
        ("2 2 2 5 5", "three 2s + two 5s = 300"),
        ("1 3 4 5 6", "a 1 + a 5 = 150"),
        ("2 2 3 4 6", "bust = 0"),
        ("4 1 4 4 2", "three 4s + a 1 = 500"),
        ("1 1 1", "three 1s = 300"),
        ("1 1 1 1 5", "four 1s + a 5 = 450"),
        ("6 5 4 3 2", "straight = 1000"),
    ],
)
def test_a_bones_score_says_what_it_is_for(faces, told):
    assert str(score("bones", faces)) == told


def test_all_64_moguls_hands_in_points_style():
    for hand in product(SYMBOLS, repeat=3):
        got = score("moguls", hand)
        assert got.points == hand.count("green") + 3 * hand.count("blue") + 5 * hand.count(
            "black"
        ) + 10 * hand.count("double")
        assert (got.name == "Mogul") == (hand in [("blue",) * 3, ("black",) * 3, ("double",) * 3])
        assert (got.name == "Magic Carpet") == (hand == ("green",) * 3)


def test_all_64_moguls_hands_in_poker_style():
    # Worst first. Green, blue, black and double are g, b, k and x.
    tiers = [
        "ggg",
        "bgx gkx",
        "bgg ggk ggx",
        "bbg bbk bbx",
        "gkk bkk kkx",
        "gxx bxx kxx",
        "bgk",
        "bkx",
        "bbb",
        "kkk",
        "xxx",
    ]
    letters = dict(zip(SYMBOLS, "gbkx", strict=True))
    for hand in product(SYMBOLS, repeat=3):
        spelt = "".join(sorted(letters[face] for face in hand))
        got = score("moguls", hand, style="poker")
        assert spelt in tiers[got.points].split()
        assert (got.name == "Mogul") == (spelt == "xxx")


@pytest.mark.parametrize(
    ("values", "six", "one"), [("standard", "convex", "sinuous"), ("classical", "sinuous", "convex")]
)
def test_all_256_astragali_throws(values, six, one):
    named = Counter()
    for throw in product(SIDES, repeat=4):
        tally = tuple(throw.count(side) for side in (six, "flat", "concave", one))
        match tally:
            case (1, 1, 1, 1):
                expected = 40
            case (3 | 4, _, _, _):
                expected = 30
            case (_, _, _, 3 | 4):
                expected = 0
            case (0, 4, 0, 0) | (0, 0, 4, 0):
                expected = 1
            case (sixes, fours, threes, ones):
                expected = 6 * sixes + 4 * fours + 3 * threes + ones
        got = score("astragali", throw, values=values)
        assert got.points == expected, throw
        named[got.name] += 1
    assert [named[name] for name in ("Venus", "Senio", "Dogs", "Vultures")] == [24, 13, 13, 2]


def test_an_ordinary_astragali_throw_is_its_sum():
    assert str(score("astragali", "convex flat flat concave")) == "6 + 4 + 4 + 3 = 17"
