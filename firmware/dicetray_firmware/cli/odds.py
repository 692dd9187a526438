import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dicetray_firmware.cli.house_rules import chosen_rules, rules_option, set_option
from dicetray_firmware.cli.options import data_folder, data_option, json_option, print_json
from dicetray_firmware.cli.progress import progress_line

if TYPE_CHECKING:
    from dicetray_firmware.coach.reports import Report
    from dicetray_scorer import Game


@click.command()
@click.argument("game", required=False)
@set_option
@rules_option
@click.option("--scores", metavar="A,B", help="Bones: the totals, first that of whoever is about to throw.")
@click.option("--throw", "faces", metavar="FACES", help="Bones, Moguls: what to do with this throw.")
@click.option(
    "--turn",
    type=click.IntRange(0, 10**9),
    default=0,
    metavar="POINTS",
    help="Bones: what the turn had made before --throw.",
)
@click.option(
    "--against",
    multiple=True,
    metavar="FACES",
    help="Moguls: a hand on the table, once for each player before.",
)
@click.option(
    "--record",
    type=click.Path(path_type=Path, readable=False),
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
    data: Path | None,
    as_json: bool,
) -> None:
    """Work out the odds of bones, moguls or astragali.

    \b
    Examples:
      dicetray odds bones --scores 5000,7000
      dicetray odds bones --scores 5000,7000 --throw "1 5 2" --turn 200
      dicetray odds moguls --against "blue blue black" --throw "green green black"
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # On matrices this small, threads only spin.
    from dicetray_firmware.coach import positions, reports
    from dicetray_firmware.text_files import parse_file
    from dicetray_scorer import find_game, replay

    if record:
        if game or settings or rules_file or turn or against or (scores, faces) != (None, None):
            raise click.UsageError("--record names the game, its rules and the position: give it alone")
        report = _solve(parse_file(record, replay), data_folder(data))
    elif game is None:
        raise click.UsageError("name a game, as in: dicetray odds bones")
    else:
        chosen = find_game(game)
        rules = chosen_rules(chosen, rules_file, settings)
        if turn or against or (scores, faces) != (None, None):
            position = positions.described(chosen, rules, scores, faces, turn, against)
            report = _solve(position, data_folder(data))
        else:
            report = reports.of_rules(chosen, rules)
    if as_json:
        print_json(report.fields)
    else:
        click.echo("\n".join(report.lines))


def _solve(position: "Game", data: Path) -> "Report":
    from dicetray_firmware.coach import reports

    with progress_line() as show:
        return reports.of_position(position, data, lambda done: show(f"Solving: {done:.0%}"))
