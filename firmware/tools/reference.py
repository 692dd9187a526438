"""Writes the manual's reference of games, commands and settings, from the code that defines them."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import click

from dicetray_core.settings import Settings, schema
from dicetray_firmware.cli import dicetray
from dicetray_scorer.games import built_in_games

PAGE = Path(__file__).parents[2] / "docs/reference.md"
TEXT = """<!-- `make reference` writes this page. -->

# Reference

## Games

Each setting is shown with its default, and can be a [house rule](own-games.md#house-rules).
`dicetray rules GAME` says what each one means.

| Game | Is | Settings |
|---|---|---|
{games}

## Commands

`dicetray COMMAND --help` explains each option, with examples. `dicetray` alone plays.

| `dicetray` | Does | Options |
|---|---|---|
{commands}

## The tray's settings

Change them on the page. Or edit `settings.toml` in the [data folder](files.md#the-data-folder), and restart.
In that file, `camera.rotate` is `rotate` under `[camera]`. A wrong entry is named and ignored.
Its `version` is 1, and a Pi starts with [this sample](../hardware/settings.toml).

| Setting | Default | Meaning |
|---|---|---|
{settings}
"""


def games() -> Iterator[str]:
    for game in built_in_games():
        names = f" ({', '.join(game.other_names)})" if game.other_names else ""
        settings = " ".join(f"`{each.name}={each.default}`" for each in game.defaults.settings())
        yield f"| `{game.name}`{names} | {game.summary_line} | {settings} |"


def every_command(command: click.Command = dicetray, path: str = "dicetray") -> dict[str, click.Command]:
    """Every command and subcommand, by the words that call it."""
    found = {path: command}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            if subcommand := command.get_command(context, word):
                found |= every_command(subcommand, f"{path} {word}")
    return found


def commands() -> Iterator[str]:
    for path, command in every_command().items():
        if not isinstance(command, click.Group):
            arguments = command.collect_usage_pieces(click.Context(command))[1:]
            usage = " ".join([path.removeprefix("dicetray "), *arguments]).replace("|", r"\|")
            flags = " ".join(f"`{each.opts[0]}`" for each in command.params if isinstance(each, click.Option))
            yield f"| `{usage}` | {command.get_short_help_str(200).rstrip('.')} | {flags} |"


def settings() -> Iterator[str]:
    for name, default in schema.by_name(Settings()).items():
        section, _, key = name.rpartition(".")
        meaning = _docstrings(type(getattr(Settings(), section)) if section else Settings)[key]
        yield f"| `{name}` | {'' if default is None else f'`{json.dumps(default)}`'} | {meaning} |"


def _docstrings(section: type) -> dict[str, str]:
    """Python keeps no docstring of a field, so they are read from the source."""
    found = {}
    for before, after in pairwise(ast.iter_child_nodes(ast.parse(inspect.getsource(section)).body[0])):
        match before, after:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split()).rstrip(".")
    return found


def page() -> str:
    tables = {"games": games(), "commands": commands(), "settings": settings()}
    return TEXT.format(**{name: "\n".join(rows) for name, rows in tables.items()})


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
