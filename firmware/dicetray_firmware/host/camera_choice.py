"""Which camera the tray plays with, and which others the page may change to."""

import threading
from collections.abc import Iterator

from dicetray_core.games.journal import Source
from dicetray_core.settings import Settings
from dicetray_core.settings.camera_sources import Kind, kind_of, public_name
from dicetray_firmware.devices.camera import RETRY_SECONDS, Camera, CameraLost
from dicetray_firmware.devices.cameras import has_pi_camera, open_camera
from dicetray_firmware.devices.phone import PhoneCamera
from dicetray_firmware.devices.webcam import list_webcams
from dicetray_messages import say


class NoCamera(Camera):
    """Gives no frames, but keeps the vision worker at its jobs. `trouble` is why a camera did not open."""

    def __init__(self, trouble: str = "") -> None:
        self._trouble, self._closed = trouble, threading.Event()

    def frames(self) -> Iterator[CameraLost]:
        while not self._closed.is_set():
            yield CameraLost(self._trouble)
            self._closed.wait(RETRY_SECONDS)

    def close(self) -> None:
        self._closed.set()


def dice_source(source: str) -> Source:
    return {"none": Source.TYPED, "virtual": Source.VIRTUAL}.get(source, Source.REAL)


def usual_source(settings: Settings) -> str:
    """The source to play with when `--camera` names none."""
    return settings.camera.source or ("pi" if has_pi_camera() else "virtual")


def open_source(source: str, settings: Settings, *, keep_trying: bool = False) -> Camera:
    match kind_of(source):
        case Kind.NONE:
            return NoCamera()
        case Kind.PHONE:
            return PhoneCamera()
    return open_camera(source, settings, keep_trying=keep_trying)


class CameraChoice:
    """Any thread may read this or `choose`. The tray opens the `wanted` source, and then sets `source`."""

    def __init__(self, source: str) -> None:
        self.source = self.wanted = source
        self.camera: Camera | None = None
        """The open camera. It is also None while the doctor has the devices."""
        self.openings = 0
        """A counter that is raised to make the tray open its camera afresh, even if it is the same one."""
        self._known = {source}

    def remember(self, source: str | None) -> None:
        """Keep offering a source that cannot be found by looking, such as a stream."""
        self._known |= {source} if source else set()

    def offered(self) -> dict[str, str]:
        """The label of each source on offer, by its public name. Looking for cameras may take a moment."""
        labels: dict[str, str] = {
            "virtual": say("The virtual tray"),
            "phone": say("A phone, or this browser"),
        }
        if "pi" in self._known or has_pi_camera():
            labels["pi"] = say("The tray’s own camera")
        labels |= {str(number): label for number, label in list_webcams().items()}
        for name in sorted(map(public_name, self._known)):
            if kind_of(name) is Kind.WEBCAM:
                labels.setdefault(name, say("Webcam {number}, which is not plugged in", number=name))
            elif kind_of(name) is Kind.STREAM:
                labels[name] = say("The stream at {address}", address=name)
        return labels | {"none": say("No camera: photos, or throws entered by hand")}

    def use(self, source: str) -> None:
        """Switch to a source, given with any login. A stream replaces an earlier one at the same site."""
        self._known = {each for each in self._known if public_name(each) != public_name(source)} | {source}
        self.wanted, self.openings = source, self.openings + 1

    def choose(self, name: str) -> None:
        """Switch to a source, given by the public name under which it was offered."""
        self.wanted = next((each for each in (self.source, *self._known) if public_name(each) == name), name)
        # A stream is opened afresh even if it is in use, since it may have given up after a refused login.
        self.openings += kind_of(self.wanted) is Kind.STREAM
