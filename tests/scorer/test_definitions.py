"""Own games: what a definition may say, and what it is told when it is wrong."""

import copy
import pickle
import re
import unicodedata
from itertools import product
from pathlib import Path

import pytest

from dicetray_scorer import (
    GAMES,
    IllegalMove,
    Record,
    ScorerError,
    Throw,
    define_game,
    read_house_rules,
    replay,
)
from dicetray_scorer.games import examples, starting_point

PUSH = 'name = "ours"\nengine = "push your luck"\ndice = 3\n'
ONES = '[scores]\none = { dice = "1", points = 100 }\n'
HANDS = 'name = "ours"\nengine = "hands"\ndice = 2\neach_round = "lowest pays"\n'
THREE = HANDS.replace("2", "3")
PAIR = 'pair = { dice = "2 alike", points = 10 }\n'
TRIPLE = 'triple = { dice = "3 alike", points = 50 }\n'
CARD = 'name = "ours"\nengine = "scorecard"\ndice = 5\n'
DEFINED = [name for name, game in GAMES.items() if game.definition]


def play(game, moves):
    for move in moves.split(";"):
        game = game.play(move)
    return game


def example(name, **settings):
    game = define_game(examples()[name])
    return game.start(["Ann", "Bo"], game.defaults.changed(settings))


@pytest.mark.parametrize("name", DEFINED)
def test_a_printed_definition_is_accepted_as_an_own_game_with_the_same_settings(name):
    game = define_game(starting_point(GAMES[name]))
    assert (game.name, game.defaults.settings()) == (f"my-{name}", GAMES[name].defaults.settings())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: name the game"),
        ('name = "ours"', "line 1: a definition needs a line engine"),
        ('\nname = "Farkle"', "line 2: farkle is the name of a built-in game"),
        ('name = "../x"', "line 1: the name '../x' must be"),
        ('name = "ours"\nformat = 2', "line 2: this definition is for a newer dicetray"),
        (
            'name = "ours"\nengine = "poker"',
            'line 2: engine must be "push your luck", "hands" or "scorecard"',
        ),
        ('name = "ours"\nengine = "scorecard"', "line 2: say how many dice"),
        ('name = "ours\nengine = "hands"', "line 1: name has a quote that is not closed"),
        (PUSH.replace("3", "7"), "line 3: dice must be a whole number from 1 to 6"),
        (PUSH + "traget = 5", "line 4: unknown key 'traget': did you mean target?"),
        (PUSH + "[scoers]", "line 4: unknown heading 'scoers': did you mean scores?"),
        (PUSH + "dice = 4", "line 4: 'dice' is given twice"),
        (PUSH + "target = 10.00", "line 4: target must be a whole number"),
        (PUSH + "target = 0x" + "f" * 900, "line 4: target must be a whole number"),
        (PUSH + ONES + "target = 5", "line 6: target is not a combination: move it above"),
        (PUSH + ONES + "two = 20", "line 6: two is not a combination: write two = {"),
        (PUSH + ONES + 'two = { dice = "2" }', "line 6: two needs its points"),
        (PUSH + ONES + 'two = { dice = "2", points = 5', "line 6: this table has no closing }"),
        (
            PUSH + ONES + "two = { dice = 2 alike, points = 5 }",
            "line 6: between { and }, put words in quotes",
        ),
        (PUSH + ONES + 'two = { dice = "7", points = 5 }', "line 6: cannot tell which dice '7' means"),
        (PUSH + ONES + 'two = { dice = "4 alike", points = 5 }', "line 6: '4 alike' needs 4 dice"),
        (
            PUSH + ONES + 'two = { dice = "2", points = "sum of all" }',
            "line 6: points must be a whole number",
        ),
        (PUSH + ONES + 'target = { dice = "2", points = 5 }', "line 6: the name target is taken"),
        (PUSH + ONES + 'changed = { dice = "2", points = 5 }', "line 6: the name changed is taken"),
        (PUSH + 'title = "\\u001b[2J"\n' + ONES, "line 4: a definition may not contain"),
        (PUSH + ONES.replace("100", "0"), "line 4: this game can never end, because no throw scores"),
        (PUSH + "on_board = 301\nhot_dice = no\n" + ONES, "on_board is 301, but no turn passes 300"),
        (PUSH + "on_board = 500\n" + ONES.replace('"1"', '"2 alike"'), "no turn passes 100"),
        (PUSH + "target = 250\nexact_target = true\n" + ONES, "no scores add up to exactly 250"),
        (PUSH + ONES.replace('"1"', '"anything"'), "line 4: a turn need never end"),
        (HANDS + '[hands]\nall = { dice = "anything", points = 1 }', "line 5: this game can never end"),
        (HANDS + '[style.a]\n[style.b]\nall = { dice = "anything", points = 1 }', "every hand ties"),
        (
            HANDS + '[hands]\nx = { dice = "1", then = "takes the pot" }',
            'line 6: then must be "wins the round"',
        ),
        (HANDS + "throws = 7", "line 5: throws must be a whole number from 1 to 6"),
        (HANDS + "rounds = 6", 'line 5: rounds has no use with each_round = "lowest pays": remove it'),
        (THREE.replace("lowest pays", "points add up") + "chips = 3", "line 5: chips has no use with each"),
        (PUSH + "rolls = 3", 'line 4: rolls has no use with engine = "push your luck"'),
        (CARD + "rolls = 3", "line 4: unknown key 'rolls': did you mean throws?"),
        (CARD + ONES, "line 4: unknown heading 'scores': choose from upper, lower, extras or values"),
        (
            THREE + "[hands]\n" + PAIR + TRIPLE,
            "line 7: triple can never score, because pair fits first: move",
        ),
        (THREE + "[style.a]\n" + PAIR + "[style.b]\n" + PAIR + TRIPLE, "line 9: triple can never score"),
        (THREE + '[hands]\nall = { dice = "anything", points = 1 }\n' + PAIR, "because all fits first"),
        (THREE + '[hands]\nsix = { dice = "every 6" }\n' + PAIR, "because six fits first"),
        (
            THREE + '[hands]\nlow.dice = "1 or 2 or 3"\nhigh.dice = "4 or 5 or 6"\n' + PAIR,
            "line 8: pair can never score, because low and high fit first",
        ),
        (
            THREE + 'faces = "a a a b b b"\n[hands]\nmixed = { dice = "3 different" }',
            "line 7: mixed can never score, because no throw of these dice fits it",
        ),
        (
            CARD + '[upper]\nones = { dice = "1", points = "sum" }',
            'line 5: ones counts only one die: did you mean "every 1"?',
        ),
        (HANDS + '[hands]\ncost = { dice = "1 or 6", points = "1 per die" }', 'mean "every 1 or 6"?'),
        (CARD, "line 2: a card has 1 to 20 boxes"),
        (CARD + "[lower]\n" + "".join(f'b{n} = {{ dice = "1", points = 1 }}\n' for n in range(21)), "not 21"),
        (CARD + 'bonus = 5\nlower.x = { dice = "1", points = 1 }', "line 4: bonus needs boxes under [upper]"),
        (CARD + "#\n" * 300, "line 301: the limit is 300 lines"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_names_its_line_and_cause(text, message):
    with pytest.raises(ScorerError, match=re.escape(message)):
        define_game(text)


@pytest.mark.parametrize(
    "text",
    [
        "NAME = Our Game\nEngine = Push Your Luck\nDice = 3\nTarget = 5,000\n"
        '[Scores]\nOne = {Dice = "1", Points = 1,000}',
        "name = “our-game”\nengine = “push your luck”\ndice = 3\ntarget = 5000\n"
        "[scores]\none = {dice = “1”, points = 1000}",
        "```toml\n" + PUSH.replace("ours", "our-game") + "target=5_000\n[scores.one]\ndice=1\npoints=1000",
        PUSH.replace("ours", "our-game") + "target=5000\nscores.one={\n dice=[1], # ones\n points=1000,\n}",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_definition_reads_the_same_however_it_is_typed_and_saved(text, encoding):
    game = define_game(text.replace("\n", "\r\n").encode(encoding))
    assert (game.name, game.defaults.target, game.score("123").points) == ("our-game", 5000, 1000)


@pytest.mark.parametrize(
    ("text", "faces", "points"),
    [
        (THREE + "[hands]\n" + TRIPLE + PAIR, "444", 50),
        (THREE + '[hands]\npair = { dice = "2 alike", fanfare = true }', "441", 9),
        (THREE + '[hands]\nsix = { dice = "6", then = "wins the round" }', "661", 13),
        (THREE + '[hands]\nbest = { dice = "5 or 6", points = "sum" }', "561", 6),
        (PUSH + '[scores]\nsix = { dice = "6", points = "sum" }', "661", 12),
    ],
)
def test_a_line_that_can_be_meant_scores_as_the_manual_says(text, faces, points):
    assert define_game(text).score(faces).points == points


def test_a_hand_need_only_score_under_one_table_of_values():
    tables = 'kind = "astragali"\n[values.a]\nconvex = 6\n[values.b]\nconvex = 1\nsinuous = 6\n'
    game = define_game(HANDS + tables + '[hands]\nback.dice = "convex"\nsix = { dice = "6", points = 50 }')
    assert game.score(["sinuous", "flat"], game.defaults.changed({"values": "b"})).points == 50


def test_the_rules_set_each_side_apart_from_what_it_counts():
    game = define_game(HANDS + "[values]\n3 = 0")
    assert "The sides count 1 = 1, 2 = 2, 3 = 0, 4 = 4" in game.explain(game.defaults)


@pytest.mark.parametrize("name", ["zoë", "पासा", "ลูกเต๋า", "주사위"])
def test_a_name_may_have_accents_and_marks_whether_they_are_composed_or_not(name):
    text = PUSH.replace("ours", name) + ONES
    game = define_game(unicodedata.normalize("NFD", text))
    assert game is define_game(text) and game.name == name
    assert replay(Record(game.start(["Ann"])).text()).name == name
    named_by_its_file = define_game(text.replace(f'name = "{name}"', ""), unicodedata.normalize("NFD", name))
    assert named_by_its_file.name == name


def test_a_record_carries_its_definition_whole():
    game = define_game(PUSH + '\nabout = """The #1 game,\n\n  throw it"""  # "ours"\n' + ONES)
    record = Record(game.start(["Ann"]), (Throw(tuple("112")),))
    assert Record.parse(record.text()) == record
    assert isinstance(replay(record.text()), game)
    assert replay(record.text()).about == "The #1 game, throw it"


def test_a_mistake_in_a_records_definition_names_the_records_line():
    text = "# Friday\n" + Record(define_game(PUSH + ONES).start(["Ann"])).text()
    with pytest.raises(ScorerError, match=r"^line 5: dice must be"):
        replay(text.replace("dice = 3", "dice = 9"))
    with pytest.raises(ScorerError, match=r"^line 2: the definition is of ours, not of 'bones'"):
        replay(text.replace("game ours", "game bones"))


def test_the_sample_record_of_format_1_still_replays():
    game = replay((Path(__file__).parent / "records/own-game.txt").read_bytes())
    assert (game.own, game.title) == (True, "Ship, Captain, Crew")


@pytest.mark.parametrize("kind", [GAMES["bones"], GAMES["roll"], define_game(PUSH + ONES)])
def test_games_and_their_classes_can_be_pickled_and_copied(kind):
    game = kind.start(["Ann", "Bo"])
    assert pickle.loads(pickle.dumps((kind, game))) == (kind, game)
    assert hash(copy.deepcopy(game)) == hash(game)


def test_a_combination_may_have_a_faces_name_without_changing_what_the_face_counts():
    game = define_game(CARD + 'kind = "moguls"\n[upper]\nblue = { dice = "every blue", points = "sum" }')
    assert game.score(["blue"] * 5).points == 15


def test_house_rules_serve_an_own_game():
    assert read_house_rules("[bones]\none = 1\n[ours]\none = 70", define_game(PUSH + ONES)).one == 70


@pytest.mark.parametrize("style", ["points", "poker"])
def test_moguls_on_ordinary_dice_scores_as_moguls(style):
    ordinary, moguls = example("moguls-ordinary-dice", style=style), GAMES["moguls"]
    rules = moguls.defaults.changed({"style": style})
    for sides in product(range(6), repeat=3):
        pips, symbols = [str(side + 1) for side in sides], [rules.faces[side] for side in sides]
        assert ordinary.score(pips, ordinary.rules) == moguls.score(symbols, rules)


def test_with_three_throws_a_kept_die_may_be_let_go_and_the_third_stands():
    game = play(example("moguls-three-throws"), "throw green blue black; keep blue; throw black green")
    assert (game.to_play, game.choosing) == ("Ann", ("black", "green", "blue"))
    game = play(game, "keep black; throw double double")
    assert (game.to_play, game.ranks) == ("Bo", {"Ann": (0, 25)})


def test_ship_captain_and_crew_are_kept_in_order_and_the_best_cargo_takes_the_pot():
    game = play(example("ship-captain-crew"), "throw 6 4 4 3 3")
    assert game.counts == (4, 5)
    with pytest.raises(IllegalMove, match="6, 5 and 4 come first"):
        game.play("keep 6 4")
    game = play(game, "keep 6; throw 5 4 6 1; keep 6 5 4 6; throw 5")
    assert game.ranks == {"Ann": (0, 11)}
    assert play(game, "throw 6 6 6 5 5; bank").scores == {"Ann": 11, "Bo": 9}


@pytest.mark.parametrize(
    ("faces", "box", "points"),
    [
        ("44442", "four_kind", 16),
        ("33355", "full_house", 19),
        ("12345", "big_straight", 0),
        ("22222", "yacht", 50),
    ],
)
def test_yacht(faces, box, points):
    game = play(example("yacht", roll_off=False), f"throw {' '.join(faces)}; score {box}")
    assert game.scores["Ann"] == points


def test_long_names_of_faces_leave_a_refusal_one_short_line():
    faces = " ".join(letter * 20 for letter in "abcdef")
    text = f'''format = 1
engine = "hands"
each_round = "points add up"
dice = 3
faces = "{faces}"
hands.odd = {{ dice = "{"x" * 60}", points = 1 }}'''
    with pytest.raises(ScorerError, match=r"list faces \(a{20}, b{20}, c{20} or 4 more\)") as refusal:
        define_game(text, "ours")
    assert len(str(refusal.value)) <= 240
