import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from dicetray_core.history import KINDS, History, back_up, backups, delete_game, delete_player, reset_dice
from dicetray_core.history.queries import PastGame
from dicetray_core.store import StoreError, database
from dicetray_firmware.cli.options import data_option, json_option, print_json, set_option
from dicetray_firmware.cli.progress import progress_line
from dicetray_scorer.rules import split_setting

_file_argument = click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
_yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


class _History(click.Group):
    """With no subcommand it lists the games, and options may come before the subcommand."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        place = 0
        while place < len(args) and args[place].startswith("-"):
            place += 2 if args[place] in ("--data", "--last", "--player") else 1
        if place < len(args):
            args = [args[place], *args[:place], *args[place + 1 :]]
        else:
            args = ["--help"] if {"-h", "--help"} & set(args) else ["games", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_History)
def history() -> None:
    """Past games, players' figures, and whether the dice are fair. With no command, it lists the games.

    \b
    Examples:
      dicetray history --last 5
      dicetray history export 12 > evening.txt
      dicetray history export --help
    """


@history.command()
@click.option("--last", type=click.IntRange(1), default=20, metavar="N", help="How many. [default: 20]")
@click.option("--player", metavar="NAME", help="Only this player's.")
@data_option
@json_option
def games(last: int, player: str | None, data: Path, as_json: bool) -> None:
    """List past games, the latest first. This is the default.

    \b
    Example:
      dicetray history games --player Ann --last 5
    """
    found = History(data).games(last, player=player)
    if as_json:
        for game in found:
            print_json(asdict(game))
    else:
        _print_games(found)
    _require_all_saved(data, "this list is not whole:")


def _print_games(found: Sequence[PastGame]) -> None:
    rows = [
        (
            game.id,
            game.started,
            game.game,
            "unfinished" if game.unfinished else ", ".join(game.winners),
            ", ".join(
                [f"{name} {score}" for name, score in game.scores.items()]
                + [f"{name} {score} (left)" for name, score in game.left.items()]
                or game.players
            ),
        )
        for game in found
    ]
    _table(("Id", "Started", "Game", "Won by", "Players"), rows)
    if unfinished := [game.id for game in found if game.unfinished]:
        click.echo(f"\nTo play on: dicetray play --resume {unfinished[0]}")


@history.command()
@data_option
@json_option
def players(data: Path, as_json: bool) -> None:
    """Each player's wins, best turn and bust rate.

    \b
    Example:
      dicetray history players
    """
    tallies = History(data).tallies()
    if as_json:
        for each in tallies:
            print_json(asdict(each))
    rows = [
        (
            *(each.player, each.game, each.games, each.wins, each.turns),
            "" if each.best_turn is None else each.best_turn,
            "" if each.bust_rate is None else f"{each.bust_rate:.0%}",
        )
        for each in tallies
    ]
    if not as_json:
        _table(("Player", "Game", "Finished", "Wins", "Turns", "Best turn", "Busts"), rows)
    _require_all_saved(data, "these figures are not whole:")


@history.command()
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False), required=False)
@set_option
@click.option("--reset", is_flag=True, help="Count from nothing again, for a new set of this kind.")
@_yes_option
@data_option
@json_option
def dice(
    kind: str | None, settings: tuple[str, ...], reset: bool, yes: bool, data: Path, as_json: bool
) -> None:
    """Say whether the dice are fair.

    \b
    Examples:
      dicetray history dice
      dicetray history dice astragali --set chances=12,38,38,12
      dicetray history dice pips --reset
    """
    if (reset or settings) and kind is None:
        raise click.UsageError(f"name the kind of dice: {', '.join(KINDS)}")
    past, changes = History(data), dict(map(split_setting, settings))
    if reset and kind:
        _confirm(f"Forget how {past.fairness(kind, changes).dice} dice of the old set fell?", yes)
        reset_dice(data, kind)
    for found in (past.fairness(each, changes) for each in ([kind] if kind else KINDS)):
        if as_json:
            print_json({**asdict(found), "text": found.text})
            continue
        click.echo(f"{found.kind.capitalize()}: {found.text}")
        rows = [
            (
                *(each.face, each.count, f"{each.rate:.1%}"),
                *(f"{each.low:.1%} to {each.high:.1%}", f"{each.assumed:.1%}"),
            )
            for each in found.faces
        ]
        if found.dice:
            _table(("Face", "Count", "Measured", "Could be", "Assumed"), rows)
    _require_all_saved(data, "these figures are not whole:")


@history.command()
@click.argument("game_id", type=int, metavar="ID")
@data_option
def export(game_id: int, data: Path) -> None:
    """Print a game as a record.

    \b
    Example:
      dicetray history export 12 > evening.txt
    """
    click.echo(History(data).journal(game_id).record().text().encode(), nl=False)
    _require_all_saved(data, "this record may not be whole:")


@history.command()
@data_option
def csv(data: Path) -> None:
    """Print the results of all finished games, for a spreadsheet.

    \b
    Example:
      dicetray history csv > results.csv
    """
    click.echo(History(data).results_csv().encode(), nl=False)
    _require_all_saved(data, "this list is not whole:")


@history.command()
@_file_argument
@data_option
def backup(file: Path, data: Path) -> None:
    """Copy all games, own games, presets, settings and taught dice to a new file.

    \b
    Example:
      dicetray history backup games-backup.sqlite
    """
    back_up(data, file)
    _require_all_saved(data, f"{file} was written, but")
    click.echo(f"Backed up to {file}.")


@history.command()
@_file_argument
@click.option("--hardware", is_flag=True, help="Its wiring, camera, calibration and network settings too.")
@data_option
def restore(file: Path, hardware: bool, data: Path) -> None:
    """Add what a backup holds to what is here.

    \b
    Example:
      dicetray history restore last-year.sqlite
    """
    with progress_line() as show:
        restored = backups.restore(data, file, lambda done: show(f"Restoring: {done:.0%}"), hardware=hardware)
    click.echo(restored)
    if restored.concerns_a_playing_tray and database.is_played_on(data):
        click.echo("Restart the tray to use them all.")


@history.command()
@click.argument("game_id", type=int, metavar="[ID]", required=False)
@click.option("--player", metavar="NAME", help="In place of a game.")
@_yes_option
@data_option
def delete(game_id: int | None, player: str | None, yes: bool, data: Path) -> None:
    """Delete a game, or a player's name and figures.

    \b
    Examples:
      dicetray history delete 12
      dicetray history delete --player Ann
    """
    if game_id is not None and player is None:
        game = History(data).game(game_id)
        _confirm(f"Delete {game} for good?", yes)
        delete_game(data, game_id)
        click.echo(f"Deleted game {game_id}, {game}.")
    elif player is not None and game_id is None:
        name = History(data).spellings(player)[0]
        _confirm(History(data).deletion_of(name), yes)
        count = delete_player(data, name)
        click.echo(f"Deleted {name} from {count} {'game' if count == 1 else 'games'}.")
    else:
        raise click.UsageError("name a game by its id, or a player with --player")


def _require_all_saved(data: Path, opening: str) -> None:
    if database.has_unsaved_games(data):
        where = "Its page has them all, under More, History"
        raise StoreError(f"{opening} the playing tray holds games that it could not save. {where}")


def _confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not (sys.stdin and sys.stdin.isatty()):
        raise click.UsageError(f"{question} It cannot be undone: add --yes")
    click.confirm(question, abort=True)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [headings, *([str(cell) for cell in row] for row in rows)]
    if len(cells) == 1:
        click.echo("No games yet.")
        return
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))
