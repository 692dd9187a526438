"""Mangled records, house rules, definitions and presses: does each give a sound result or one clear line?"""

import math
import random
import re
import time
from collections import Counter
from pathlib import Path
from timeit import timeit

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import seed as seeded

from dicetray_core.table import BUTTONS
from dicetray_firmware.host.presses import parse_presses
from dicetray_scorer import GAMES, Record, ScorerError, Throw, define_game, read_house_rules
from soak.mangling import mangled

REPO = Path(__file__).parents[1]
LONGEST_MESSAGE = 240
FIRST_SECONDS, SECONDS_A_BYTE = 0.5, 50e-6
"""The CPU time allowed for an input. A reader whose time grows faster than the file runs past it."""
MOVES = 40
RULES = "tests/scorer/records/**/*.toml"


def check_record(data):
    record = Record.parse(data)
    assert read_back(Record.parse, record.text()) == record, "it is written back as another game"


def check_house_rules(data):
    game = list(GAMES.values())[len(data) % len(GAMES) if len(data) % 5 < 2 else 0]
    rules = read_house_rules(data, game)
    written = "\n".join(f"{each.name} = {each.value}" for each in rules.settings())
    assert read_back(lambda text: read_house_rules(text, game), written) == rules
    assert game.start(["Ann", "Bo"], rules).explain(rules)


def check_definition(data):
    """A game that is accepted can be played at random, and its record stands alone."""
    rng, moves = random.Random(data), []
    game = start = define_game(data, "ours").start(["Ann", "Bo"])
    assert game.explain(game.rules)
    while not game.over and len(moves) < MOVES:
        throws = [Throw(tuple(rng.choices(game.dice.faces, k=count))) for count in game.counts]
        legal = [*game.moves(), *filter(game.allows, throws)]
        assert legal, "the game is stuck"
        moves.append(rng.choice(legal))
        game = game.play(moves[-1])
        assert min(game.scores.values()) >= 0 and all(row.title for row in game.card)
    record = Record(start, tuple(moves))
    assert read_back(Record.parse, record.text(every_setting=True)) == record


def check_presses(data):
    presses = parse_presses(data)
    assert all(press.arguments["button"] in BUTTONS and 0 <= press.t < math.inf for press in presses)
    assert presses == sorted(presses, key=lambda press: press.t)


def samples(page, language, files=None):
    """The manual's examples of a format, and the project's files of it. None takes a built-in game's name."""
    texts = re.findall(rf"```{language}\n(.*?)```", (REPO / f"docs/{page}.md").read_text("utf-8"), re.DOTALL)
    texts += [file.read_text("utf-8") for file in sorted(REPO.glob(files))] if files else []
    return [re.sub(r'(?m)^name = "', 'name = "my-', text) for text in texts]


READERS = {
    "records": (check_record, samples("files", "record", "tests/scorer/records/**/*.txt")),
    "house rules": (
        check_house_rules,
        [each for each in samples("own-games", "toml", RULES) if "engine" not in each],
    ),
    "definitions": (check_definition, samples("own-games", "toml", "scorer/**/*.toml")),
    "presses": (check_presses, samples("files", "presses")),
}


@pytest.mark.parametrize(("check", "texts"), READERS.values(), ids=READERS)
def test_a_mangled_file_is_read_or_refused_in_one_line(check, texts, some, seed):
    outcomes = Counter()

    def read(data):
        try:
            check(data)
            outcomes["read"] += 1
        except ScorerError as error:
            message = str(error)
            assert re.match(r"line [1-9]\d*: \S", message), "the message names no line"
            assert len(message.splitlines()) == 1 and len(message) <= LONGEST_MESSAGE, "it is no short line"
            assert not re.search(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", message), "a terminal cannot show it"
            outcomes["refused"] += 1

    @seeded(seed)
    @settings(max_examples=some(7000), deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(mangled(texts))
    def attempt(data):
        # `timeit` holds off the garbage collector, which may take a second over what other checks have left.
        seconds = timeit(lambda: read(data), number=1, timer=time.process_time)
        assert seconds < FIRST_SECONDS + SECONDS_A_BYTE * len(data)

    attempt()
    print(outcomes)
    assert outcomes["read"] and outcomes["refused"], "the mangling is too gentle, or too rough"


def read_back(read, text):
    try:
        return read(text)
    except ScorerError as error:
        raise AssertionError("what was written cannot be read") from error
