import sys
import types

import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from tests.firmware.devices.stand_ins import Clock, Rig


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def pins():
    factory = MockFactory(pin_class=MockPWMPin)
    yield factory
    factory.reset()


@pytest.fixture
def rig(monkeypatch, clock):
    """A stand-in camera module, installed as picamera2."""
    rig = Rig(clock)
    monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=rig.picamera2()))
    monkeypatch.setattr("dicetray_firmware.devices.camera.RETRY_SECONDS", 0)
    return rig
