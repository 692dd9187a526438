from pathlib import Path

import click

from dicetray_core.files import parse_file
from dicetray_core.games.catalogue import Catalogue
from dicetray_firmware.cli.faults import FAULT, complain
from dicetray_firmware.cli.options import TEXT_FILE, data_option, json_option, print_result
from dicetray_firmware.display.words import standing
from dicetray_scorer import Join, Rename, ScorerError
from dicetray_scorer.errors import quoted
from dicetray_scorer.records import read_record
from dicetray_scorer.seats import OTHER_COMMAS


@click.command()
@click.argument("records", nargs=-1, required=True, metavar="RECORD...", type=TEXT_FILE)
@data_option
@json_option
def replay(records: tuple[Path, ...], data: Path, as_json: bool) -> int:
    """Play typed or exported games through, and show how each stands.

    \b
    Example:
      dicetray replay friday.txt
    """
    games, status = Catalogue(data).games(), 0
    for path in records:
        try:
            start, moves, game = parse_file(path, lambda text: read_record(text, games))
        except ScorerError as error:
            complain(error)
            status = FAULT
            continue
        joined = (move.name for move in moves if isinstance(move, Join))
        renamed = (move.new_name for move in moves if isinstance(move, Rename))
        for name in dict.fromkeys((*start.members, *joined, *renamed)):
            if set(name) & set(OTHER_COMMAS):
                complain(f'{path}: {quoted(name)} is read as one player: in a record, only "," parts names')
        words = f"{click.format_filename(path)}: {game.name}. {'. '.join(standing(game))}."
        print_result({"file": str(path), **game.summary()}, words, as_json)
    return status
