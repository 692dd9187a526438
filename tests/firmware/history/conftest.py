import json

import pytest

from dicetray_core.history import back_up
from dicetray_core.store import Store
from dicetray_firmware.cli import main
from tests.firmware.history.games import WIN, bones, played


@pytest.fixture
def history(tmp_path, capsys):
    def run(*words, data=tmp_path, status=0):
        assert main(["history", "--data", str(data), *map(str, words)]) == status
        told = capsys.readouterr()
        if status:
            assert told.err.count("\n") == 1
            return told.err
        return [*map(json.loads, told.out.splitlines())] if "--json" in words else told.out

    return run


@pytest.fixture
def two_backups(tmp_path):
    """One in mid-game, and one after its win and another game."""
    with Store(data := tmp_path / "first") as store:
        store.save(bones("Ed, Flo", *WIN))
        store.save(journal := bones("Ann, Bo", *WIN[:2]))
        back_up(data, tmp_path / "early")
        store.save(played(journal, *WIN[2:]))
        store.save(bones("Cy, Di", *WIN))
        back_up(data, tmp_path / "late")
    return tmp_path / "early", tmp_path / "late"
