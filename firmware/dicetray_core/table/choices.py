"""The menu at the table: what it offers now, and what each of its choices does."""

from dataclasses import replace

from dicetray_core.games.journal import Journal, Source
from dicetray_core.table import events as e
from dicetray_core.table import turn_buttons
from dicetray_core.table.menu import (
    Action,
    Choice,
    Menu,
    Prefer,
    main_page,
)
from dicetray_core.table.tabletop import Tabletop
from dicetray_core.table.teaching import Teaching
from dicetray_scorer import Change, Game, Join, Leave


def main_menu(table: Tabletop) -> Menu:
    page = main_page(
        table.game,
        table.preferences,
        table.games,
        redo=table.can_redo,
        last_game=table.previous is not None,
        camera=table.source is Source.REAL and "camera" not in table.troubles,
        virtual=table.source is Source.VIRTUAL,
        installed=table.installed,
        presets=table.presets(),
    )
    return Menu(page)


def press(table: Tabletop, menu: Menu, button: str) -> None:
    choice = menu.press(button)
    table.menu = None if menu.closed else menu
    if choice is not None:
        _carry_out(table, choice)


def pick(table: Tabletop, labels: tuple[str, ...]) -> None:
    """Walk the main menu by its labels, as the page does, and leave it closed."""
    menu, table.menu = main_menu(table), None
    if (choice := menu.pick(labels)) is not None:
        _carry_out(table, choice)
    table.menu = None  # Choosing Redo opens the menu again.


def _carry_out(table: Tabletop, choice: Choice) -> None:
    match choice:
        case Game():
            table.switch(Journal(choice))
        case Join() | Leave() | Change():
            table.adjust(choice)
        case Prefer(name, value):
            table.preferences = replace(table.preferences, **{name: value})
            table.effects.append(table.preferences)
        case e.Teach() | e.Calibrate() | e.Care():
            table.effects.append(choice)
        case Action.REDO:
            turn_buttons.redo(table.turns)
            if table.can_redo:
                table.menu = main_menu(table)
        case Action.LAST_GAME if table.previous:
            table.switch(table.previous)
        case Action.REPORT:
            table.effects.append(e.Report(table.journal.record().text()))
        case Action.TEACH:
            table.teaching = Teaching(table.game.dice)
