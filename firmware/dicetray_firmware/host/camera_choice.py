"""Which camera the tray plays with, and which others the page may change to."""

from dicetray_core.games.journal import Source
from dicetray_core.settings import Settings
from dicetray_core.settings.camera_sources import Kind, kind_of, public_name
from dicetray_firmware.devices.camera import Camera
from dicetray_firmware.devices.cameras import has_pi_camera, open_camera
from dicetray_firmware.devices.phone import PhoneCamera
from dicetray_firmware.devices.webcam import list_webcams
from dicetray_scorer.messages import say


def dice_source(source: str) -> Source:
    return {"none": Source.TYPED, "virtual": Source.VIRTUAL}.get(source, Source.REAL)


def usual_source(settings: Settings) -> str:
    """For when `--camera` names none."""
    return settings.camera.source or ("pi" if has_pi_camera() else "virtual")


def open_source(source: str, settings: Settings, *, keep_trying: bool = False) -> Camera | None:
    match kind_of(source):
        case Kind.NONE:
            return None
        case Kind.PHONE:
            return PhoneCamera()
    return open_camera(source, settings, keep_trying=keep_trying)


class CameraChoice:
    """Any thread may read it, and `choose`. The tray opens what is `wanted`, and says what is open."""

    def __init__(self, source: str) -> None:
        self.source = self.wanted = source
        self.camera: Camera | None = None
        """None too while the devices are lent."""
        self.openings = 0
        """It rises when the camera must be opened afresh, though it may be the same one."""
        self._known = {source}

    def remember(self, source: str | None) -> None:
        """Keep offering a source that cannot be found by looking, such as a stream."""
        self._known |= {source} if source else set()

    def offered(self) -> dict[str, str]:
        """Labels, by public name. Looking for cameras may take a moment."""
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
        """By its whole name. A stream takes the place of an earlier one at the same site."""
        self._known = {each for each in self._known if public_name(each) != public_name(source)} | {source}
        self.wanted, self.openings = source, self.openings + 1

    def choose(self, name: str) -> None:
        """By a public name that was offered."""
        self.wanted = next((each for each in (self.source, *self._known) if public_name(each) == name), name)
        self.openings += kind_of(self.wanted) is Kind.STREAM  # It may have given up on a login.
