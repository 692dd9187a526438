"""Fault reports, from the page and from the buttons, and what `dicetray read` makes of them."""

import io
import json
import zipfile

import pytest

from dicetray_core.games.journal import Journal
from dicetray_core.table import Table
from dicetray_core.table.events import Pick, Report
from dicetray_firmware.cli import main
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.fault_reports import MOST_KEPT, save_report, saved_reports
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_scorer import new_game
from tests.firmware.host.test_vision_worker import Still
from tests.firmware.web.served import PHONE, SAMPLES


def read(capsys, *arguments):
    status = main(["read", *map(str, arguments), "--json"])
    said = capsys.readouterr()
    throws = [json.loads(line)["dice"] for line in said.out.splitlines()]
    return status, ["".join(die["face"] for die in dice) for dice in throws], said.err


def test_a_report_replays_the_throw_and_nothing_is_written_until_it_is_asked_for(tmp_path, capsys):
    tray, table = VirtualTray(1, lambda: 0.0), Table(Journal(new_game("bones", "Ann", roll_off=False)))
    tray.throw("pips", 5, faces="62145")
    vision = VisionWorker(Still(), table, tmp_path)
    for frame in range(40):
        for event in vision.look(frame / 15, tray.frame_at(frame / 15)):
            table.handle(event)
    assert not list(tmp_path.iterdir())
    (job,) = [each for each in table.handle(Pick(9, ("Was wrong",))) if isinstance(each, Report)]
    assert list(vision._do(job, 9, tray.frame_at(9)))
    (path,) = saved_reports(tmp_path)
    assert "throw 6 2 1 4 5" in zipfile.ZipFile(path).read("record.txt").decode()
    assert read(capsys, path, "--draw", tmp_path / "drawn", "--data", tmp_path) == (0, ["62145"], "")
    assert len(list((tmp_path / "drawn").iterdir())) == 1


def test_a_report_of_version_1_is_replayed(tmp_path, capsys):
    assert read(capsys, SAMPLES / "report-1.zip", "--data", tmp_path) == (0, ["62145"], "")


@pytest.mark.parametrize("contents", [b"", b"PK\x03\x04 cut short"])
def test_another_file_is_refused_in_one_line(tmp_path, capsys, contents):
    (path := tmp_path / "other.zip").write_bytes(contents)
    said = f"dicetray: {path}: not a fault report that this version can read\n"
    assert read(capsys, path, "--data", tmp_path) == (2, [], said)


def test_only_the_latest_reports_are_kept(tmp_path):
    (tmp_path / "reports").mkdir()
    for number in range(MOST_KEPT + 3):
        (tmp_path / "reports" / f"dicetray-report-2020-01-{number:02}.zip").touch()
    newest = save_report(tmp_path, b"")
    assert (len(saved_reports(tmp_path)), saved_reports(tmp_path)[0]) == (MOST_KEPT, newest)


def test_the_page_fetches_a_new_report_and_saved_ones_but_only_when_paired(serve, tmp_path):
    tray, saved = serve("virtual", VirtualTray(1)), save_report(tmp_path, b"saved")
    tray.play("throw 1 1 2 3 4")
    assert tray.ask("/page/reports")[1] == {"watching": True, "saved": [saved.name]}
    assert tray.open(f"/page/reports/{saved.name}").read() == b"saved"
    report = zipfile.ZipFile(io.BytesIO(tray.open("/page/reports/now").read()))
    assert "throw 1 1 2 3 4" in report.read("record.txt").decode()
    assert tray.ask("/page/reports/settings.toml")[0] == 404
    assert tray.ask("/page/reports/now", headers=PHONE)[0] == 403


def test_that_was_wrong_saves_a_file_from_the_browser(serve, page):
    tray = serve("virtual", VirtualTray(1))
    tray.play("throw 1 1 2 3 4")
    page.goto(tray.web.url)
    page.get_by_role("button", name="More").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="That was wrong").click()
    assert "throw 1 1 2 3 4" in zipfile.ZipFile(saving.value.path()).read("record.txt").decode()
