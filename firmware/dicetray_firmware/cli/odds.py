import os
from pathlib import Path

import click

from dicetray_firmware.cli.options import (
    TEXT_FILE,
    data_option,
    json_option,
    print_result,
    rules_option,
    set_option,
)
from dicetray_firmware.cli.progress import progress_line


@click.command()
@click.argument("game", required=False)
@set_option
@rules_option
@click.option(
    "--scores", metavar="A,B", help="Push your luck: the totals, first that of whoever is about to throw."
)
@click.option("--throw", "faces", metavar="FACES", help="What to do with this throw.")
@click.option(
    "--turn",
    type=click.IntRange(0, 10**9),
    default=0,
    metavar="POINTS",
    help="Push your luck: what the turn had made before --throw.",
)
@click.option(
    "--against",
    multiple=True,
    metavar="FACES",
    help="Rounds: a hand on the table, once for each player before.",
)
@click.option(
    "--record",
    type=TEXT_FILE,
    metavar="FILE",
    help="In place of all the above: the position at the end of a record.",
)
@data_option
@json_option
def odds(
    game: str | None,
    settings: tuple[str, ...],
    rules_file: Path | None,
    scores: str | None,
    faces: str | None,
    turn: int,
    against: tuple[str, ...],
    record: Path | None,
    data: Path,
    as_json: bool,
) -> None:
    """Work out the odds of a game, or of a position in it.

    \b
    Examples:
      dicetray odds pig --scores 0,0
      dicetray odds bones --scores 5000,7000 --throw "1 5 2" --turn 200
      dicetray odds moguls --against "blue blue black" --throw "green green black"
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # On matrices this small, threads only spin.
    from dicetray_core.coach.cache import Cache
    from dicetray_core.files import parse_file
    from dicetray_core.games.catalogue import Catalogue
    from dicetray_firmware.cli.house_rules import chosen_rules
    from dicetray_scorer.odds import positions, reports
    from dicetray_scorer.records import read_record

    catalogue = Catalogue(data)
    with progress_line() as show:
        cache = Cache(data, lambda done: show(f"Solving: {done:.0%}"))
        if record:
            if game or settings or rules_file or turn or against or (scores, faces) != (None, None):
                raise click.UsageError("--record names the game, its rules and the position: give it alone")
            report = reports.of_position(
                parse_file(record, lambda text: read_record(text, catalogue.games())[2]), cache
            )
        elif game is None:
            raise click.UsageError("name a game, as in: dicetray odds bones")
        else:
            chosen = catalogue.find_or_read(game)
            rules = chosen_rules(chosen, rules_file, settings, catalogue)
            if turn or against or (scores, faces) != (None, None):
                position = positions.described(chosen, rules, scores, faces, turn, against)
                report = reports.of_position(position, cache)
            else:
                report = reports.of_rules(chosen, rules, cache)
    print_result(report.fields, "\n".join(report.lines), as_json)
