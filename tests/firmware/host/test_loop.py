import os
import threading
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin
from luma.led_matrix.device import max7219

from dicetray_core.command_table import Call
from dicetray_core.commands.history import resume
from dicetray_core.commands.play import pressed
from dicetray_core.games.journal import Journal
from dicetray_core.roles import Role
from dicetray_core.settings import Settings
from dicetray_core.store import Store, copies, database, rows
from dicetray_core.table import Press, Table, Typed
from dicetray_core.table.events import Said, Start
from dicetray_firmware.display import glyphs
from dicetray_firmware.host.debouncer import Debouncer, Edge
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.outputs import log_warnings
from dicetray_firmware.host.panel import Panel
from dicetray_firmware.host.presses import Keyboard, parse_presses
from dicetray_scorer import ScorerError, new_game, parse_move
from dicetray_vision import Die, Rest


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


class Spi:
    broken = False

    def open(self, *_): ...

    def close(self): ...

    def writebytes(self, _):
        if self.broken:
            raise OSError(5, "Input/output error")


@pytest.fixture
def loop(tmp_path):
    with Store(tmp_path) as store:
        yield Loop(Table(Journal(new_game("bones", "Ann, Bo", roll_off=False))), store, Clock())


def landing(t, faces):
    return Rest(t, tuple(Die(face, 1, (n, 0, n + 1, 1), id=n + 1) for n, face in enumerate(faces)))


def test_a_turn_from_the_pins_to_the_pixels_that_luma_is_given(loop, monkeypatch):
    given, display = [], max7219.display
    monkeypatch.setattr(max7219, "display", lambda chain, image: (given.append(image), display(chain, image)))
    settings, pins = Settings(), MockFactory(pin_class=MockPWMPin)

    def push(button, seconds=0.1):
        pin = pins.pin(settings.pins.buttons[button])
        for drive, wait in ((pin.drive_low, seconds), (pin.drive_high, 1)):
            drive()
            loop.step(0)
            loop.clock.now += wait
        loop.step(0)

    def shows(words, top, left, large=False):
        dots = glyphs.text(words, large=large)
        return np.array_equal(np.array(given[-1])[top:, left:][: len(dots), : dots.shape[1]], dots)

    def marked():
        return [
            place + 1 for place, column in enumerate((1, 8, 15, 22, 28)) if given[-1].getpixel((column, 23))
        ]

    with Panel(loop, settings, pins, Spi()) as panel:
        loop.listeners.append(panel)
        loop.post(landing(0, "66612"))
        loop.step(0)
        assert (shows("Ann", 0, 0), shows("700", 8, 7, large=True), marked()) == (True, True, [1, 2, 3, 4])
        push("4")
        assert (shows("600", 8, 7, large=True), marked()) == (True, [1, 2, 3])
        push("keep")
        loop.post(landing(loop.clock.now, "52"))
        push("bank")
        assert (shows("650", 0, 21), shows("+650", 8, 4, large=True)) == (True, True)
        push("undo", seconds=1)
        assert shows("Menu", 0, 7)
    assert loop.table.game.scores == {"Ann": 650, "Bo": 0}


def test_failing_leds_are_reported_once_and_play_goes_on(loop):
    warnings, spi = [], Spi()
    with Panel(loop, Settings(), MockFactory(pin_class=MockPWMPin), spi) as panel:
        loop.listeners += [
            panel,
            lambda update: warnings.extend(n for n in update.notices if n.event == "warning"),
        ]
        spi.broken = True
        for event in (landing(0, "12345"), Press(1, "bank"), Press(2, "undo"), Press(3, "bank")):
            loop.post(event)
            loop.step(0)
    assert (loop.table.game.scores["Ann"], len(warnings)) == (1000, 1)
    assert "SPI" in loop.table.view().troubles["LEDs"]


def test_leds_that_fail_at_start_up_are_tried_again(loop):
    spi = Spi()
    spi.broken = True
    with Panel(loop, Settings(), MockFactory(pin_class=MockPWMPin), spi) as panel:
        loop.listeners.append(panel)
        troubles = []
        for loop.clock.now, spi.broken in ((0, True), (1, True), (5, False), (6, False)):
            loop.step(0)
            troubles.append("LEDs" in loop.table.troubles)
    assert troubles == [False, True, True, False]


@pytest.mark.parametrize("at_start", [True, False])
def test_a_stuck_bank_is_named_and_passes_no_turn(loop, at_start):
    loop.post(Edge(0, "bank", down=True, ignored=at_start))
    for loop.clock.now in range(20):
        loop.step(0)
    assert "BANK is stuck" in loop.table.troubles["button"]
    loop.post(Edge(20, "bank", down=False))
    loop.step(0)
    assert (loop.table.game.to_play, loop.table.troubles) == ("Ann", {})


@pytest.mark.parametrize(("seconds", "to_play"), [(1, "Bo"), (2.9, "Bo"), (3.1, "Ann")])
def test_a_held_bank_asks_to_be_let_go_and_passes_then(loop, seconds, to_play):
    loop.post(Edge(0, "bank", down=True))
    loop.clock.now = 0.8
    loop.step(0)
    assert (loop.table.game.to_play, loop.table.view().message) == ("Ann", "let go")
    loop.post(Edge(seconds, "bank", down=False))
    loop.step(0)
    assert loop.table.game.to_play == to_play


@pytest.mark.parametrize(("period", "taps", "fault"), [(0.05, 1, "chatters"), (0.15, 20, "")])
def test_chatter_is_one_tap_and_a_quick_finger_is_many(period, taps, fault):
    debouncer = Debouncer()
    edges = [Edge(n * period / 2, "undo", down=n % 2 == 0) for n in range(40)]
    assert sum(len(debouncer.edge(edge)) for edge in edges) == taps
    assert fault in debouncer.fault(edges[-1].t) if fault else not debouncer.fault(edges[-1].t)
    assert debouncer.edge(Edge(9, "undo", True)) + debouncer.edge(Edge(9.1, "undo", False)) == [
        pressed(9.1, "undo")
    ]
    assert not debouncer.fault(9.1)


def test_a_throw_that_is_reopened_stays_saved_until_the_question_is_answered(loop):
    loop.apply(landing(0, "11534"))
    loop.apply(first := landing(1, "15"))
    straggler = Die("5", 0.6, (9, 0, 10, 1), sure=False, guesses=("5", "3"), id=9)
    assert loop.apply(Rest(2, (straggler,), first.landed)).view.question
    assert loop.store.latest().record().moves[-1] == parse_move("throw 1 5")
    loop.apply(Press(3, "keep"))
    assert loop.store.latest().record().moves[-1] == parse_move("throw 1 5 5")


def test_a_log_that_cannot_be_written_does_not_stop_play(loop, monkeypatch):
    loop.listeners.append(log_warnings)
    monkeypatch.setattr("sys.stderr", SimpleNamespace(write=lambda _: os.write(-1, b"")))
    assert loop.apply(Said(0, "the disk is full", warning=True)).view.message


def test_events_apply_in_time_order(loop):
    loop.post(Press(2, "bank"))
    loop.post(landing(1, "12345"))
    loop.step(0)
    assert loop.table.game.scores["Ann"] == 1000


def test_a_move_is_on_disk_before_it_is_shown(loop):
    on_disk = []
    loop.listeners.append(lambda update: on_disk.append(loop.store.latest().game == update.view.game))
    loop.apply(landing(0, "12345"))
    loop.apply(Press(1, "bank"))
    assert on_disk == [True, True]


def test_a_move_is_in_the_mirror_before_it_is_answered(loop):
    for played, event in enumerate([landing(0, "12345"), Press(1, "bank")], start=1):
        loop.play(event)
        with closing(database.open_for_reading(loop.data / copies.MIRROR)) as mirror:
            assert [each.played for each in rows.headers(mirror)] == [played]


def test_another_thread_gets_the_result_of_its_request(loop):
    def run():
        while not loop.stopped:
            loop.step()

    (thread := threading.Thread(target=run)).start()
    try:
        thrown = loop.call(partial(loop.apply, Typed(0, parse_move("throw 1 2 2 3 3")))).result(10)
        banked = loop.call(partial(loop.apply, Press(0, "bank"))).result(10)
    finally:
        loop.stop()
        thread.join()
    assert (thrown.refusal, thrown.view.summary()["turn_points"]) == (None, 100)
    assert "500 is needed" in banked.refusal


def test_a_workers_failure_stops_the_loop(loop):
    loop.stop(RuntimeError("blind"))
    with pytest.raises(RuntimeError, match="blind"):
        loop.step(0)


def test_keys_are_buttons():
    keyboard = Keyboard()
    events = [event for key in "3 Kxh2p" if (event := keyboard.event(key, 0))]
    assert events == [
        pressed(0, "3"),
        Call(0, "throw"),
        pressed(0, "keep"),
        pressed(0, "2", True),
        pressed(0, "bank", True),
    ]


@pytest.mark.parametrize(
    "text",
    ["2.5 keep\n12.4 hold 3", "\ufeff12,40;HOLD 3\r\n\r\n2.50\tKeep # early\r\n", "2.5, keep\n12.4 s 3 hold"],
)
def test_a_presses_file_as_people_type_it(text):
    assert parse_presses(text.encode("utf-16")) == [pressed(2.5, "keep"), pressed(12.4, "3", held=True)]


@pytest.mark.parametrize("line", ["bank", "nan bank", "-1 bank", "3 bnak", "3", "3 bank keep", "1:05 bank"])
def test_a_bad_press_names_its_line(line):
    with pytest.raises(ScorerError, match="line 2"):
        parse_presses(f"1 keep\n{line}")


def test_last_game_never_brings_back_a_stale_copy_of_a_resumed_game(loop):
    loop.apply(landing(0, "12345"))
    first = loop.store.id_of(loop.table.journal)
    loop.apply(Start(1, new_game("pig", "Cy")))
    loop.carry_out_at_once(Call(2, resume.__name__, {"id": first}), Role.OWNER)
    loop.apply(Press(3, "bank"))
    assert loop.table.game.scores == {"Ann": 1000, "Bo": 0}
    assert loop.table.previous.game.name == "pig"
