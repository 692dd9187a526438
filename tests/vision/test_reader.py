import shutil

import numpy as np
import onnxruntime
import pytest

from dicetray_models import EXPERT, FACES, FINDER
from dicetray_training.evaluation.exams import Exam, left_out_photos, unclear_photos
from dicetray_training.evaluation.outcomes import outcomes
from dicetray_training.evaluation.throws import photograph, upset_throws
from dicetray_training.samples.augment import smeared
from dicetray_training.scenes import bones, clutter, compose, things
from dicetray_training.sources import real_labels, training_labels
from dicetray_vision import NO_DIE, Reader, VisionError, draw_reading, load_picture, video_frames
from dicetray_vision.closeups import close_up
from dicetray_vision.reader import scanner_of
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.finder import Detection
from dicetray_vision.reading.hand_finder import HandFinder
from dicetray_vision.reading.runtime import load_model
from dicetray_vision.reading.survey import without_repeats


@pytest.mark.parametrize("kind", ["pips", "moguls"])
@pytest.mark.parametrize("seed", range(3))
def test_a_throw_is_read_from_left_to_right(throw, kind, seed):
    picture, faces = throw(kind, seed)
    reading = Reader(kind).read(picture)
    assert (reading.faces, reading.sure) == (faces, True)


def test_bones_of_sheep_left_out_of_training_are_read(throw, bone_shapes):
    picture, faces = throw("astragali", 0, compose.Stock(bone_shapes, bones.LEFT_OUT_SHEEP))
    assert Reader("astragali").read(picture).faces == faces


def test_two_bones_that_the_first_search_runs_together_are_both_read(bone_shapes):
    rng, tray = np.random.default_rng(286), compose.empty_tray(np.random.default_rng(0), 768)
    scene = compose.tray_throw(rng, compose.Stock(bone_shapes, bones.LEFT_OUT_SHEEP), "astragali", tray)
    thrown, scene.pieces = scene.pieces, []
    compose.scatter(rng, scene, thrown, 1, compose.TRAY)
    reading = Reader("astragali").read(photograph(rng, scene, tray.render()[0]))
    assert sorted(reading.faces) == sorted(piece.face for piece in scene.pieces)


@pytest.mark.parametrize(
    ("apart", "score", "are_bones", "count"),
    [(24, 0.25, True, 1), (34, 0.25, True, 2), (28, 0.7, True, 2), (24, 0.25, False, 2)],
)
def test_a_faint_end_of_a_bone_is_no_second_bone(apart, score, are_bones, count):
    places = Detection(0, 0, 40, 0.7), Detection(apart, 0, 40, score)
    ends = [Candidate(at, chances=np.eye(6)[0]) for at in places]
    assert len(without_repeats(ends, are_bones)) == count


@pytest.mark.parametrize("kind", ["pips", "moguls", "astragali"])
def test_an_empty_tray_is_surely_no_dice(kind):
    reading = Reader(kind).read(compose.empty_tray(np.random.default_rng(5), 768).render()[0])
    assert (reading.dice, reading.sure) == ((), True)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (33, 47)])
def test_odd_little_pictures_hold_no_dice(shape):
    assert Reader().read(np.full((*shape, 3), 90, np.uint8)).dice == ()


def test_guesses_offer_every_face_and_no_die(throw):
    die = Reader().read(throw("pips", 0)[0]).dice[0]
    assert die.guesses[0] == die.face
    assert sorted(die.guesses) == [*"123456", NO_DIE]


def test_dice_of_another_kind_are_asked_about(throw):
    picture, faces = throw("pips", 1)
    assert set(faces) != {"1"}
    assert not Reader("moguls").read(picture).sure


def test_dice_outside_the_area_do_not_count(throw):
    picture, faces = throw("pips", 1)
    two_trays = np.hstack([picture, picture])
    assert Reader().read(two_trays).faces == faces * 2
    assert Reader(area=[(0, 0), (0.5, 0), (0.5, 1), (0, 1)]).read(two_trays).faces == faces


def test_a_die_cut_by_the_pictures_edge_is_not_sure(throw):
    picture, _ = throw("pips", 1)
    last = Reader().read(picture).dice[-1]
    assert not Reader().read(picture[:, : int(last.centre[0] + 0.15 * last.size)]).sure


def test_a_die_that_only_touches_the_pictures_edge_is_sure(throw):
    picture, faces = throw("pips", 1)
    last = Reader().read(picture).dice[-1]
    reading = Reader().read(picture[:, : int(last.centre[0] + 0.42 * last.size)])
    assert (reading.faces, reading.sure) == (faces, True)


@pytest.mark.parametrize("seed", range(3))
def test_a_die_that_is_blurred_by_its_motion_is_not_sure(throw, seed):
    picture, _ = throw("pips", seed)
    die = Reader().read(picture).dice[0]
    moving = smeared(np.random.default_rng(seed), picture, *die.centre, 0.8 * die.size, 0.7, alone=True)
    assert not Reader().read(moving).sure


def test_real_dice_that_are_cut_off_blurred_or_stacked_are_not_sure(shared):
    assert not [
        each.exam.path.name for each in outcomes(unclear_photos(shared), FINDER.parent) if each.reading.sure
    ]


def test_dice_that_the_finder_hardly_sees_call_for_a_search_at_other_scales(shared):
    reading = Reader().read(load_picture(shared / "other-dice/visser-unclear/skewed.jpg"))
    assert reading.faces == ("4", "6", "1", "5", "1")


def test_a_d20_that_fills_the_picture_is_not_taken_for_no_dice(shared):
    """The judge alone would dismiss it."""
    assert not Reader().read(load_picture(shared / "other-dice/diceview/3.jpg")).sure


@pytest.mark.parametrize("seed", range(3))
def test_numerals_in_a_typeface_that_it_never_saw_are_read(throw, seed):
    picture, faces = throw("numerals", seed, width=1152)
    assert Reader().read(picture).faces == faces


@pytest.mark.parametrize("seed", range(3))
def test_polyhedral_dice_are_found_and_asked_about(throw, seed):
    reading = Reader().read(throw("polyhedra", seed)[0])
    assert reading.dice
    assert not reading.sure


@pytest.mark.parametrize(("seed", "degrees"), [(3, 28), (5, 22)])
def test_a_cocked_die_is_pointed_to(seed, degrees):
    """The second leans too little for the classifier alone."""
    rng = np.random.default_rng(seed)
    scene = compose.empty_tray(rng, 768)
    scene.pieces = compose.dice_set(rng, scene, compose.Stock(), "pips", 4)
    for piece in scene.pieces:
        things.lay(rng, piece)
    scene.pieces[1].turn(things.tip(np.radians(degrees), np.pi / 2))
    for piece, place in zip(scene.pieces, [(-70, 10), (-20, 88), (30, -40), (80, 20)], strict=True):
        piece.set_down(*place)
    reading = Reader().read(scene.render()[0])
    assert [die.cocked for die in reading.dice] == [False, True, False, False]
    assert not reading.sure


@pytest.mark.parametrize(("degrees", "cocked"), [(0, False), (26, True)])
def test_a_lone_die_is_cocked_if_it_leans_unlike_the_flat_dice_seen_before(degrees, cocked):
    rng, scanner = np.random.default_rng(3), scanner_of(Reader())
    scene = compose.empty_tray(rng, 768)
    scene.pieces = compose.dice_set(rng, scene, compose.Stock(), "pips", 5)
    for piece, place in zip(scene.pieces, [(-70, 40), (-40, -50), (0, 0), (50, -40), (80, 50)], strict=True):
        things.lay(rng, piece)
        piece.set_down(*place)
    flat = scanner.scan(scene.render()[0])
    del scene.pieces[1:]
    scene.pieces[0].turn(things.tip(np.radians(degrees), np.pi / 2))
    scene.pieces[0].set_down(-20, 88)
    picture = scene.render()[0]
    assert scanner.survey([picture], scanner.search(picture).first(), flat)[0].cocked is cocked


def test_a_die_that_fills_the_picture_is_never_surely_absent(throw):
    reader = Reader()
    for picture, _ in (throw("pips", seed) for seed in range(6)):
        for die in reader.read(picture).dice:
            reading = reader.read(close_up(picture, *die.centre, 1.1 * die.size, 300))
            assert reading.dice or not reading.sure


def test_dice_on_a_mat_are_not_the_pips_of_a_giant_die():
    rng = np.random.default_rng(3)
    scene = compose.empty_tray(rng, 1600)
    scene.props = [things.solid((0, 0, 0), (50, 50, 0.5), np.full(3, 0.15), 0.4)]
    scene.pieces = compose.dice_set(rng, scene, compose.Stock(), "pips", 5, edge=12)
    for piece, place in zip(scene.pieces, [(-26, -26), (-26, 26), (0, 0), (26, -26), (26, 26)], strict=True):
        things.lay(rng, piece, "3")
        piece.set_down(*place, 0.5)
    assert Reader().read(scene.render()[0]).faces == ("3",) * 5


def test_real_photos_from_sources_never_trained_on(shared):
    tune = [each for each in left_out_photos(shared) if each.group == "from above (tune)"]
    results = outcomes(tune, FINDER.parent)
    assert sum(result.exact for result in results) >= 0.9 * len(tune)
    assert not [result.exam.path for result in results if result.wrong_while_sure]


def test_real_tables_without_dice_show_none(shared):
    """These photos fitted the judge, so this only guards against a relapse."""
    tables = [Exam(each.path, "", ()) for each in training_labels(shared, held_out=True) if not each.faces][
        ::2
    ]
    readings = [result.reading for result in outcomes(tables, FINDER.parent)]
    assert sum(not reading.dice for reading in readings) >= 0.97 * len(tables)
    assert not [die for reading in readings for die in reading.dice if die.sure]


@pytest.mark.parametrize(
    "name", ["aws/Image_14", "aws/Image_55", "aws/Image_87", "aws/Image_20", "rune55-cup/00113"]
)
def test_dark_pale_and_round_dice_are_not_missed_in_silence(shared, name):
    label = next(each for each in real_labels(shared) if f"{each.source}/{each.path.stem}" == name)
    reading = Reader().read(load_picture(label.path))
    assert sorted(reading.faces) == sorted(label.faces) or not reading.sure


@pytest.mark.parametrize("seed", range(4))
def test_clutter_beside_the_dice_is_no_die(seed):
    rng = np.random.default_rng([12, seed])
    scene = compose.empty_tray(rng, 640)
    scene.props += clutter.group(rng, scene, np.array([-50.0, 0, 0]))
    scene.pieces = compose.dice_set(rng, scene, compose.Stock(), "pips", 2)
    for piece, face, y in zip(scene.pieces, "25", (-50, 50), strict=True):
        things.lay(rng, piece, face)
        piece.set_down(105, y)
    assert sorted(Reader().read(scene.render()[0]).faces) == ["2", "5"]


def test_a_bone_on_its_end_is_asked_about(bone_shapes):
    stock = compose.Stock(bone_shapes, bones.LEFT_OUT_SHEEP)
    for picture, _ in upset_throws(stock, "astragali", 3, seed=2):
        assert not Reader("astragali").read(picture).sure


def test_a_real_hand_is_found_and_the_wooden_table_is_none(shared):
    """The thresholds were set on this clip, so this only guards against a relapse."""
    frames = video_frames(shared / "clips" / "red-1.mp4")
    _, backdrop = next(frames)
    mask = HandFinder().find(next(frame for t, frame in frames if t > 3.2), backdrop)
    hand, table = (
        mask[int(top * len(mask)) : int(bottom * len(mask)), : int(right * mask.shape[1])]
        for top, bottom, right in ((0.38, 0.45, 0.55), (0.75, 1, 1))
    )
    assert hand.mean() > 0.7
    assert table.mean() < 0.05


def test_a_drawing_marks_each_die_and_leaves_the_picture_alone(throw):
    picture, _ = throw("pips", 0)
    reading, before = Reader().read(picture), picture.copy()
    marked = (draw_reading(picture, reading) != before).any(axis=2)
    assert (picture == before).all()
    assert all(marked[round(die.box[3]), round(die.centre[0])] for die in reading.dice)


@pytest.mark.parametrize("span", [40, 300])
def test_a_close_up_is_centred_at_any_scale(span):
    picture = np.zeros((600, 800, 3), np.uint8)
    picture[290:311, 390:411] = 255
    rows, columns = np.nonzero(close_up(picture, 400, 300, span, 64, turn=0.4, mirror=True)[..., 0] > 127)
    assert (rows.mean(), columns.mean()) == pytest.approx((31.5, 31.5), abs=0.3)


def test_faults_are_named(monkeypatch):
    with pytest.raises(VisionError, match="no dice called 'd20'"):
        Reader("d20")
    with pytest.raises(VisionError, match="uint8"):
        Reader().read(np.zeros((9, 9)))
    monkeypatch.setenv("DICETRAY_THREADS", "many")
    with pytest.raises(VisionError, match="DICETRAY_THREADS"):
        Reader()


def test_it_reads_before_the_expert_has_been_fetched(throw, tmp_path):
    for model in set(FINDER.parent.glob("*.onnx")) - {EXPERT}:
        shutil.copy(model, tmp_path)
    reading = Reader(_models=tmp_path).read(throw("polyhedra", 0)[0])
    assert reading.dice
    assert not reading.sure


def test_the_models_are_small():
    assert sum(model.stat().st_size for model in FINDER.parent.glob("*.onnx*")) < 30_000_000


def test_the_expert_does_not_round_as_it_runs():
    """If it did, its opinion would depend on the processor. Unoptimised, a model runs as it is written."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    given = {"pictures": np.random.default_rng(0).integers(256, size=(2, 64, 64, 3), dtype=np.uint8)}
    as_written = onnxruntime.InferenceSession(EXPERT, options).run(["pips"], given)
    as_run = load_model(EXPERT, [*FACES, "pose"]).run(["pips"], given)
    np.testing.assert_allclose(as_run, as_written, atol=1e-3)
