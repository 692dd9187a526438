"""Fault reports that were asked for at the buttons. They wait in the data folder for the page."""

from datetime import datetime
from pathlib import Path

from dicetray_core.errors import DeviceError
from dicetray_messages import say

MOST_KEPT = 10


def report_name() -> str:
    return f"dicetray-report-{datetime.now():%Y-%m-%d-%H%M%S}.zip"


def saved_reports(data: Path) -> list[Path]:
    """The newest first."""
    return sorted((data / "reports").glob("dicetray-report-*.zip"), reverse=True)


def save_report(data: Path, report: bytes) -> Path:
    path = data / "reports" / report_name()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(report)
        for old in [each for each in saved_reports(data) if each != path][MOST_KEPT - 1 :]:
            old.unlink()
    except OSError as error:
        raise DeviceError(say("the report was not saved: {cause}", cause=error.strerror)) from None
    return path
