import json
import shutil

import cv2
import numpy as np
import pytest

from dicetray_models import ARRIVALS, CLOSE_UP_PIXELS, CLOSE_UP_SPAN, FINDER, FINDER_STRIDE, Map, Pose
from dicetray_training import caching
from dicetray_training.evaluation import releases
from dicetray_training.evaluation.__main__ import main as evaluate
from dicetray_training.evaluation.exams import UNREADABLE, Exam, TrueDie, left_out_photos
from dicetray_training.evaluation.outcomes import Outcome
from dicetray_training.labels import LabelError, read_labels
from dicetray_training.samples import stored
from dicetray_training.samples.close_up_batches import chosen, close_up_batch
from dicetray_training.samples.photos import CORRECTIONS
from dicetray_training.samples.window_batches import window_batch
from dicetray_training.scenes import bones, compose
from dicetray_training.sources import real_labels, training_labels
from dicetray_vision import Die, Reading
from dicetray_vision.closeups import EXAMPLE_PIXELS

PHOTOS = [np.full((200, 200, 3), 99, np.uint8)]


def middle_of_light(picture):
    grey = picture.sum(axis=2, dtype=float)
    rows, columns = np.nonzero(grey > (grey.max() + np.median(grey)) / 2)
    return np.array([columns.mean(), rows.mean()])


def test_a_seed_gives_one_picture():
    pictures = [
        compose.any_table(np.random.default_rng(seed), compose.Stock(), "pips", 96, 64).render()[0]
        for seed in (1, 1, 2)
    ]
    assert (pictures[0] == pictures[1]).all()
    assert (pictures[0] != pictures[2]).any()


def test_a_close_ups_target_follows_its_augmentation():
    pixels = np.zeros((EXAMPLE_PIXELS, EXAMPLE_PIXELS, 3), np.uint8)
    pixels[43:53, 43:53] = 200
    samples = stored.labelled(pixels, "1", centred=True, upright=True)
    batch = close_up_batch(rng := np.random.default_rng(0), chosen(rng, samples, 40), PHOTOS)
    readable = batch["answers"][:, 0] == 0  # The others were smeared or cut off.
    assert readable.sum() > 30
    for picture, pose in zip(batch["pictures"][readable], batch["pose"][readable], strict=True):
        offset = (middle_of_light(picture) - (CLOSE_UP_PIXELS - 1) / 2) * CLOSE_UP_SPAN / CLOSE_UP_PIXELS
        assert offset == pytest.approx(pose[: Pose.SIZE], abs=0.03)


def test_a_windows_target_follows_its_augmentation():
    pixels = np.zeros((240, 320, 3), np.uint8)
    pixels[116:125, 156:165] = 255
    true_dice = np.array([(160, 120, 12, False, False)], stored.TRUE_DIE)
    view = stored.View(pixels, true_dice, upright=False, rendered=True)
    batch = window_batch(np.random.default_rng(0), [view], 10, [], PHOTOS)
    peaks = np.argwhere(batch["target"][:, Map.CUBE] == 1)
    assert len(peaks) > 5
    for number, row, column in peaks:
        cell = batch["target"][number, :, row, column]
        x, y = ((at + 0.5) * FINDER_STRIDE - 0.5 for at in (column + cell[Map.X], row + cell[Map.Y]))
        around = batch["pictures"][
            number, max(round(y) - 2, 0) : round(y) + 3, max(round(x) - 2, 0) : round(x) + 3
        ]
        assert around.mean() > 100


def test_nothing_kept_for_testing_is_trained_on(shared):
    assert not set(bones.TRAINING_SHEEP) & set(bones.LEFT_OUT_SHEEP)
    networks, judge = (set(training_labels(shared, held_out)) for held_out in (False, True))
    assert not networks & judge
    assert networks | judge == {each for each in real_labels(shared) if each.split == "train"}
    assert not {each.source for each in networks | judge} & {each.source for each in left_out_photos(shared)}
    trained_on = {f"{each.source}/{each.path.stem}" for each in networks | judge}
    assert set(json.loads(CORRECTIONS.read_bytes())) <= trained_on


def test_cached_scenes_do_not_outlive_a_change_to_the_scene_maker(tmp_path, monkeypatch):
    source = shutil.copytree(caching.HERE, tmp_path / "source", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(caching, "HERE", source)
    before = caching.scene_cache.__wrapped__(tmp_path)
    assert caching.scene_cache.__wrapped__(tmp_path) == before
    (source / "scenes" / "floors.py").write_text("SIDE = 256")
    assert caching.scene_cache.__wrapped__(tmp_path) != before


def test_the_manifest_is_that_of_the_shipped_weights():
    manifest = json.loads((FINDER.parents[1] / "manifest.json").read_bytes())
    shipped = {path.name: caching.fingerprint(path) for path in FINDER.parent.glob("*.onnx*")}
    del shipped[ARRIVALS.name]  # `make train` does not make that one.
    assert manifest["weights"] == shipped


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_labels_read_as_windows_saves_them(tmp_path, encoding):
    text = '{"image": "a.jpg", "faces": [1, "5"]}\r\n\r\n'
    (tmp_path / "labels.jsonl").write_bytes(text.encode(encoding))
    assert [each.faces for each in read_labels(tmp_path)] == [("1", "5")]
    (tmp_path / "labels.jsonl").write_bytes((text + "{}").encode(encoding))
    with pytest.raises(LabelError, match="line 3"):
        read_labels(tmp_path)


def test_evaluating_ones_own_pictures_counts_a_miss_and_draws_it(tmp_path, capsys):
    cv2.imwrite(str(tmp_path / "empty.png"), np.full((90, 120, 3), 99, np.uint8))
    lines = ['{"image": "empty.png", "faces": []}', '{"image": "empty.png", "faces": ["4"]}']
    (tmp_path / "labels.jsonl").write_text("\n".join(lines))
    evaluate(["--pictures", str(tmp_path), "--work", str(tmp_path)], standalone_mode=False)
    row = next(line for line in capsys.readouterr().out.splitlines() if tmp_path.name[:20] in line)
    assert [cell.strip() for cell in row.split("|")[3:9]] == [
        "2",
        "1 (50.0%)",
        "1 (50.0%)",
        "0 (0.0%)",
        "1",
        "0",
    ]
    assert cv2.imread(str(tmp_path / "misses.jpg")).any()


def test_a_release_that_a_shallow_clone_lacks_is_left_out_of_the_tables(tmp_path, monkeypatch):
    monkeypatch.setattr(releases, "RELEASES", ("0000000",))
    assert releases.outcomes_of_releases([Exam(tmp_path, "", ("3",))], tmp_path) == {}


def test_a_lost_die_and_a_phantom_do_not_cancel(tmp_path):
    exam = Exam(tmp_path, "", ("3",), dice=(TrueDie(50, 50, 20, "3"),))
    right, elsewhere = (
        Outcome(exam, Reading((Die("3", 1, (x - 12, 38, x + 12, 62)),), True), 0) for x in (50, 90)
    )
    assert (right.exact, right.lost, right.phantoms) == (True, 0, 0)
    assert (elsewhere.wrong_while_sure, elsewhere.lost, elsewhere.phantoms) == (True, 1, 1)


def test_a_die_that_cannot_be_read_must_bring_a_question(tmp_path):
    exam, dice = Exam(tmp_path, "", (UNREADABLE,)), (Die("2", 1, (0, 0, 9, 9)),)
    assert [Outcome(exam, Reading(dice, sure), 0).wrong_while_sure for sure in (True, False)] == [True, False]
