from pathlib import Path

import click

from dicetray_core.games.catalogue import Catalogue
from dicetray_firmware.cli.house_rules import chosen_rules
from dicetray_firmware.cli.options import (
    data_option,
    json_option,
    print_result,
    rules_option,
    set_option,
)
from dicetray_scorer.moves import split_faces


@click.command()
@click.argument("game")
@click.argument("faces", nargs=-1, metavar="FACE...")
@set_option
@rules_option
@data_option
@json_option
def score(
    game: str,
    faces: tuple[str, ...],
    settings: tuple[str, ...],
    rules_file: Path | None,
    data: Path,
    as_json: bool,
) -> None:
    """Say what one throw is worth, and why.

    \b
    Examples:
      dicetray score bones 4 4 4 1 2
      dicetray score moguls blue black double --set style=poker
    """
    catalogue = Catalogue(data)
    chosen = catalogue.find_or_read(game)
    worth = chosen.score(split_faces(" ".join(faces)), chosen_rules(chosen, rules_file, settings, catalogue))
    print_result({"points": worth.points, "name": worth.name}, worth, as_json)
