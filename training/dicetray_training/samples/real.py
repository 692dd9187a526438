"""Training samples from real photos, with what the finder in training mistakes for dice in them."""

from collections import Counter
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from dicetray_training.labels import Labelled
from dicetray_training.samples.collages import collage
from dicetray_training.samples.cutouts import Cutout, cut_die
from dicetray_training.samples.photos import SCALES, UNKNOWN, Photo, Placer
from dicetray_training.samples.stored import STEEP, View, cropped, false_leads, labelled
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels
from dicetray_vision.reading.finder import Finder

COLLAGES = 40
NOT_CUT_OUT = ("rune55-cup", "rune55-trays", "sserg")
"""These sources are grey, out of proportion, or seen from the side."""
FINDERS_SIZES = (7, 140)
"""Pixels along an edge."""


def _views(photo: Photo, finder: Finder, weight: float) -> Iterator[View]:
    """At each scale at which a reading might look, if the dice are neither too small nor too large there."""
    height, width = photo.pixels.shape[:2]
    for scale in SCALES:
        zoom, true_dice = np.sqrt(scale / (width * height)), photo.true_dice
        true_dice["x"], true_dice["y"] = ((true_dice[axis] + 0.5) * zoom - 0.5 for axis in "xy")
        true_dice["size"] *= zoom
        if len(true_dice) and not FINDERS_SIZES[0] < np.median(true_dice["size"]) < FINDERS_SIZES[1]:
            continue
        how = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        pixels = np.asarray(cv2.resize(photo.pixels, None, fx=zoom, fy=zoom, interpolation=how), np.uint8)
        decoys = tuple((lead.x, lead.y) for lead in false_leads(finder, pixels, true_dice, scale)[:6])
        upright = any(at.lean > STEEP for at in photo.places)
        yield View(pixels, true_dice, upright, rendered=False, decoys=decoys, weight=weight)


def _dice(photo: Photo, weight: float) -> list[np.ndarray]:
    return [
        labelled(
            cropped(photo.pixels, at.x, at.y, at.size),
            face,
            lettered=bool(photo.label.shapes),
            centred=at.chances is not None,
            upright=at.lean > STEEP,
            weight=weight,
        )
        for at, face in zip(photo.places, photo.faces, strict=True)
        if face != UNKNOWN
    ]


def _no_dice(rng: Rng, photo: Photo, finder: Finder) -> list[np.ndarray]:
    """The finder's mistakes, and in a photo with no dice some places at random, for when it makes few."""
    if photo.label.shapes:  # Its die was placed with no check, so a lead elsewhere may be the true place.
        return []
    most, (height, width) = 2 if photo.places else 6, photo.pixels.shape[:2]
    leads = [
        lead for scale in SCALES for lead in false_leads(finder, photo.pixels, photo.true_dice, scale)[:most]
    ]
    places = [(lead.x, lead.y, lead.size) for lead in leads]
    for _ in range(0 if photo.places else 5):
        places.append((rng.uniform(0, width), rng.uniform(0, height), width * between(rng, 0.025, 0.3)))
    return [labelled(cropped(photo.pixels, *place), "nothing") for place in places]


def cutouts_of(photo: Photo) -> list[Cutout]:
    """Up to three dice that are whole, well placed and touch no other."""
    if photo.label.source in NOT_CUT_OUT:
        return []
    height, width = photo.pixels.shape[:2]
    lone = [
        (at, face)
        for at, face in zip(photo.places, photo.faces, strict=True)
        if face != UNKNOWN
        and at.chances is not None
        and min(at.x, at.y, width - at.x, height - at.y) > 0.65 * at.size
        and sum(np.hypot(at.x - other.x, at.y - other.y) < 1.7 * at.size for other in photo.places) == 1
    ]
    return [cut_die(photo.pixels, at.x, at.y, at.size, face) for at, face in lone[:3]]


def real_samples(
    labels: Sequence[Labelled], chosen: Sequence[Labelled], placer: Placer, rng: Rng, tables: Sequence[Pixels]
) -> tuple[list[View], np.ndarray]:
    """Views and close-ups, of the chosen photos themselves and of their dice laid on `tables`.

    A large source is of few sets of dice, so it weighs only as the square root of its size.
    """
    photos = placer.photos(chosen)
    pictures = Counter(each.source for each in labels)
    dice = Counter(each.source for each in labels for _ in each.faces)
    views: list[View] = []
    close_ups, cutouts = [], []
    for photo in photos:
        source = photo.label.source
        views += _views(photo, placer.finder, 10 * pictures[source] ** -0.5)
        close_ups += _dice(photo, 25 * max(dice[source], 1) ** -0.5) + _no_dice(rng, photo, placer.finder)
        cutouts += cutouts_of(photo)
    for _ in range(COLLAGES if cutouts else 0):
        view, pasted = collage(rng, tables, cutouts)
        views.append(view)
        close_ups += pasted
    return views, np.concatenate(close_ups)
