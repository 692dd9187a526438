"""The virtual tray shows the game's own dice, however they came about. The real model looks at it."""

import pytest

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.store import Store
from dicetray_core.table import Press, Table, Toss, Typed
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_scorer import new_game, parse_move
from dicetray_vision import Reader


class Watched:
    def __init__(self, store, data, game, *moves):
        journal = Journal(game)
        for move in moves:
            journal.play(Entry(parse_move(move)))
        self.now = 0.0
        self.loop = Loop(Table(journal, Source.VIRTUAL), store, lambda: self.now)
        self.tray = VirtualTray(2, self.loop.clock)
        self.vision = VisionWorker(self.tray, self.loop.table, data)
        self.loop.listeners.append(self.vision.follow)
        self.settle()

    def do(self, kind, *details):
        assert self.loop.apply(kind(self.now, *details)).refusal is None
        return self.settle()

    def settle(self):
        calm = 0
        while calm < 4:
            self.now += 1 / 10
            self.loop.step(0)
            for event in self.vision.look(self.now, self.tray.frame_at(self.now)):
                self.loop.apply(event)
            calm = 0 if self.loop.table.rolling else calm + 1
        return self

    def check(self):
        """Gives the faces, which have to be the same in the picture, its marks and the game."""
        places = self.loop.table.view().places
        read = Reader("pips").read(self.tray.frame_at(self.now)).dice
        assert {(die.id, die.face) for die in self.vision.dice} == {(each.die, each.face) for each in places}
        for die, mark in zip(read, self.vision.dice, strict=True):
            assert (die.face, die.centre) == (mark.face, pytest.approx(mark.centre, abs=12))
        return [each.face for each in places]


def test_it_follows_a_restart_a_typed_throw_a_toss_and_undo(tmp_path):
    with Store(tmp_path) as store:
        watched = Watched(store, tmp_path, new_game("yatzy", "Ann", roll_off=False), "throw 3 1 3 4 6")
        assert watched.check() == list("31346")
        watched.do(Typed, parse_move("keep 3 3")).do(Typed, parse_move("throw 2 2 5"))
        assert watched.check() == list("22533")
        assert watched.do(Press, "3").do(Toss).check()[2:] == list("533")
        assert watched.do(Press, "undo").check() == list("22533")
        assert watched.loop.table.journal.played == 4


def test_twelve_dice_are_thrown_and_read(tmp_path):
    with Store(tmp_path) as store:
        watched = Watched(store, tmp_path, new_game("roll", "Ann", dice=12)).do(Toss)
        assert len(faces := watched.check()) == 12
        assert watched.loop.table.game.scores == {"Ann": sum(map(int, faces))}
