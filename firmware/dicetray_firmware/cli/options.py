"""Options that several commands share."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

KINDS = ("pips", "moguls", "astragali")  # Spelt out, since asking the scorer would slow `play --help`.
FOLDER = click.Path(file_okay=False, path_type=Path)
TEXT_FILE = click.Path(path_type=Path, readable=False)
"""Click does not check it, since `parse_file` names the fault of a file that cannot be read."""
LAST = 0
"""The value of `--resume` when it is given no id. No game has this id."""


def users_data_folder() -> Path:
    """The folder that is used when `--data` names none. It may not exist yet."""
    from platformdirs import user_data_path

    return user_data_path("dicetray", appauthor=False)


data_option = click.option(
    "--data",
    type=FOLDER,
    metavar="DIR",
    envvar="DICETRAY_DATA",
    callback=lambda _context, _option, data: data or users_data_folder(),
    help="The folder of saved games, settings and taught dice. [default: $DICETRAY_DATA, or the user's own]",
)
dice_option = click.option(
    "--dice",
    type=click.Choice(KINDS, case_sensitive=False),
    default="pips",
    show_default=True,
    help="The kind of dice.",
)
camera_option = click.option(
    "--camera", metavar="SOURCE", help="pi, virtual, a webcam's number or a video. [default: from settings]"
)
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
    type=TEXT_FILE,
    metavar="FILE",
    help="House rules, as TOML. --set overrides them.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def print_json(fields: Mapping[str, object]) -> None:
    click.echo(json.dumps(fields))


def print_result(fields: Mapping[str, object], words: object, as_json: bool) -> None:
    click.echo(json.dumps(fields) if as_json else words)
