"""People at a table, for tests: they throw, lift, press and wait."""

from dataclasses import replace
from itertools import count

import numpy as np

from dicetray_core.games.journal import Journal, Source
from dicetray_core.table import Notice, Press, Table, Tick, Typed
from dicetray_scorer import GAMES, new_game, parse_move
from dicetray_vision import NO_DIE, Die, Rest, Rolling


class Players:
    def __init__(
        self, game="bones", names="Ann, Bo", source=Source.REAL, preferences=None, buttons=6, **settings
    ):
        if any(setting.name == "roll_off" for setting in GAMES[game].defaults.settings()):
            settings = {"roll_off": False, **settings}
        self.last_button = str(buttons)
        self.table = Table(Journal(new_game(game, names, **settings)), source, preferences)
        self.t = 0.0
        self.effects = []
        self.lying = []
        self.last = []
        self._ids = count(1)
        self.wait(0)

    def send(self, event):
        self.effects += self.table.handle(event)
        return self

    def wait(self, seconds=1.0):
        self.t += seconds
        return self.send(Tick(self.t))

    def press(self, buttons, gap=1.0):
        """Buttons with spaces between; one that ends in ! is held."""
        for button in buttons.split():
            name = button.rstrip("!")
            self.wait(gap).send(Press(self.t, name, held=name != button, last=name == self.last_button))
        return self

    def type(self, *lines):
        for line in lines:
            self.wait().send(Typed(self.t, parse_move(line)))
        return self

    def roll(self):
        return self.wait().send(Rolling(self.t))

    def throw(self, faces, leave=()):
        """Lift all but the dice at these places of the last throw, and throw.

        "2?6" is an unsure 2 whose next guess is 6, and "2/" a cocked one.
        """
        return self.roll().rest(faces, [die for die in self.lying if die not in self._at(leave)])

    def hold(self, faces):
        """Lift all but dice with these faces."""
        lifted = list(self.lying)
        for face in faces.split():
            lifted.remove(next(die for die in lifted if die.face == face))
        return self.rest("", lifted)

    def add(self, faces):
        return self.roll().rest(faces)

    def lift(self, places=None):
        return self.rest("", self.lying if places is None else self._at(places))

    def turn_over(self, place, face):
        """A lying die now shows another face, with no doubt about it."""
        (die,) = self._at([place])
        now = replace(die, face=face, sure=True, cocked=False)
        self.lying[self.lying.index(die)] = self.last[self.last.index(die)] = now
        return self

    def rest(self, faces="", lifted=(), gap=1.0):
        landed = [self._die(text) for text in faces.split()]
        lying = [die for die in self.lying if die not in lifted]
        self.wait(gap).send(Rest(self.t, tuple(landed), tuple(lying), tuple(lifted)))
        self.lying, self.last = lying + landed, landed or self.last
        return self

    def choose(self, *labels):
        self.press("undo!")
        return self.walk(*labels)

    def walk(self, *labels):
        for label in labels:
            for _ in range(40):
                if self.view.prompt.short == label:
                    break
                self.press("5")
            assert self.view.prompt.short == label
            self.press("keep")
        return self

    @property
    def view(self):
        return self.table.view()

    @property
    def game(self):
        return self.table.game

    @property
    def state(self):
        """Who is to play, with how many points in the turn, and then the scores."""
        return self.game.to_play, self.view.points, *self.game.scores.values()

    @property
    def moves(self):
        return "; ".join(map(str, self.table.journal.record().moves))

    @property
    def throws(self):
        return [" ".join(details["faces"]) for details in self.told("throw")]

    def told(self, event):
        return [each.details for each in self.effects if isinstance(each, Notice) and each.event == event]

    def _at(self, places):
        return [self.last[place - 1] for place in places]

    def _die(self, text):
        face, unsure, second = text.rstrip("/").partition("?")
        number = next(self._ids)
        guesses = tuple(dict.fromkeys([face, second or face, *self.game.dice.faces, NO_DIE]))
        box, crop = (50 * number, 0, 50 * number + 40, 40), np.zeros((4, 4, 3), np.uint8)
        return Die(face, 0.8 if unsure else 1.0, box, not unsure, text.endswith("/"), guesses, number, crop)
