"""What the judge is told of each candidate: its own evidence, and how it stands among the others.

These are measurements and not rules. What each one means for the verdict is fitted to data.
"""

from collections.abc import Sequence

import numpy as np

from dicetray_models import FACTS, OPINION_FACTS, Pose
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.classifier import FLOOR, NOTHING, UNREADABLE, Floats

FAR = 2.0
"""Die edges from which a neighbour no longer matters."""
COLOUR_SPREAD, DARK = 0.35, 24
"""Colours are compared by the logarithms of their levels, with so much added since dark ones are noisy."""
USUAL_SPREAD, WIDEST_SPREAD = 0.9, 1.6
"""How much more a flat die seems to lean for each picture's length off centre. It depends on the lens."""
SPREAD_PRIOR = 0.02
"""The weight of the usual spread against what the dice show."""


def _logit(chances: Floats) -> Floats:
    least = np.exp(FLOOR)
    return np.asarray(np.log((chances + least) / (1 - chances + least)))


def _own(candidates: Sequence[Candidate]) -> dict[str, Floats]:
    chances = np.array([each.chances for each in candidates])
    faces = np.sort(chances[:, :NOTHING], axis=1)
    poses = np.array([each.pose for each in candidates])
    some_die = 1 - chances[:, NOTHING]
    return {
        "found": _logit(np.array([each.detection.score for each in candidates])),
        "some_die": _logit(some_die),
        "face": _logit(faces[:, -1]),
        "face_if_die": _logit(faces[:, -1] / (faces.sum(1) + chances[:, UNREADABLE] + 1e-30)),
        "second_face": _logit(faces[:, -2]),
        "unreadable": _logit(chances[:, UNREADABLE]),
        "worst_look": _logit(np.exp([min(look[each.face] for look in each.looks) for each in candidates])),
        "off_centre": np.array([each.off_centre for each in candidates]),
        "lean": np.linalg.norm(poses[:, Pose.LEAN_X : Pose.COCKED], axis=1),
        "looks_cocked": poses[:, Pose.COCKED].clip(FLOOR, -FLOOR),
    }


def _of_the_opinion(candidate: Candidate) -> dict[str, float]:
    """What each network says by itself. All are zero for a candidate that the expert has not seen."""
    if candidate.opinion is None:
        return {}
    ours, theirs = np.exp(candidate.evidence), np.exp(candidate.opinion)
    chances = {
        "classifiers_die": 1 - ours[NOTHING],
        "classifiers_face": ours[candidate.face],
        "experts_die": 1 - theirs[NOTHING],
        "experts_face": theirs[candidate.face],
        "experts_unreadable": theirs[UNREADABLE],
    }
    cocked = float(candidate.opinion_of_pose[Pose.COCKED].clip(FLOOR, -FLOOR))
    return {"consulted": 1, "experts_cocked": cocked} | {
        name: float(_logit(each)) for name, each in chances.items()
    }


def _among_others(candidates: Sequence[Candidate], trust: Floats) -> dict[str, Floats]:
    """In each matrix, a row is a candidate and a column is another."""
    x, y, size = np.array(
        [(each.detection.x, each.detection.y, each.detection.size) for each in candidates]
    ).T
    leans = np.array([each.pose[Pose.LEAN_X : Pose.COCKED] for each in candidates])
    strength = np.array([each.strength for each in candidates])
    others = trust * (1 - np.eye(len(candidates)))
    larger = np.log(size[:, None] / size)
    near = (1 - np.hypot(x[:, None] - x, y[:, None] - y) / np.maximum(size[:, None], size) / FAR).clip(0)
    rival = near * others * (strength > strength[:, None])
    odd_size = (others * larger).sum(1) / (others.sum(1) + 0.5)
    of_its_size = np.exp(-np.square(larger / 0.2))
    colours = np.log(np.array([each.colour for each in candidates]) + DARK)
    alike = of_its_size * np.exp(-np.square((colours[:, None] - colours) / COLOUR_SPREAD).sum(2))
    rejected = np.array([1 - each.some_die for each in candidates]) * (1 - np.eye(len(candidates)))
    return {
        "other_dice": np.log1p(others.sum(1)),
        "dice_of_its_size": np.log1p((others * of_its_size).sum(1)),
        # Among keys or letter tiles, one or two always pass for dice.
        "no_dice_of_its_size": np.log1p((rejected * of_its_size).sum(1)),
        "dice_like_it": np.log1p((others * alike).sum(1)),
        "no_dice_like_it": np.log1p((rejected * alike).sum(1)),
        "larger": odd_size,
        "odd_size": abs(odd_size),
        "rival": rival.max(1),
        "facing_from_rival": rival.max(1) * np.linalg.norm(leans - leans[rival.argmax(1)], axis=1),
        "neighbour": (near * others).max(1),
        "dice_on_it": np.log1p((near * others * larger.clip(0)).sum(1)),
        "on_a_die": np.log1p((near * others * (-larger).clip(0)).sum(1)),
    }


def _out_of_line(dice: Sequence[Candidate], trust: Floats, length: int) -> tuple[Floats, Floats]:
    """How far each one's lean is from what the others foretell, and how uncertain that forecast is.

    Seen alone, a cocked die looks like a flat one seen aslant. But every flat die leans, to the camera, by
    the camera's own tilt plus so much for each pixel off centre.
    """
    places = np.array([(each.detection.x, each.detection.y) for each in dice]) / length
    leans = np.array([each.pose[Pose.LEAN_X : Pose.COCKED] for each in dice])
    weights = trust * (1 - np.eye(len(dice)))
    support = weights.sum(1, keepdims=True)
    place, lean = (weights @ values / (support + 1e-9) for values in (places, leans))
    across, along = places - place[:, None], leans - lean[:, None]
    extent = (weights * (across**2).sum(2)).sum(1) + SPREAD_PRIOR
    spread = ((weights * (across * along).sum(2)).sum(1) + SPREAD_PRIOR * USUAL_SPREAD) / extent
    miss = leans - lean - spread.clip(0, WIDEST_SPREAD)[:, None] * (places - place)
    leverage = np.log1p(((places - place) ** 2).sum(1) / extent)
    return np.linalg.norm(miss, axis=1) * support[:, 0].clip(0, 1), leverage


def facts(
    candidates: Sequence[Candidate], shape: tuple[int, ...], bones: bool, flat: Sequence[Candidate] = ()
) -> Floats:
    """A row of `FACTS` for each. `flat` are dice that the same camera has seen lying flat before."""
    everyone, count = [*candidates, *flat], len(candidates)
    trust = np.array([each.legibility for each in everyone])
    stray, leverage = (values[:count] for values in _out_of_line(everyone, trust, max(shape[:2])))
    columns = _own(candidates) | _among_others(candidates, trust[:count])
    columns |= {
        "bones": np.full(count, float(bones)),
        "pixels": np.log([each.detection.size for each in candidates]).clip(2.5, 4),
        "out_of_line": stray,
        "leverage": leverage,
        # One cocked die puts the others a little out of line too.
        "less_than_the_worst": (stray * trust[:count]).max() - stray,
    }
    opinions = [_of_the_opinion(each) for each in candidates]
    columns |= {name: np.array([each.get(name, 0) for each in opinions]) for name in OPINION_FACTS}
    return np.column_stack([columns[name] for name in FACTS]).astype(np.float32)
