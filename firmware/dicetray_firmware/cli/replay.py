from pathlib import Path

import click

from dicetray_firmware.cli.faults import FAULT, complain
from dicetray_firmware.cli.options import json_option, print_json


@click.command()
@click.argument(
    "records", nargs=-1, required=True, metavar="RECORD...", type=click.Path(path_type=Path, readable=False)
)
@json_option
def replay(records: tuple[Path, ...], as_json: bool) -> int:
    """Play typed or exported games through, and show how each stands.

    \b
    Example:
      dicetray replay friday.txt
    """
    import dicetray_scorer as scorer
    from dicetray_firmware.display.words import standing
    from dicetray_firmware.text_files import parse_file

    status = 0
    for path in records:
        try:
            game = parse_file(path, scorer.replay)
        except scorer.ScorerError as error:
            complain(error)
            status = FAULT
            continue
        if as_json:
            print_json({"file": str(path), **game.summary()})
        else:
            click.echo(f"{click.format_filename(path)}: {game.name}. {'. '.join(standing(game))}.")
    return status
