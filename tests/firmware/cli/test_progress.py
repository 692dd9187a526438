import sys

import pytest

from dicetray_firmware.cli import main


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal_and_is_wiped(terminal, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert main(["odds", "bones", "--set", "target=1000", "--scores", "0,0", "--data", str(tmp_path)]) == 0
    said = capsys.readouterr().err
    assert ("Solving" in said, said.endswith("\r\x1b[K"), bool(said)) == (terminal,) * 3
