import shutil
import textwrap
from pathlib import Path

import click

from dicetray_firmware.cli.house_rules import chosen_rules, rules_option, set_option
from dicetray_firmware.cli.options import json_option, print_json


@click.command()
@click.argument("game", required=False)
@set_option
@rules_option
@json_option
def rules(game: str | None, settings: tuple[str, ...], rules_file: Path | None, as_json: bool) -> None:
    """Print a game's rules, with the settings in force. Without a game, list the games.

    \b
    Examples:
      dicetray rules
      dicetray rules bones --set target=5000
    """
    from dicetray_scorer import GAMES, find_game

    if game is None and (settings or rules_file):
        raise click.UsageError("name the game that these settings are for")
    for chosen in GAMES.values() if game is None else [find_game(game)]:
        in_force = chosen_rules(chosen, rules_file, settings)
        text = chosen.explain(in_force)
        if as_json:
            values = {setting.name: getattr(in_force, setting.name) for setting in in_force.settings()}
            print_json({"game": chosen.name, "rules": text, "settings": values})
        elif game is None:
            click.echo(f"{chosen.name:<12}{text.partition('.')[0]}")
        else:
            width = min(shutil.get_terminal_size().columns, 100)
            for paragraph in (chosen.name.capitalize(), *text.splitlines()):
                click.echo(textwrap.fill(paragraph, width) + "\n")
            for name, value, default, about in in_force.settings():
                changed = f" (changed from {default})" if value != default else ""
                click.echo(f"  {name + '=' + value:<18}  {about}{changed}")
