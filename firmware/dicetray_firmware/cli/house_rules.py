"""The rules that `--rules` and `--set` ask for."""

from collections.abc import Sequence
from pathlib import Path

from dicetray_core.files import parse_file
from dicetray_core.games.catalogue import Catalogue
from dicetray_scorer import Game, Rules
from dicetray_scorer.house_rules import house_rules_among
from dicetray_scorer.rules import split_setting


def chosen_rules(
    game: type[Game], rules_file: Path | None, settings: Sequence[str], catalogue: Catalogue
) -> Rules:
    """The game's defaults, changed by the `--rules` file and then by each `--set`."""
    rules = game.defaults
    if rules_file:
        games = catalogue.games()
        rules = parse_file(rules_file, lambda text: house_rules_among(games, text, game))
    return rules.changed(dict(map(split_setting, settings)))
