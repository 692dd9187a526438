import json
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from dicetray_core.languages import Translator
from dicetray_firmware.cli import main
from dicetray_training.evaluation.strangers import LogoSet, NumeralSet, StrangeSet, dice_right
from dicetray_vision import NO_DIE, Reader, Teacher, VisionError, load_picture, undo_teaching
from dicetray_vision.teaching.examples import ExampleStore

SAMPLE = Path(__file__).with_name("samples") / "format-1"


@pytest.fixture(scope="module")
def strange():
    return StrangeSet(0, width=768)


@pytest.fixture(scope="module")
def exam(strange):
    return [strange.throw() for _ in range(6)]


@pytest.fixture(scope="module")
def showings(strange, exam):
    return {face: strange.throw(face)[0] for face in "123456"}


@pytest.fixture
def taught(tmp_path, showings):
    teacher = Teacher("pips", tmp_path)
    for face, picture in showings.items():
        teacher.show(picture, face)
    assert teacher.finish().accepted
    return tmp_path


def test_a_set_stored_in_format_1_is_learnt_again_by_todays_model(tmp_path):
    data = shutil.copytree(SAMPLE, tmp_path / "data")
    assert Reader("pips", data).read(load_picture(SAMPLE / "throw.jpg")).faces == tuple("24631")
    assert [example.corrected for example in ExampleStore(data, "pips").load()] == [False] * 12 + [True]


def test_the_command_teaches_new_symbols_from_folders_and_undoes_it(tmp_path, showings, exam, capsys):
    for face, picture in showings.items():
        (tmp_path / face).mkdir()
        (tmp_path / face / "Thumbs.db").write_text("not a picture")
        cv2.imwrite(str(tmp_path / face / "five.png"), picture)
    data = tmp_path / "data"
    assert main(["teach", str(tmp_path), "--data", str(data), "--json"]) == 0
    said = capsys.readouterr()
    assert json.loads(said.out)["after"] > 0.9
    assert not said.err
    assert dice_right(Reader("pips", data), exam) == 1
    assert main(["teach", "--undo", "--data", str(data)]) == 0
    assert dice_right(Reader("pips", data), exam) < 0.6
    assert not undo_teaching("pips", data)


def test_ordinary_dice_still_read_after_a_lesson(taught, exam, throw):
    reader = Reader("pips", taught)
    assert dice_right(reader, exam) == 1
    picture, faces = throw("pips", 2)
    assert reader.read(picture).faces == faces


def test_a_muddled_lesson_is_rejected_and_changes_nothing(taught, exam):
    before = ExampleStore(taught, "pips").path.read_bytes()
    teacher = Teacher("pips", taught)
    for face, (picture, _) in zip("123456", exam, strict=True):
        teacher.show(picture, face)
    assert not teacher.finish().accepted
    assert ExampleStore(taught, "pips").path.read_bytes() == before


def test_a_lesson_with_a_face_skipped_is_kept_and_says_so(tmp_path, showings):
    teacher = Teacher("pips", tmp_path)
    for face in "12356":
        teacher.show(showings[face], face)
    lesson = teacher.finish()
    assert lesson.accepted and "Not taught: 4." in lesson.summary
    in_german = Translator("de")(lesson.summary)
    assert in_german.startswith("Gelernt: im Test ") and "Nicht angelernt: 4." in in_german
    assert {example.face for example in ExampleStore(tmp_path, "pips").load()} == set("12356")


def test_a_skipped_face_is_asked_about_until_a_later_lesson_has_it(tmp_path, strange, showings):
    def sure_faces_after(faces):
        teacher = Teacher("pips", tmp_path)
        for face in faces:
            teacher.show(showings[face], face)
        assert teacher.finish().accepted
        return [die.face for die in Reader("pips", tmp_path).read(fours).dice if die.sure]

    fours = strange.throw("4")[0]
    assert sure_faces_after("12356") == []
    assert set(sure_faces_after("45")) == {"4"}


def test_a_logo_is_guessed_to_be_the_1_and_takes_one_answer(tmp_path):
    dice, reader = LogoSet(1), Reader("pips", tmp_path)
    (logo,) = reader.read(dice.throw("1", count=1)[0]).dice
    assert (logo.guesses[:2], logo.sure, logo.logo) == (("1", "6"), False, True)
    reader.learn(logo, "6")
    assert reader.read(dice.throw("3")[0]).faces == ("3",) * 5
    assert {die.face for die in reader.read(dice.throw("1")[0]).dice if die.sure} == {"6"}


def test_a_logo_takes_three_answers_if_its_face_also_shows_plainly(tmp_path):
    dice, reader = LogoSet(1, width=768), Reader("pips", tmp_path)
    assert reader.read(dice.throw("6")[0]).faces == ("6",) * 5
    later, sure = dice.throw("1")[0], []
    for logo in reader.read(dice.throw("1", count=3)[0]).dice:
        reader.learn(logo, "6")
        sure.append(sum(die.sure for die in reader.read(later).dice))
    assert sure[0] == 0
    assert sure[2] >= 4


def test_a_corrected_die_vouches_for_no_other():
    dice, reader = NumeralSet(3, width=768), Reader()
    first, later = (dice.throw("6")[0] for _ in range(2))
    untaught = reader.read(later)
    for die in reader.read(first).dice:
        reader.confirm(replace(die, guesses=("5", "6")), "6")
    assert reader.read(later) == untaught


def test_dice_like_confirmed_ones_are_sure_until_that_is_taken_back(tmp_path):
    dice, reader = NumeralSet(3, width=768), Reader("pips", tmp_path)
    first, later = (dice.throw("6")[0] for _ in range(2))
    untaught, asked = reader.read(later), reader.read(first).dice
    for die in asked:
        reader.confirm(die, "6")
    confirmed = reader.read(later)
    assert (untaught.sure, confirmed.sure, confirmed.faces) == (False, True, ("6",) * 5)
    assert not list(tmp_path.iterdir())
    for die in asked:
        reader.unlearn(die)
    assert reader.read(later) == untaught


@pytest.mark.parametrize("answers", ["55555", "65656"])
def test_dice_that_were_confirmed_as_another_face_or_as_both_vouch_for_nothing(answers):
    dice, reader = NumeralSet(3, width=768), Reader()
    first, later = (dice.throw("6")[0] for _ in range(2))
    untaught = reader.read(later)
    for die, face in zip(reader.read(first).dice, answers, strict=True):
        reader.confirm(die, face)
    assert reader.read(later) == untaught


def test_one_face_alone_is_no_lesson(tmp_path, showings):
    teacher = Teacher("pips", tmp_path)
    teacher.show(showings["1"], "1")
    with pytest.raises(VisionError, match="too few showings of 2, 3, 4, 5, 6"):
        teacher.finish()


def test_corrections_are_learnt_and_undone_together(tmp_path, showings):
    reader = Reader("pips", tmp_path)
    dice = reader.read(showings["1"]).dice
    face = next(face for face in "123456" if face not in {die.face for die in dice})
    for die in dice:
        reader.learn(die, face)
    assert Reader("pips", tmp_path).read(showings["1"]).faces == (face,) * 5
    assert undo_teaching("pips", tmp_path)
    assert face not in Reader("pips", tmp_path).read(showings["1"]).faces


@pytest.mark.parametrize("slip", ["6", NO_DIE])
def test_one_slip_of_the_finger_makes_nothing_surely_wrong(tmp_path, throw, slip):
    picture, faces = throw("pips", 1)
    reader = Reader("pips", tmp_path)
    die = next(die for die in reader.read(picture).dice if die.face != slip)
    reader.learn(die, slip)
    if slip != NO_DIE:  # A playing tray does both.
        reader.confirm(die, slip)
    assert reader.read(picture).faces == faces


def test_a_damaged_set_is_set_aside_and_a_damaged_cache_made_again(taught, exam):
    path = ExampleStore(taught, "pips").path
    path.with_suffix(".lessons.cache").write_bytes(b"PK\x03\x04 noise")
    assert dice_right(Reader("pips", taught), exam) == 1
    damaged = path.read_bytes()[:5000]
    path.write_bytes(damaged)
    assert "set aside" in Reader("pips", taught).warning
    assert path.with_suffix(".damaged-1").read_bytes() == damaged


def test_a_newer_format_is_refused_and_left_alone(taught):
    path = ExampleStore(taught, "pips").path
    np.savez(path, version=2)
    with pytest.raises(VisionError, match="newer dicetray"):
        Reader("pips", taught)
    assert path.exists()


def test_the_command_teaches_from_a_camera(tmp_path, strange, showings, exam, capsys):
    film = cv2.VideoWriter(str(tmp_path / "lesson.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (768, 432))
    for picture in showings.values():
        for frame in [strange.empty] * 6 + [picture] * 8:
            film.write(frame)
    film.release()
    assert main(["teach", "--camera", str(tmp_path / "lesson.avi"), "--data", str(tmp_path)]) == 0
    assert "Learnt" in capsys.readouterr().out
    assert dice_right(Reader("pips", tmp_path), exam) == 1
