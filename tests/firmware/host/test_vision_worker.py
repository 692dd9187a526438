"""The worker's jobs, on the virtual tray's pictures and through the real model."""

import numpy as np
import pytest

from dicetray_core.camera.lessons import Progress
from dicetray_core.games.journal import Journal, Source
from dicetray_core.store import Store
from dicetray_core.table import Press, Start, Table, Toss, Typed
from dicetray_core.table.events import Pick, Said
from dicetray_firmware.devices.camera import Camera, CameraLost
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_scorer import new_game, parse_move
from dicetray_vision import Reader, Rest
from tests.firmware.table.players import Players


class Still(Camera):
    def __init__(self, *seen):
        self.seen = seen

    def frames(self):
        yield from self.seen

    def close(self): ...


def picture(kind, faces, seed=0):
    tray = VirtualTray(seed, lambda: 0.0)
    tray.throw(kind, len(faces), faces=faces)
    return tray.frame_at(60)


def test_a_lost_camera_shows_until_it_is_back(tmp_path):
    table, troubles = Table(Journal(new_game("bones", "Ann"))), []
    with Store(tmp_path) as store:
        loop = Loop(table, store, lambda: 0.0)
        loop.listeners.append(lambda update: troubles.append(update.view.troubles.get("camera")))
        VisionWorker(Still(CameraLost("unplugged"), (1.0, picture("pips", []))), table, tmp_path).run(loop)
        loop.step(0)
    assert (troubles[0], troubles[-1]) == ("unplugged", None)


@pytest.mark.parametrize("entered", [False, True])
def test_a_throw_that_the_camera_missed_counts_once(tmp_path, entered):
    table = Table(Journal(new_game("moguls", "Ann, Bo")))
    empty, thrown = picture("moguls", []), picture("moguls", ["blue", "blue", "black"])

    def film():
        yield from ((n / 10, empty) for n in range(10))
        yield CameraLost("unplugged")
        for move in ("throw blue blue black", "bank") if entered else ():
            loop.apply(Typed(2, parse_move(move)))
        yield from ((5 + n / 10, thrown) for n in range(20))

    with Store(tmp_path) as store:
        loop, camera = Loop(table, store, lambda: 1.0), Still()
        camera.seen = film()
        loop.listeners.append((vision := VisionWorker(camera, table, tmp_path)).follow)
        vision.run(loop)
        loop.step(0)
    assert [str(move) for move in table.journal.record().moves] == ["throw blue blue black", "bank"][
        : 1 + entered
    ]


def test_dice_taught_by_a_newer_dicetray_are_left_alone_and_play_goes_on(tmp_path):
    (tmp_path / "taught").mkdir()
    np.savez(tmp_path / "taught" / "pips.npz", version=2)
    vision = VisionWorker(Still(), Table(Journal(new_game("bones", "Ann"))), tmp_path)
    assert any("newer" in getattr(event, "text", "") for event in vision.look(0, picture("pips", [])))
    assert np.load(tmp_path / "taught" / "pips.npz")["version"] == 2


def test_a_throw_asked_for_is_dropped_when_a_game_with_other_dice_overtakes_it(tmp_path):
    table, tray = Table(Journal(new_game("bones", "Ann")), Source.VIRTUAL), VirtualTray(1, lambda: 0.0)
    with Store(tmp_path) as store:
        loop, vision = Loop(table, store), VisionWorker(tray, table, tmp_path)
        loop.listeners.append(vision.follow)
        loop.apply(Toss(0))
        loop.apply(Start(0, new_game("astragali", "Ann")))
        list(vision.look(0, tray.frame_at(0)))
    assert (tray.frame_at(60) == picture("pips", [])).all()


def test_the_menu_teaches_and_calibrates(tmp_path):
    table, areas = Players("moguls").choose("Teach", "Begin").table, []
    with Store(tmp_path) as store:
        loop, vision = Loop(table, store), VisionWorker(Still(), table, tmp_path, save_area=areas.append)
        loop.listeners.append(vision.follow)

        def press(button, frame, held=False):
            loop.apply(Press(table.now + 1, button, held))
            for _ in range(2):  # The last showing's answer orders the lesson, which the next frame learns.
                for event in vision.look(table.now, frame):
                    loop.apply(event)

        for face in table.game.dice.faces:
            frame = picture("moguls", [face] * 2)
            for button in ["bank"] if face == "blue" else ["keep"] * 5:
                press(button, frame)
        assert table.view().message.startswith("Learnt") and "Not taught: blue" in table.view().message
        assert vision.lessons.progress == Progress(table.view().message, done=1)
        (reader := Reader("moguls", tmp_path)).learn(reader.read(frame).dice[0], "black")
        for said in ("forgot the last correction", "forgot the last lesson", "nothing has been taught"):
            loop.apply(Pick(table.now + 1, ("Teach", "Forget")))
            assert [event.text for event in vision.look(table.now, frame) if isinstance(event, Said)] == [
                said
            ]
        for button, held in (("undo", True), ("1", False), ("keep", False)):
            press(button, frame, held)
    assert len(areas) == 1


def test_a_handful_thrown_during_an_outage_is_whole_though_it_shares_faces_with_the_last(tmp_path):
    vision = VisionWorker(Still(), Table(Journal(new_game("bones", "Ann", roll_off=False))), tmp_path)
    first, second = picture("pips", "23466", 1), picture("pips", "13456", 2)
    film = [(n / 5, first) for n in range(5)] + [(4 + n / 5, second) for n in range(9)]
    rests = [event for frame in film for event in vision.look(*frame) if isinstance(event, Rest)]
    assert ["".join(each.face for each in rest.landed) for rest in rests if rest.landed] == ["13456"]


def test_a_lesson_is_not_kept_waiting_for_a_camera_that_is_lost(tmp_path):
    table = Players("moguls").choose("Teach", "Begin").table
    with Store(tmp_path) as store:
        loop, vision = Loop(table, store), VisionWorker(Still(CameraLost("unplugged")), table, tmp_path)
        loop.listeners.append(vision.follow)
        loop.apply(Press(table.now + 1, "keep"))
        vision.run(loop)
        loop.step(0)
    assert table.view().message == "no dice seen"
