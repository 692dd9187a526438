"""What the monkey has reached, against all that the product says there is to reach."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from dicetray_core.command_table import COMMANDS
from dicetray_core.core import Update
from dicetray_core.games.opponents import STRENGTHS, strength_of
from dicetray_core.table import Preferences, Question, Table
from dicetray_core.table.events import Teach
from dicetray_core.table.menu import Page, main_page
from dicetray_firmware.display.tunes import TUNES
from dicetray_firmware.web.commands import frames
from dicetray_scorer import GAMES, new_game

ROUTE_NAMES = {
    f"{route.method} " + re.sub(r"\{(\w+):(?:[^{}]|\{[^{}]*\})+\}", r"{\1}", route.path): route
    for route in COMMANDS.values()
}
"""The commands by their routes, with each placeholder's pattern left out."""


class Coverage:
    def __init__(self) -> None:
        self._reached: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, subject: str, *names: object) -> None:
        self._reached[subject].update(str(name) for name in names if name)

    def total(self, subject: str) -> int:
        return self._reached[subject].total()

    def watch(self, update: Update, table: Table) -> None:
        view, game = update.view, update.view.game
        for notice in update.notices:
            self.add("events", notice.event, notice.details.get("cue"))
            if notice.event in ("throw", "win"):
                self.add("throws" if notice.event == "throw" else "games won", game.name)
            if notice.event == "throw":
                self.add("computers' throws", strength_of(str(notice.details["player"])))
                self.add(
                    "throws with",
                    game.in_teams and "teams",
                    table.preferences.kiosk and "a kiosk",
                    game.phase,
                )
        self.add("lessons", *(effect.step for effect in update.effects if isinstance(effect, Teach)))
        self.add("questions", view.question, view.waiting and "throws waiting", view.hint and "a hint")
        if view.prompt and view.prompt.title and not table.teaching:
            self.add("menu pages", view.prompt.title)
            self.add("menu items", view.prompt.title == "Menu" and view.prompt.short)

    def lines(self) -> Iterator[str]:
        for subject, counts in sorted(self._reached.items()):
            yield f"{subject}: " + ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))

    def missed(self) -> list[str]:
        return [
            f"{name} ({subject})"
            for subject, names in _reachable().items()
            for name in sorted(set(names))
            if not self._reached[subject][name]
        ]


def _reachable() -> dict[str, Iterable[str]]:
    menus = [
        main_page(
            new_game(name, ["A", "B", "C"]),
            Preferences(),
            lambda: GAMES,
            redo=True,
            last_game=True,
            camera=True,
            virtual=False,
            presets={"Friday": lambda: new_game("pig", ["A"])},
        )
        for name in GAMES
    ]
    items = [item for menu in menus for item in menu.options.items()]
    return {
        "throws": GAMES,
        "games won": (name for name, game in GAMES.items() if not game.endless),
        "throws with": ("teams", "a kiosk", "roll-off", "last turn", "sudden death"),
        "computers' throws": STRENGTHS,
        # Only a game from another package has "choose".
        "events": {*map(str, TUNES), "join", "leave", "rename", "order", "change"} - {"choose"},
        "adjusted during": Question,
        "lessons": ("show", "finish", "cancel", "undo"),
        "questions": (*Question, "throws waiting", "a hint"),
        "menu items": (label for label, _ in items),
        "menu pages": (page.title for _, page in items if isinstance(page, Page)),
        # The monkey is its own vision worker, so frames are always refused. test_phone.py sends them.
        "routes": (
            name for name, route in ROUTE_NAMES.items() if route.function not in (frames.frame, frames.aim)
        ),
        "refused routes": (name for name, route in ROUTE_NAMES.items() if route.method == "POST"),
        "reports": ("saved from the menu", "fetched", "made for the page"),
        "ways out": (
            "teaching",
            "the menu",
            "the boxes",
            "rolling",
            "the end",
            *(f"{each}?" for each in Question),
        ),
    }
