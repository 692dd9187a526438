"""Opening a fault report, as whoever is sent one would."""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from dicetray_scorer import Game, replay
from dicetray_vision.reports.report import Report


def game_in_report(content: bytes) -> Game:
    """It raises an error unless both the throws and the record replay."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "report.zip")).write_bytes(content)
        list(Report.read(path).replay())
        with ZipFile(path) as archive:
            return replay(archive.read("record.txt"))
