"""The options that change a game's settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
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


def chosen_rules(game: "type[Game]", rules_file: Path | None, settings: Sequence[str]) -> "Rules":
    from dicetray_firmware.text_files import parse_file
    from dicetray_scorer import read_house_rules
    from dicetray_scorer.rules import split_setting

    rules = parse_file(rules_file, lambda text: read_house_rules(text, game)) if rules_file else game.defaults
    return rules.changed(dict(map(split_setting, settings)))
