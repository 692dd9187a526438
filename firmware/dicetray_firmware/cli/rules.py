import shutil
import textwrap
from pathlib import Path

import click

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.languages import LANGUAGES, Translator
from dicetray_firmware.cli.faults import FAULT, complain
from dicetray_firmware.cli.house_rules import chosen_rules
from dicetray_firmware.cli.options import (
    data_option,
    json_option,
    print_json,
    rules_option,
    set_option,
)
from dicetray_messages import say
from dicetray_scorer import Game, Rules
from dicetray_scorer.definitions import game_name
from dicetray_scorer.games import examples, starting_point


@click.command()
@click.argument("game", required=False)
@set_option
@rules_option
@click.option("--toml", "as_toml", is_flag=True, help="Print the game's definition, to start your own from.")
@click.option("--language", default="en", metavar="CODE", help="Print them in this language, such as de.")
@data_option
@json_option
def rules(
    game: str | None,
    settings: tuple[str, ...],
    rules_file: Path | None,
    as_toml: bool,
    language: str,
    data: Path,
    as_json: bool,
) -> int:
    """Print a game's rules, with the settings in force. Without a game, list the games.

    \b
    Examples:
      dicetray rules
      dicetray rules bones --set target=5000
      dicetray rules yatzy --language de
      dicetray rules farkle --toml > ours.toml
    """
    if (translated := Translator(language.lower())).language not in LANGUAGES:
        raise click.UsageError(f"there is no language {language!r}: choose from {', '.join(LANGUAGES)}")
    if game is None and (settings or rules_file or as_toml):
        raise click.UsageError(
            "name the game to print" if as_toml else "name the game that these settings are for"
        )
    if as_toml and (settings or rules_file or as_json):
        raise click.UsageError("--toml prints the definition as it is: leave out --set, --rules and --json")
    catalogue = Catalogue(data)
    if game is None:
        return _list(catalogue, translated, as_json=as_json)
    if as_toml:
        click.echo(_definition(catalogue, game), nl=False)
    else:
        chosen = catalogue.find_or_read(game)
        in_force = chosen_rules(chosen, rules_file, settings, catalogue)
        if as_json:
            _print_json(chosen, in_force)
        else:
            _print(chosen, in_force, translated)
    return 0


def _definition(catalogue: Catalogue, name: str) -> str:
    if game_name(name) in examples().keys() - catalogue.games():
        return examples()[game_name(name)]
    return starting_point(catalogue.find_or_read(name))


def _list(catalogue: Catalogue, translated: Translator, *, as_json: bool) -> int:
    games = catalogue.games()
    width = max(map(len, games)) + 2
    for game in games.values():
        if as_json:
            _print_json(game, game.defaults)
        else:
            click.echo(f"{game.name:<{width}}{translated(game.explain(game.defaults)).partition('.')[0]}")
    if not as_json and (unused := [name for name in examples() if name not in games]):
        note = say("Examples of own games, which --toml prints: {names}", names=", ".join(unused))
        click.echo(f"\n{translated(note)}")
    faults = catalogue.faults()
    for fault in faults:
        complain(fault)
    return FAULT if faults else 0


def _print_json(game: type[Game], in_force: Rules) -> None:
    values = {setting.name: getattr(in_force, setting.name) for setting in in_force.settings()}
    print_json({"game": game.name, "rules": game.explain(in_force), "settings": values})


def _print(game: type[Game], in_force: Rules, translated: Translator) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    for paragraph in (translated(game.title), *translated(game.explain(in_force)).splitlines()):
        click.echo(textwrap.fill(paragraph, width) + "\n")
    for name, value, default, about, words in in_force.settings():
        if value != default:
            about = say("{about} (changed from {default})", about=about, default=default)
        to_type = f" [{'|'.join(words)}]" if words and translated(about) != about else ""
        click.echo(f"  {name + '=' + value:<22}  {translated(about)}{to_type}")
