import shutil
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dicetray_firmware.cli.faults import FAULT, complain
from dicetray_firmware.cli.house_rules import chosen_rules, open_catalogue, rules_option, set_option
from dicetray_firmware.cli.options import data_option, json_option, print_json

if TYPE_CHECKING:
    from dicetray_core.games.catalogue import Catalogue
    from dicetray_scorer import Game, Rules


@click.command()
@click.argument("game", required=False)
@set_option
@rules_option
@click.option("--toml", "as_toml", is_flag=True, help="Print the game's definition, to start your own from.")
@data_option
@json_option
def rules(
    game: str | None,
    settings: tuple[str, ...],
    rules_file: Path | None,
    as_toml: bool,
    data: Path | None,
    as_json: bool,
) -> int:
    """Print a game's rules, with the settings in force. Without a game, list the games.

    \b
    Examples:
      dicetray rules
      dicetray rules bones --set target=5000
      dicetray rules farkle --toml > ours.toml
    """
    if game is None and (settings or rules_file or as_toml):
        raise click.UsageError(
            "name the game to print" if as_toml else "name the game that these settings are for"
        )
    if as_toml and (settings or rules_file or as_json):
        raise click.UsageError("--toml prints the definition as it is: leave out --set, --rules and --json")
    catalogue = open_catalogue(data)
    if game is None:
        return _list(catalogue, as_json=as_json)
    if as_toml:
        click.echo(_definition(catalogue, game), nl=False)
    else:
        chosen = catalogue.find_or_read(game)
        (_print_json if as_json else _print)(chosen, chosen_rules(chosen, rules_file, settings, catalogue))
    return 0


def _definition(catalogue: "Catalogue", name: str) -> str:
    from dicetray_scorer.definitions import game_name
    from dicetray_scorer.games import examples, starting_point

    if game_name(name) in examples().keys() - catalogue.games():
        return examples()[game_name(name)]
    return starting_point(catalogue.find_or_read(name))


def _list(catalogue: "Catalogue", *, as_json: bool) -> int:
    from dicetray_scorer.games import examples

    games = catalogue.games()
    width = max(map(len, games)) + 2
    for game in games.values():
        if as_json:
            _print_json(game, game.defaults)
        else:
            click.echo(f"{game.name:<{width}}{game.explain(game.defaults).partition('.')[0]}")
    if not as_json and (unused := [name for name in examples() if name not in games]):
        click.echo(f"\nExamples of own games, which --toml prints: {', '.join(unused)}")
    faults = catalogue.faults()
    for fault in faults:
        complain(fault)
    return FAULT if faults else 0


def _print_json(game: "type[Game]", in_force: "Rules") -> None:
    values = {setting.name: getattr(in_force, setting.name) for setting in in_force.settings()}
    print_json({"game": game.name, "rules": game.explain(in_force), "settings": values})


def _print(game: "type[Game]", in_force: "Rules") -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    for paragraph in (game.title, *game.explain(in_force).splitlines()):
        click.echo(textwrap.fill(paragraph, width) + "\n")
    for name, value, default, about in in_force.settings():
        changed = f" (changed from {default})" if value != default else ""
        click.echo(f"  {name + '=' + value:<22}  {about}{changed}")
