"""Our picture arithmetic is in numpy, for browsers' sake. OpenCV says what it should give."""

import math

import cv2
import numpy as np
import pytest

from dicetray_vision import filters
from dicetray_vision.closeups import close_up, resized


def smooth_picture(height, width, blur=2.0):
    noise = np.random.default_rng(0).normal(size=(height, width, 3))
    return cv2.normalize(cv2.GaussianBlur(noise, (0, 0), blur), None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)


def masks():
    rng = np.random.default_rng(1)
    return [
        rng.random(shape) < share for shape in [(1, 9), (9, 1), (36, 64)] for share in (0, 0.1, 0.45, 0.8, 1)
    ]


@pytest.mark.parametrize(
    "x, y, span, turn", [(60, 50, 64, 0), (60.3, 41.7, 30, 0.4), (2, 95, 90, -2), (-40, 500, 50, 1)]
)
def test_a_close_up_is_interpolated_also_beyond_the_edges(x, y, span, turn):
    picture, (cos, sin) = smooth_picture(100, 120), span / 64 * np.array([math.cos(turn), math.sin(turn)])
    matrix = np.array([[cos, -sin, x - 31.5 * (cos - sin)], [sin, cos, y - 31.5 * (sin + cos)]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    wanted = cv2.warpAffine(picture, matrix, (64, 64), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    assert cv2.absdiff(close_up(picture, x, y, span, 64, turn), wanted).max() <= 1
    assert (
        cv2.absdiff(close_up(picture, x, y, span, 64, turn, mirror=True), wanted[:, ::-1].copy()).max() <= 1
    )


@pytest.mark.parametrize("step", [2, 3, 7])
def test_a_close_up_of_a_large_die_skips_no_pixels(step):
    picture, side = smooth_picture(600, 600, blur=3 * step), 64 * step
    wanted = cv2.resize(picture[50 : 50 + side, 70 : 70 + side], (64, 64), interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(close_up(picture, 69.5 + side / 2, 49.5 + side / 2, side, 64), wanted).mean() < 1.5
    stripes = np.zeros_like(picture)
    stripes[::2] = 255
    assert close_up(stripes, 300, 300, side, 64).std() < 45


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (300, 2)])
def test_a_sliver_of_a_picture_has_close_ups_and_can_be_resized(shape):
    picture = np.full((*shape, 3), (10, 120, 250), np.uint8)
    assert (close_up(picture, 1, 1, 400, 64, 0.3) == (10, 120, 250)).all()
    assert (resized(picture, 32, 64) == (10, 120, 250)).all()


@pytest.mark.parametrize("width, how", [(50, cv2.INTER_AREA), (170, cv2.INTER_AREA), (640, cv2.INTER_LINEAR)])
def test_resizing(width, how):
    picture = smooth_picture(300, 400, blur=4)
    wanted = cv2.resize(picture, (width, width // 2), interpolation=how)
    assert cv2.absdiff(resized(picture, width, width // 2), wanted).mean() < 1


def test_blurring_and_correlating():
    picture = smooth_picture(32, 40).astype(np.float32)
    assert np.allclose(filters.blurred(picture, [1] * 7), cv2.blur(picture, (7, 7)), atol=1e-3)
    assert np.allclose(
        filters.blurred(picture, filters.GAUSSIAN), cv2.GaussianBlur(picture, (3, 3), 0), atol=1e-3
    )
    patch = picture[3:27, 5:25] / 2 + 9
    wanted = cv2.matchTemplate(picture, patch, cv2.TM_CCOEFF_NORMED)
    assert np.allclose(filters.correlations(picture, patch), wanted, atol=1e-3)
    assert not filters.correlations(np.full_like(picture, 80), patch).any()


@pytest.mark.parametrize("mask", masks())
def test_masks(mask):
    levels = mask.astype(np.uint8)
    assert (filters.opened(mask) == cv2.morphologyEx(levels, cv2.MORPH_OPEN, np.ones((3, 3)))).all()
    (count, wanted), found = cv2.connectedComponents(levels), filters.patches(mask)
    assert found.max() == count - 1 == len(set(zip(wanted[mask], found[mask], strict=True)))
    assert ((found > 0) == mask).all()
    if mask.any():
        exact = cv2.distanceTransform(1 - levels, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        assert np.allclose(filters.distances(mask), exact, atol=1e-3)
