import gc
import os
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from dicetray_firmware.cli.faults import complain
from dicetray_firmware.cli.options import (
    LAST,
    TEXT_FILE,
    data_option,
    json_option,
    print_json,
    rules_option,
    set_option,
)
from dicetray_firmware.host.signals import Signals, interrupt

if TYPE_CHECKING:
    from dicetray_firmware.system.appliance import Appliance
    from dicetray_firmware.web import WebServer


@click.command()
@click.argument("game", required=False)
@click.option("--players", metavar="NAMES", help="In seating order, with commas between. [default: P1,P2]")
@click.option(
    "--team", "teams", multiple=True, metavar="TEAM:NAMES", help="In place of --players, once a team."
)
@click.option(
    "--resume",
    type=int,
    is_flag=False,
    flag_value=LAST,
    metavar="[ID]",
    help="Play on in this game of the history. With no ID, in the last one if it is unfinished, even if"
    " a GAME is named.",
)
@set_option
@rules_option
@click.option(
    "--camera",
    "source",
    metavar="SOURCE",
    help="phone, pi, virtual, none, a webcam's number, an http:// stream or a video."
    " [default: the settings', or pi if there is one, else virtual]",
)
@click.option(
    "--presses",
    "presses_file",
    type=TEXT_FILE,
    metavar="FILE",
    help='Buttons to press, in lines like "12.40 bank".',
)
@click.option(
    "--host",
    metavar="ADDRESS",
    help="Where the page listens; 0.0.0.0 for the home network. [default: 127.0.0.1; for a phone, 0.0.0.0]",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The page's port; 0 for any. [default: 8080, or another if that is taken]",
)
@click.option(
    "--https-port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port for a phone's camera; 0 for any. [default: 8443, or another if that is taken]",
)
@click.option("--open", "open_page", is_flag=True, help="Open the page, where there is a browser.")
@click.option("--seed", type=int, metavar="N", help='For the dice of computer players, such as "Hard Bot".')
@data_option
@json_option
@click.pass_context
def play(
    context: click.Context,
    game: str | None,
    players: str | None,
    teams: tuple[str, ...],
    resume: int | None,
    settings: tuple[str, ...],
    rules_file: Path | None,
    source: str | None,
    presses_file: Path | None,
    host: str | None,
    port: int | None,
    https_port: int | None,
    open_page: bool,
    seed: int | None,
    data: Path,
    as_json: bool,
) -> None:
    """Play a game, and keep its score.

    Without a GAME, resume the unfinished one. `dicetray rules` lists the games.

    \b
    Examples:
      dicetray play bones --players Ann,Bo --set target=5000
      dicetray play bones --players Ann,Bo --camera phone
      dicetray play --resume 12
      dicetray play bones --team Red:Ann,Cy --team Blue:Bo,Di
      dicetray play bones --players "Ann,Hard Bot"
      dicetray play moguls --camera evening.mp4 --presses evening.presses --json
    """
    # The slow imports come after this, so that a signal during them ends play cleanly.
    signals = context.with_resource(Signals())
    gc.disable()  # Nearly all that start-up makes is kept, so looking for garbage would only slow it.
    context.call_on_close(gc.enable)
    from dicetray_core.files import parse_file
    from dicetray_core.games.catalogue import Catalogue
    from dicetray_core.games.opponents import Opponents
    from dicetray_core.games.presets import starters
    from dicetray_core.live_settings import preferences_of
    from dicetray_core.settings import load_settings
    from dicetray_core.settings.camera_sources import Kind, kind_of
    from dicetray_core.store import Store
    from dicetray_core.table import Table
    from dicetray_firmware.cli.game_request import GameRequest, resumed, seating, tell_the_way_back
    from dicetray_firmware.host.camera_choice import dice_source, open_source, usual_source
    from dicetray_firmware.host.coach import Coach
    from dicetray_firmware.host.loop import Loop
    from dicetray_firmware.host.outputs import Events
    from dicetray_firmware.host.presses import parse_presses
    from dicetray_firmware.host.tray import Tray

    # Ctrl-C must interrupt the reading of the files, since one may be a pipe that never ends.
    signals.call(interrupt)
    if resume and (game or players or teams or settings or rules_file):
        raise click.UsageError("a resumed game keeps its players and rules: give --resume ID without them")
    catalogue = Catalogue(data)
    request = GameRequest(game, seating(players, teams), rules_file, settings, catalogue)
    presses = parse_file(presses_file, parse_presses) if presses_file else []
    signals.call(None)
    is_video = bool(source and kind_of(source) is Kind.VIDEO)
    with ExitStack() as stack:
        if is_video and context.get_parameter_source("data") is not ParameterSource.COMMANDLINE:
            data = Path(stack.enter_context(TemporaryDirectory()))
        store = stack.enter_context(Store(data))
        tray_settings = load_settings(data, warn=lambda _: None)  # The running tray tells of faults.
        journal, previous = resumed(store, resume) or request.journals(store, kiosk=tray_settings.kiosk)
        # A camera from the settings is tried again and again, since there may be nobody there to mend it.
        keep_trying, source = not source, source or usual_source(tray_settings)
        camera = open_source(source, tray_settings, keep_trying=keep_trying)
        if camera:
            stack.enter_context(camera)
        table = Table(
            journal, dice_source(source), preferences_of(tray_settings), previous, games=catalogue.games
        )
        if request.undecided and not is_video:
            table.offer_games()
        table.opponents = Opponents(seed)
        table.presets = lambda: starters(data, catalogue.games)
        # A video's clock starts at 0, so the loop's does too: one event stamped by the real clock would put
        # the table past the video's end.
        loop = Loop(table, store, (lambda: 0.0) if is_video else time.monotonic)
        stack.enter_context(Coach(loop, data))
        wants_page = not is_video or open_page or (host, port) != (None, None)
        web = _open_server(stack, host, port, https_port, for_phone=source == "phone") if wants_page else None
        addresses = {"url": web.url} if web else {}
        if web and source == "phone":
            addresses |= _admit_phones(web, data, aloud=as_json, required=https_port is not None)
        if web and open_page:
            _open_in_browser(web.url)
        if as_json:
            print_json({"event": "start", "t": 0.0, **journal.game.summary(), **addresses})
            loop.listeners.append(Events(print_json, origin=loop.clock()))
        tell_the_way_back(loop, store, resume, aloud=not as_json)
        gc.freeze()  # A full collection would walk all that the libraries have loaded, and hold up a throw.
        gc.enable()
        stack.callback(gc.unfreeze)
        signals.call(loop.stop)
        # After a signal in start-up nothing runs, or an unplayed game would replace the unfinished one.
        if not loop.stopped:
            appliance = _start_appliance(data) if web and web.public else None
            Tray(loop, source, data, draw=not as_json, web=web, appliance=appliance).run(camera, presses)
    if as_json:
        print_json({"event": "end", **table.view().summary()})
    if store.unsaved:
        from dicetray_firmware.cli.unsaved import hand_over_unsaved

        hand_over_unsaved(store, data)
    if is_video and loop.stopped:
        raise KeyboardInterrupt


def _start_appliance(data: Path) -> "Appliance | None":
    """Only the installed service has this variable, so no other tray touches the network or the power."""
    if not (program := os.environ.get("DICETRAY_INSTALLED")):
        return None
    from dicetray_firmware.system.appliance import Appliance

    return Appliance.start(Path(program), data)


def _open_server(
    until: ExitStack, host: str | None, port: int | None, https_port: int | None, *, for_phone: bool
) -> "WebServer | None":
    """Listen for the page. A failure stops play only if an address or a phone was asked for."""
    from dicetray_firmware.web import WebError, WebServer

    try:
        return until.enter_context(WebServer(host, port, https_port, for_phone=for_phone))
    except WebError as error:
        if for_phone or (host, port) != (None, None):
            raise click.UsageError(str(error)) from None
        complain(f"warning: playing without the page: {error}")
        return None


def _admit_phones(web: "WebServer", data: Path, *, aloud: bool, required: bool) -> dict[str, str]:
    """Start HTTPS, and return the QR code's link for `--json`. Photos and other senders work without it."""
    from dicetray_firmware.web import WebError

    try:
        web.admit_phones(data)
    except WebError as error:
        if required:
            raise click.UsageError(str(error)) from None
        complain(f"warning: no phone can stream: {error}")
    link = web.invitations.link()
    if aloud:
        complain(f"listening on {web.phone_reach}")
    return {"phone_url": link} if link else {}


def _open_in_browser(url: str) -> None:
    """Open the page only on a desktop. Elsewhere Python would start a text browser in this terminal."""
    import webbrowser

    if sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
