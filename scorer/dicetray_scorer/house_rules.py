"""House rules from a file."""

from collections.abc import Mapping

from dicetray_messages import say
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.game import Game
from dicetray_scorer.games import GAMES, find_among
from dicetray_scorer.rules import Rules
from dicetray_scorer.statements import statements
from dicetray_scorer.text import at_line, split_lines, uncommented


def read_house_rules(text: str | bytes, game: type[Game]) -> Rules:
    """The rules of `game`. Settings under another game's `[heading]` are checked, but not used."""
    return house_rules_among(GAMES, text, game)


def house_rules_among(games: Mapping[str, type[Game]], text: str | bytes, game: type[Game]) -> Rules:
    games = {**games, game.name: game}
    rules = {game: game.defaults}
    seen: set[tuple[type[Game], str]] = set()
    # No setting can hold a #, so one always begins a comment, even between quotes.
    for line, table, keys, value, _ in statements([uncommented(line) for line in split_lines(text)]):
        with at_line(line):
            if not keys or value == {}:
                find_among(games, ".".join(keys or table))
                seen.clear()
                continue
            named, key = keys[:-1] if any(keys[:-1]) else table, keys[-1].lower()
            owner = find_among(games, ".".join(named)) if named else game
            rules[owner] = rules.get(owner, owner.defaults).changed({key: value})
            if (owner, key) in seen:
                raise ScorerError(say("{key} is set twice", key=key))
            seen.add((owner, key))
    return rules[game]
