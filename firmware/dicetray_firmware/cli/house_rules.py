"""The arguments that choose a game, and change its settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from dicetray_core.games.catalogue import Catalogue
    from dicetray_scorer import Game, Rules

set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change a setting. `dicetray rules` lists them.",
)
rules_option = click.option(
    "--rules",
    "rules_file",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="House rules, as TOML. --set overrides them.",
)


def open_catalogue(data: Path) -> "Catalogue":
    from dicetray_core.games.catalogue import Catalogue

    return Catalogue(data)


def chosen_rules(
    game: "type[Game]", rules_file: Path | None, settings: Sequence[str], catalogue: "Catalogue"
) -> "Rules":
    """The game's defaults, changed by the `--rules` file and then by each `--set`."""
    from dicetray_core.files import parse_file
    from dicetray_scorer.house_rules import house_rules_among
    from dicetray_scorer.rules import split_setting

    rules = game.defaults
    if rules_file:
        games = catalogue.games()
        rules = parse_file(rules_file, lambda text: house_rules_among(games, text, game))
    return rules.changed(dict(map(split_setting, settings)))
