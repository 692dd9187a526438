import errno
import itertools

import numpy as np
import pytest

from dicetray_core.settings import Display, Settings
from dicetray_firmware.devices import DeviceError
from dicetray_firmware.devices.matrix import Matrix, numbered_blocks
from tests.firmware.devices.stand_ins import Chain

PICTURE = np.random.default_rng(7).random((24, 32)) < 0.5

# The eight ways to solder an 8×8 block to its chip: the digit and segment lines of the LED at (x, y).
WIRINGS = {
    (0, False): lambda x, y: (x, y),
    (90, False): lambda x, y: (y, 7 - x),
    (180, False): lambda x, y: (7 - x, 7 - y),
    (-90, False): lambda x, y: (7 - y, x),
    (0, True): lambda x, y: (7 - x, y),
    (90, True): lambda x, y: (y, x),
    (180, True): lambda x, y: (x, 7 - y),
    (-90, True): lambda x, y: (7 - y, 7 - x),
}


@pytest.mark.parametrize(("turn", "mirrored"), WIRINGS)
def test_r9_the_chain_shows_the_picture_however_the_boards_are_built(turn, mirrored):
    for order, reverse, upside_down in itertools.product(
        itertools.permutations((1, 2, 3)), (False, True), (False, True)
    ):
        chain = Chain()
        with Matrix(Settings(display=Display(turn, mirrored, reverse, order, upside_down)), chain) as matrix:
            matrix.show(PICTURE)
            boards = [place - 1 for place in order]
            seen = chain.picture(WIRINGS[turn, mirrored], boards, (3, 2, 1, 0) if reverse else (0, 1, 2, 3))
        assert np.array_equal(np.rot90(seen, 2) if upside_down else seen, PICTURE)


def test_the_top_left_led_is_the_nearest_chips_last_digit():
    chain, frame = Chain(), np.zeros((24, 32), bool)
    frame[0, 0] = frame[23, 31] = True
    Matrix(Settings(), chain).show(frame)
    assert (chain.chips[0][0x08], chain.chips[11][0x01], chain.max_speed_hz) == (0x01, 0x80, 1_000_000)


def test_r10_corrupted_registers_are_mended_within_two_seconds(clock):
    chain = Chain()
    matrix = Matrix(Settings(), chain, clock)
    matrix.show(PICTURE)
    matrix.brightness(9)
    for chip, (address, noise) in enumerate(
        [(0x09, 255), (0x0A, 15), (0x0B, 2), (0x0C, 0), (0x0F, 1), (3, 85)]
    ):
        chain.chips[chip][address] = noise
    assert not np.array_equal(chain.picture(), PICTURE)
    clock.now += 2
    matrix.refresh()
    assert np.array_equal(chain.picture(), PICTURE)
    assert {chip[0x0A] for chip in chain.chips} == {9}


def test_nothing_is_sent_while_nothing_changes(clock):
    chain = Chain()
    matrix = Matrix(Settings(), chain, clock)
    matrix.show(PICTURE)
    sent = chain.transfers
    matrix.show(PICTURE.copy())
    matrix.refresh()
    assert chain.transfers == sent


def test_a_failing_bus_is_named_and_the_picture_returns(clock):
    chain = Chain()
    matrix = Matrix(Settings(), chain, clock)
    chain.error = OSError(errno.EIO, "Input/output error")
    with pytest.raises(DeviceError, match=r"SPI .*Input/output error"):
        matrix.show(PICTURE)
    chain.error = None
    clock.now += 2
    matrix.refresh()
    assert np.array_equal(chain.picture(), PICTURE)


@pytest.mark.parametrize(("code", "fix"), [(errno.ENOENT, "dtparam=spi=on"), (errno.EACCES, "group 'spi'")])
def test_an_unusable_bus_names_the_fix(code, fix):
    chain = Chain()
    chain.error = OSError(code, "")
    with pytest.raises(DeviceError, match=fix):
        Matrix(Settings(), chain)


def test_closing_goes_dark():
    chain = Chain()
    with Matrix(Settings(), chain) as matrix:
        matrix.show(PICTURE)
    assert not chain.picture().any()


def test_the_test_pattern_looks_different_under_every_wrong_turn():
    blocks = numbered_blocks().reshape(3, 8, 4, 8).swapaxes(1, 2).reshape(12, 8, 8)
    views = {np.rot90(side, k).tobytes() for block in blocks for side in (block, block.T) for k in range(4)}
    assert len(views) == 12 * 8
