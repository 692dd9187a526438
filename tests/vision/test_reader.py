import numpy as np
import pytest

from dicetray_models import CLASSIFIER, FINDER
from dicetray_training.evaluate import outcomes, outside_pictures
from dicetray_training.scenes import bones, compose, things
from dicetray_vision import NO_DIE, Reader, VisionError, draw_reading
from dicetray_vision.closeups import close_up


@pytest.mark.parametrize("kind", ["pips", "moguls"])
@pytest.mark.parametrize("seed", range(3))
def test_a_throw_is_read_from_left_to_right(throw, kind, seed):
    picture, faces = throw(kind, seed)
    reading = Reader(kind).read(picture)
    assert (reading.faces, reading.sure) == (faces, True)


def test_bones_of_sheep_left_out_of_training_are_read(throw, flock):
    picture, faces = throw("astragali", 0, compose.Stock(flock, bones.LEFT_OUT_SHEEP))
    assert Reader("astragali").read(picture).faces == faces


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


def test_a_cocked_die_is_pointed_to():
    rng = np.random.default_rng(3)
    scene = compose.empty_tray(rng, 768)
    scene.pieces = compose.dice_set(rng, scene, compose.Stock(), "pips", 4)
    for piece in scene.pieces:
        things.lay(rng, piece)
    scene.pieces[1].turn(things.tip(np.radians(28), np.pi / 2))
    for piece, place in zip(scene.pieces, [(-70, 10), (-20, 88), (30, -40), (80, 20)], strict=True):
        piece.set_down(*place)
    reading = Reader().read(scene.render()[0])
    assert [die.cocked for die in reading.dice] == [False, True, False, False]
    assert not reading.sure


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
    tune = [each for each in outside_pictures(shared) if each.split == "tune" and each.view == "top"]
    results = outcomes(tune, FINDER.parent)
    assert sum(result.exact for result in results) >= 0.9 * len(tune)
    assert not [result.picture.path for result in results if result.reading.sure and not result.exact]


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


def test_the_models_are_small():
    assert FINDER.stat().st_size + CLASSIFIER.stat().st_size < 10_000_000
