"""House rules from a file.

The file is TOML, but read a line at a time: `tomllib` would refuse `Target = 10,000` and `FALSE`,
and could not name the line of a misspelt setting.
"""

from collections.abc import Iterator

from dicetray_scorer.errors import ScorerError
from dicetray_scorer.game import Game
from dicetray_scorer.games import find_game
from dicetray_scorer.rules import Rules, split_setting
from dicetray_scorer.text import MAX_LINE, at_line, numbered_lines


def read_house_rules(text: str | bytes, game: type[Game]) -> Rules:
    """The rules of `game`. Settings under another game's `[heading]` are checked, but not used."""
    rules = {game: game.defaults}
    section = game
    seen: set[tuple[type[Game], str]] = set()
    for number, line in _statements(text):
        with at_line(number):
            if line.startswith("[") and line.endswith("]"):
                section = find_game(line.strip("[]\"' \t"))
                seen.clear()
                continue
            key, value = split_setting(line)
            prefix, _, key = key.rpartition(".")
            owner = find_game(prefix) if prefix else section
            key = key.strip("\"' \t").lower()
            rules[owner] = rules.get(owner, owner.defaults).changed({key: value})
            if (owner, key) in seen:
                raise ScorerError(f"{key} is set twice")
            seen.add((owner, key))
    return rules[game]


def _statements(text: str | bytes) -> Iterator[tuple[int, str]]:
    """Lines, with a list that spans several joined into one."""
    lines = numbered_lines(text)
    for number, line in lines:
        while "=" in line and line.count("[") > line.count("]"):
            _, more = next(lines, (0, ""))
            if not more or len(line) > MAX_LINE:
                raise ScorerError(f"line {number}: this list has no closing ]")
            line += " " + more
        yield number, line
