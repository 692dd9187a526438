"""Records and house rules, as people really save them."""

import codecs
import re
from pathlib import Path

import pytest

from dicetray_scorer import GAMES, Leave, Record, ScorerError, new_game, read_house_rules, replay
from dicetray_scorer.seats import split_names

RECORDS = Path(__file__).parent / "records"
RECORD = """game bones
players Zoë, Mary Ann
set target=12000
set roll_off=false
throw 1 1 1 5 5
throw 1 2 3 4 5
bank
"""
RULES = '# Zoë’s house\ntarget=12000\nhot_dice=false\n[moguls]\nstyle="poker"\n'
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "capitals": lambda text: text.upper().replace("ZOË, MARY ANN", "Zoë, Mary Ann"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: re.sub(r"(\d) ", r"\1, ", text),
    "spaced equals": lambda text: text.replace("=", " = "),
    "thousands": lambda text: text.replace("12000", "12,000"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "  \n\n  "),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*.txt")), ids=lambda path: path.stem)
def test_a_record_ends_as_its_first_line_says(path):
    game = replay(path.read_bytes())
    scores = ", ".join(f"{name} {score}" for name, score in game.scores.items())
    assert (
        path.read_text().splitlines()[0]
        == f"# Ends with: {scores}; {' '.join(game.winners) or 'nobody'} wins"
    )


def test_every_game_has_a_record():
    assert {path.stem for path in RECORDS.glob("*.txt")} >= set(GAMES)


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_record_reads_the_same_however_it_is_saved(saved):
    game = replay(saved(RECORD))
    assert (game.scores, game.rules.target) == ({"Zoë": 1400, "Mary Ann": 0}, 12000)


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_house_rules_read_the_same_however_they_are_saved(saved):
    bones = GAMES["bones"]
    assert read_house_rules(saved(RULES), bones) == bones.defaults.changed(
        {"target": 12000, "hot_dice": False}
    )


@pytest.mark.parametrize(
    "text",
    [
        "bones = { target = 5000, hot_dice = false }",
        '["bones"]\n"t\\u0061rget" = 0x1388\nhot_dice = \'false\'',
        'target = """\n5000"""\nhot_dice = false\nmoguls = { faces = [ # a ] and a "\n'
        + '"blue",' * 6
        + "] }",
        "[ Bones ]\nTarget = 5'000  # Ann's [idea\nhot-dice = NO\nmoguls.style = poker",
        'target = 5000\nhot_dice = "no # for now"\n[moguls]\nfaces = [\n'
        + '"blue",' * 5
        + '"green # or black"\n]',
    ],
)
def test_house_rules_may_be_any_toml_or_any_form_once_accepted(text):
    rules = read_house_rules(text, GAMES["bones"])
    assert (rules.target, rules.hot_dice) == (5000, False)


@pytest.mark.parametrize("name", ["ÉÈÀ", "Дмитрий", "李", "😀", "Ñu’Å"])
@pytest.mark.parametrize("padding", ["", "\n"])
def test_an_exported_record_keeps_odd_names(name, padding):
    text = Record(new_game("pig", {name: [name, "王芳"]})).text() + padding
    assert replay(text.encode()).members == (name, "王芳")


def test_typed_names_part_at_any_comma_but_a_record_keeps_its_meaning():
    names = "花子\u3001太郎\uff0cAli\u060cBo"
    assert split_names(names) == ["花子", "太郎", "Ali", "Bo"]
    assert replay(f"game bones\nplayers {names}").members == (names,)


def test_house_rules_may_serve_several_games():
    text = """bones.target = 5_000
        [moguls]
        faces = [
            "green", "blue", "blue",
            "black", "black", "double",
        ]"""
    assert read_house_rules(text, GAMES["bones"]).target == 5000
    assert read_house_rules(text, GAMES["moguls"]).faces == (
        "green",
        "blue",
        "blue",
        "black",
        "black",
        "double",
    )
    assert read_house_rules(text, GAMES["tali"]) == GAMES["tali"].defaults


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: a record begins with its game"),
        ("game darts", "line 1: unknown game 'darts'"),
        ("game bones\n\nthrow 1", "line 3: name the players"),
        ("game moguls\nplayers Ann\nthrow green green green", "line 2: moguls needs at least 2"),
        ("game bones\nplayers Ann\nset taget=5", "line 3: unknown setting 'taget': did you mean target?"),
        ("game bones\nplayers Ann\nset target=10.00", "line 3: target must be a whole number"),
        ("game bones\r\nplayers Ann\r\n# hm\r\nthrow 1 2 3", "line 4: throw 5 dice, not 3"),
        ("game bones\nplayers Ann\npass\nthorw 1", "line 4: unknown move 'thorw': did you mean throw?"),
        ("game bones\nplayers Ann\npass\nset one=5", "line 4: set must come before the first move"),
        ("game pentelitha\nplayers Ann\nset target=1\nbank\nbank", "line 5: the game is over"),
        ("game bones\n" + "x" * 20_000, "line 2: longer than"),
        ("game tali\n" + "\n" * 250_000 + "x", "line 250001: the limit is 250,000 lines"),
        ("game bones\nplayers A\nthrow 1 1 1 1 1\nkeep" + " 1" * 4000, "line 4: cannot keep 4000 dice: the"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_record_names_its_line(text, message):
    with pytest.raises(ScorerError, match=re.escape(message)):
        replay(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one = 50\nhot_dcie = true", "line 2: unknown setting 'hot_dcie': did you mean hot_dice?"),
        ("\ntarget 5000", "line 2: a setting is written KEY=VALUE"),
        ("zzz = 1", "full_house, short_straight or 4 more"),
        ("target = 0", "line 1: target must be a whole number from 1"),
        ("one = 1\nONE = 2", "line 2: one is set twice"),
        ("[moguls]\nstyle = 'rummy'", "line 2: style must be points or poker"),
        ("[moguls]\nfaces = ['green',", "line 2: this list has no closing ]"),
    ],
)
def test_bad_house_rules_name_their_line(text, message):
    with pytest.raises(ScorerError, match=re.escape(message)):
        read_house_rules(text, GAMES["bones"])


def test_a_message_about_unprintable_text_stays_short():
    with pytest.raises(ScorerError) as raised:
        replay("game " + "\U000e0001" * 40)
    assert len(str(raised.value)) < 200


@pytest.mark.parametrize("name", [":)", ";-)", ": D", "\u200b"])
def test_a_name_that_a_record_would_change_is_refused(name):
    with pytest.raises(ScorerError, match="name"):
        new_game("bones", ["Ann", name])


def test_invisible_marks_pasted_with_a_name_are_dropped():
    game = new_game("bones", ["\ufeffAnn", "B\u200bo"])
    assert game.members == ("Ann", "Bo")
    assert replay(Record(game, (Leave("B\u200bo"),)).text()).members == ("Ann",)


def test_the_sample_house_rules_still_read():
    rules = read_house_rules((RECORDS / "house-rules.toml").read_bytes(), GAMES["bones"])
    assert (rules.target, rules.on_board, rules.triple_ones, rules.final_round) == (5000, 350, 1000, True)


@pytest.mark.parametrize("name", GAMES)
def test_no_default_ever_changes(name):
    """A record names only the settings that differ from them."""
    assert (
        Record.parse((RECORDS / "defaults" / f"{name}.txt").read_bytes()).start.rules == GAMES[name].defaults
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("comment", ["#\u200b花’é\u00a0–", "# \u200bZZ\xa0ë ’#\u200bb", "#é"])
def test_odd_marks_in_the_first_line_do_not_garble_a_name(comment, encoding):
    assert replay(f"{comment}\ngame bones\nplayers Zoë, Bo\n".encode(encoding)).players == ("Zoë", "Bo")
