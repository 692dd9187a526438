"""Things that pass for dice when looked at alone, but not beside the others."""

import statistics

import numpy as np

from dicetray_models import Pose
from dicetray_vision.candidate import Candidate
from dicetray_vision.classifier import NOTHING, UNREADABLE
from dicetray_vision.finder import Spot


def without_repeats(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    plain = [each.spot for each in candidates if each.legible > 0.95]
    candidates = [each for each in candidates if not _is_a_mat(each.spot, plain)]
    for candidate in sorted(candidates, key=lambda each: -each.legible * each.spot.score):
        if not any(_is_part_of(candidate, other) for other in kept):
            kept.append(candidate)
    return kept


def _is_part_of(candidate: Candidate, die: Candidate) -> bool:
    """Two top faces cannot overlap, and what is just beside one, doubtful or facing away, is a side."""
    apart = candidate.spot.off(die.spot)
    faces_away = np.linalg.norm((candidate.pose - die.pose)[Pose.LEAN_X : Pose.COCKED]) > 0.9
    return apart < (0.85 if faces_away else 0.52 if candidate.legible > 0.9 else 0.68)


def _is_a_mat(spot: Spot, dice: list[Spot]) -> bool:
    """Dice laid out on a mat look like the pips of a giant die."""
    return sum(die.size < 0.35 * spot.size and die.off(spot) < 0.6 for die in dice) > 1


def usual_size(candidates: list[Candidate]) -> float:
    return statistics.median_high([each.spot.size for each in candidates if each.legible > 0.9] or [0])


def with_whole_bones(candidates: list[Candidate], wider: list[Candidate]) -> list[Candidate]:
    """A clear bone replaces the smaller ones that were found within it."""
    for whole in sorted(wider, key=lambda each: -each.legible):
        parts = [each.spot.size for each in candidates if each.spot.off(whole.spot) < 0.55]
        if parts and whole.legible > 0.93 and whole.spot.size > 1.1 * max(parts):
            candidates = [whole, *(each for each in candidates if each.spot.off(whole.spot) >= 0.55)]
    return candidates


def doubt_bone_ends(candidates: list[Candidate]) -> None:
    """What is doubtful beside a clear bone is its end, and what is far smaller than the others may be one."""
    bones, usual = [each.spot for each in candidates if each.legible > 0.95], usual_size(candidates)
    for each in candidates:
        if each.legible < 0.9 and each.is_die > 0.5 and any(each.spot.off(bone) < 0.8 for bone in bones):
            each.chances *= 0.3 / each.is_die
            each.chances[NOTHING] = 0.7
        elif each.spot.size < 0.72 * usual:
            each.chances[UNREADABLE] += 0.1 * each.is_die
            each.chances /= each.chances.sum()


def doubt_odd_sizes(candidates: list[Candidate]) -> None:
    """Dice thrown together are much of a size, and specks and weaves are not."""
    sizes = [each.spot.size for each in candidates if each.settled]
    for candidate in candidates if sizes else ():
        if not 0.55 * min(sizes) < candidate.spot.size < 1.8 * max(sizes):
            candidate.weigh(-4)
