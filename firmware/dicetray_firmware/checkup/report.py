"""The doctor's file for a fault report."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from dicetray_core.finding import Finding
from dicetray_core.settings import load_settings
from dicetray_core.settings.camera_sources import public_name
from dicetray_core.settings.schema import changed, site_of
from dicetray_firmware.checkup.software import describe_system


def report_text(data: Path, findings: Iterable[Finding]) -> str:
    """It has no secret: no camera's login, and of a webhook only its site."""
    settings = load_settings(data, warn=lambda _: None)  # Its faults are among the findings.
    source = settings.camera.source and public_name(settings.camera.source)
    webhooks = [site_of(address) for address in settings.web.webhooks]
    settings = changed(settings, {"camera.source": source, "web.webhooks": webhooks})
    return "\n".join([*describe_system(), "", *map(str, findings), "", json.dumps(asdict(settings))]) + "\n"
