"""Mangled records, house rules, definitions and presses: does each give a sound result or one clear line?"""

import faulthandler
import math
import random
import re
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import click
from hypothesis import HealthCheck, given, seed, settings

from dicetray_core.table import BUTTONS
from dicetray_firmware.host.presses import parse_presses
from dicetray_scorer import GAMES, Move, Record, ScorerError, Throw, define_game, read_house_rules
from soak._mangling import mangled

REPO = Path(__file__).parents[1]
LONGEST_MESSAGE = 240
FIRST_SECONDS, SECONDS_A_BYTE = 0.5, 50e-6
"""The CPU time allowed for an input. A reader whose time grows faster than the file runs past it."""
_BATCH = 500
_MOVES = 40
_HUNG_SECONDS = 900


def check_record(data: bytes) -> None:
    record = Record.parse(data)
    assert _must_read(Record.parse, record.text()) == record, "it is written back as another game"


def check_house_rules(data: bytes) -> None:
    game = list(GAMES.values())[len(data) % len(GAMES) if len(data) % 5 < 2 else 0]
    rules = read_house_rules(data, game)
    written = "\n".join(f"{each.name} = {each.value}" for each in rules.settings())
    assert _must_read(lambda text: read_house_rules(text, game), written) == rules
    assert game.start(["Ann", "Bo"], rules).explain(rules)


def check_definition(data: bytes) -> None:
    """A game that is accepted can be played at random, and its record stands alone."""
    rng, moves = random.Random(data), list[Move]()
    game = start = define_game(data, "ours").start(["Ann", "Bo"])
    assert game.explain(game.rules)
    while not game.over and len(moves) < _MOVES:
        throws = [Throw(tuple(rng.choices(game.dice.faces, k=count))) for count in game.counts]
        legal = [*game.moves(), *filter(game.allows, throws)]
        assert legal, "the game is stuck"
        moves.append(rng.choice(legal))
        game = game.play(moves[-1])
        assert min(game.scores.values()) >= 0 and all(row.title for row in game.card)
    record = Record(start, tuple(moves))
    assert _must_read(Record.parse, record.text(every_setting=True)) == record


def check_presses(data: bytes) -> None:
    presses = parse_presses(data)
    assert all(press.arguments["button"] in BUTTONS and 0 <= press.t < math.inf for press in presses)
    assert presses == sorted(presses, key=lambda press: press.t)


@dataclass(frozen=True)
class Reader:
    check: Callable[[bytes], None]
    language: str
    """How the manual's code blocks of this format are labelled."""
    files: str = ""
    page: str = "records"
    folder: str = "tests/scorer/records"

    def samples(self) -> list[str]:
        manual = (REPO / f"docs/{self.page}.md").read_text("utf-8")
        files = sorted((REPO / self.folder).rglob(self.files)) if self.files else []
        examples = re.findall(rf"```{self.language}\n(.*?)```", manual, re.DOTALL)
        texts = [*examples, *(file.read_text("utf-8") for file in files)]
        return [
            re.sub(r'(?m)^name = "', 'name = "my-', text) for text in texts
        ]  # None takes a built-in name.


READERS = {
    "records": Reader(check_record, "record", "*.txt"),
    "house rules": Reader(check_house_rules, "toml", "*.toml"),
    "definitions": Reader(check_definition, "toml", "*.toml", "own-games", "scorer"),
    "presses": Reader(check_presses, "presses"),
}


def fuzz(name: str, seconds: float) -> str:
    """A fault is raised, with the smallest input that Hypothesis can find for it."""
    reader, deadline = READERS[name], time.monotonic() + seconds
    outcomes, complaints, slowest = Counter[str](), set(), (0.0, 0)

    @settings(max_examples=_BATCH, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(mangled(reader.samples()))
    def attempt(data: bytes) -> None:
        nonlocal slowest
        began = time.process_time()
        try:
            reader.check(data)
            outcomes["read"] += 1
        except ScorerError as error:
            message = str(error)
            assert re.match(r"line [1-9]\d*: \S", message), "the message names no line"
            assert len(message.splitlines()) == 1 and len(message) <= LONGEST_MESSAGE, "it is no short line"
            assert not re.search(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", message), "a terminal cannot show it"
            outcomes["refused"] += 1
            complaints.add(" ".join(re.findall(r"[a-z]+", message)[:3]))
        taken = time.process_time() - began
        slowest = max(slowest, (taken, len(data)))
        assert taken < FIRST_SECONDS + SECONDS_A_BYTE * len(data), f"{len(data):,} bytes took {taken:.1f} s"

    for batch in count():
        faulthandler.dump_traceback_later(_HUNG_SECONDS, exit=True)
        seed(batch)(attempt)()
        if time.monotonic() > deadline:
            break
    assert outcomes["read"] and outcomes["refused"], "the mangling is too gentle, or too rough"
    return (
        f"{outcomes.total():,} inputs, {outcomes['read']:,} read and {outcomes['refused']:,} refused "
        f"in {len(complaints)} ways; the slowest took {slowest[0]:.2f} s for {slowest[1]:,} bytes"
    )


def _must_read(read: Callable[[str], object], text: str) -> object:
    try:
        return read(text)
    except ScorerError as error:
        raise AssertionError("what was written cannot be read") from error


@click.command()
@click.option("--seconds", default=600.0, help="For each reader. They run side by side.")
def main(seconds: float) -> None:
    with ProcessPoolExecutor(len(READERS)) as processes:
        runs = {name: processes.submit(fuzz, name, seconds) for name in READERS}
    for name, run in runs.items():
        fault = run.exception()
        click.echo(f"{name}: {(fault.__cause__ or fault) if fault else run.result()}")
    raise SystemExit(any(run.exception() for run in runs.values()))


if __name__ == "__main__":
    main()
