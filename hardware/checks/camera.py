"""Open, capture, time out, recover and close on the real picamera2. `camera.sh` runs this in its chroot."""

import contextlib
import gc
import inspect
import mmap
import os
import sys
from importlib.metadata import version
from pathlib import Path
from unittest.mock import MagicMock

import cv2
import libcamera

from dicetray_core.settings import Settings
from dicetray_firmware.devices.camera import CameraLost
from dicetray_firmware.devices.cameras import has_pi_camera, open_camera
from dicetray_firmware.devices.virtual import VirtualTray
from tests.firmware.devices.stand_ins import Clock, Rig

SIZE = (1152, 648)


def set_the_scene():
    tray = VirtualTray(1, lambda: 0.0)
    tray.throw("pips", 5)
    Path("/frames").mkdir(exist_ok=True)
    cv2.imwrite("/frames/0.jpg", tray.frame_at(9))
    config = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(
        f"Tray: {{supported_formats: [{{width: {SIZE[0]}, height: {SIZE[1]}, frame_rates: [30]}}],"
        ' frames: {path: "/frames/"}, location: CameraLocationExternal, model: tray}'
    )
    return tray.frame_at(9)


def real_picamera2():
    """Patched only where a PC lacks what a Pi has: a display, a raw stream, frame status and a DMA heap."""
    sys.modules["kms"] = MagicMock()
    import picamera2

    class PlainMemory(picamera2.allocators.Allocator):
        def __init__(self):
            self.streams, self.memory = {}, {}

        def allocate(self, config, use_case):
            for stream in config:
                luma = stream.size.width * stream.size.height
                self.streams[stream.stream] = [self.buffer(luma) for _ in range(stream.buffer_count)]

        def buffer(self, luma):
            descriptor = os.memfd_create("frame")
            os.ftruncate(descriptor, luma * 3 // 2)
            planes = [libcamera.FrameBuffer.Plane() for _ in range(2)]
            for plane, offset, length in zip(planes, (0, luma), (luma, luma // 2), strict=True):
                plane.fd, plane.offset, plane.length = descriptor, offset, length
            buffer = libcamera.FrameBuffer(planes)
            self.memory[buffer] = mmap.mmap(descriptor, 0)
            return buffer

        def buffers(self, stream):
            return self.streams[stream]

        def sync(self, allocator, buffer, write):
            return contextlib.nullcontext(self.memory[buffer])

    picamera2.Picamera2._get_raw_modes = lambda _: [{"format": "NV12", "size": SIZE}]
    libcamera.FrameMetadata.status = libcamera.FrameMetadata.Status.Success
    picamera2.picamera2.DmaAllocator = PlainMemory
    return picamera2.Picamera2


def check_stand_in(real):
    """Whatever call the tests' stand-in accepts, the real class accepts too."""
    rig = Rig(Clock())
    stand_in = rig.picamera2()
    for name, method in inspect.getmembers(stand_in, inspect.isfunction):
        ours, theirs = (inspect.signature(m).parameters for m in (method, getattr(real, name)))
        assert ours.keys() <= theirs.keys(), name
        positional = [key for key, parameter in ours.items() if parameter.kind != parameter.KEYWORD_ONLY]
        assert positional == list(theirs)[: len(positional)], name
    for name in vars(stand_in()).keys() - {"late", "pending"}:
        assert hasattr(real, name) or f"self.{name} =" in inspect.getsource(real), name
    for control in rig.controls:
        assert hasattr(libcamera.controls, control), control
    assert libcamera.controls.AfModeEnum.Manual.value == 0
    assert libcamera.controls.AeFlickerModeEnum.Manual.value == 1


def main():
    scene, real = set_the_scene(), real_picamera2()
    check_stand_in(real)
    print(f"the stand-in matches picamera2 {version('picamera2')}")
    assert has_pi_camera()

    with open_camera("pi", Settings()) as camera:
        frames = camera.frames()
        with real():
            descriptors = []
            for _ in range(6):
                assert "busy" in next(frames).reason
                gc.collect()
                descriptors.append(len(list(Path("/proc/self/fd").iterdir())))
        assert len(set(descriptors)) == 1, descriptors
        print("busy while another program had it, and retrying kept no descriptor")

        for _ in range(3):
            pictures = [next(frames)[1] for _ in range(10)]
            difference = cv2.absdiff(pictures[-1], scene).mean()
            assert difference < 10, difference
            # With every buffer held, no frame can arrive: to the caller, a loose ribbon.
            held = []
            with contextlib.suppress(TimeoutError):
                while True:
                    held.append(camera._camera.capture_request(wait=1.0))
            lost = next(frames)
            assert isinstance(lost, CameraLost) and "stopped sending" in lost.reason, lost
            print(f"captured ({difference:.1f} of 255 from the scene), then timed out: {lost.reason}")
        assert not isinstance(next(frames), CameraLost)
    real().close()
    print("recovered each time, and closed")


if __name__ == "__main__":
    main()
