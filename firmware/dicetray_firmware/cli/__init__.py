"""The `dicetray` command. Each command is a module here, which is imported only when it is called for."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from dicetray_firmware import INTERRUPTED
from dicetray_firmware.cli.faults import FAULT, complain, is_users_fault

COMMANDS = {
    "play": "Play a game, and keep its score.",
    "demo": "Watch a short game play itself on the virtual tray.",
    "score": "Say what one throw is worth, and why.",
    "replay": "Play typed or exported games through, and show how each stands.",
    "rules": "Print a game's rules, with the settings in force.",
    "odds": "Work out the odds of a game, or of a position in it.",
    "history": "Past games, players' figures, and whether the dice are fair.",
    "read": "Read the dice in pictures, or each throw of a video or a fault report.",
    "teach": "Teach the tray your own set of dice or bones.",
    "calibrate": "Find the tray's edge, and check focus, light and die size.",
    "doctor": "Try every part of the tray, and name the fix for each fault.",
}
"""Module NAME defines the click command NAME. Its first sentence is here too, so `--help` need load none."""
BROKEN_PIPE = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"there is no command {cmd_name!r}; the commands are {', '.join(COMMANDS)}")
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dicetray", message="dicetray %(version)s")
def dicetray() -> None:
    """A dice tray that keeps score. With no command, it plays.

    \b
    Examples:
      dicetray demo
      dicetray play bones --players Ann,Bo
      dicetray score --help
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "play")
    try:
        # Click's own main is avoided, because it ends both Ctrl-C and a closed pipe with status 1.
        with dicetray.make_context("dicetray", words) as context:
            return int(dicetray.invoke(context) or 0)
    except click.exceptions.Exit as end:
        return end.exit_code
    except (KeyboardInterrupt, click.Abort):
        if sys.stderr and sys.stderr.isatty():
            click.echo(err=True)  # A new line keeps the shell's prompt from following the ^C.
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output at exit, which would fail again on the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except Exception as error:
        if not is_users_fault(error):
            raise
        complain(error)
        return FAULT
