"""What a playing tray makes of the history's changes."""

import pytest

from dicetray_core.command_table import Call
from dicetray_core.history import History, delete_game, delete_player, restore
from dicetray_core.roles import Role
from dicetray_core.store import Store, StoreError, database
from dicetray_core.table import Start, Table, Tick, Typed
from dicetray_core.table.events import Pick
from dicetray_firmware.host.loop import Loop
from dicetray_scorer import parse_move
from tests.firmware.history.games import DAMAGE, WIN, bones, save


def everything_in(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file()).lower()


def test_a_restore_extends_the_game_on_the_table(tmp_path, two_backups):
    restore(data := tmp_path / "new", two_backups[0])
    with Store(data) as store:
        loop = Loop(Table(store.latest()), store)
        loop.apply(Tick(0))
        restore(data, two_backups[1])
        assert loop.apply(Tick(1)).view.game.winners == ("Bo",)
    assert History(data).count() == 3


def test_any_unfinished_game_can_be_resumed_and_leaving_one_says_so(tmp_path):
    with Store(tmp_path) as store:
        loop = Loop(Table(bones("Ann, Bo", "pass")), store)
        loop.apply(Tick(0))
        said = []
        for players in ("Cy, Di", "Ed, Flo"):
            said.append(loop.apply(Start(1, bones(players).game)).view.message)
            for line in WIN:
                loop.apply(Typed(2, parse_move(line)))
        assert said == ["Bones with Ann and Bo is unfinished: Last game, or the history, brings it back", ""]
        for game_id, reason in ((2, "is finished"), (9, "no such game"), (10**30, "no such game")):
            with pytest.raises(StoreError, match=reason):
                loop.carry_out_at_once(Call(0, "resume", {"id": game_id}), Role.OWNER)
        assert loop.carry_out_at_once(Call(0, "resume", {"id": 1}), Role.OWNER).view.game.to_play == "Bo"
        loop.apply(Typed(3, parse_move("pass")))
    assert [(game.id, game.over) for game in History(tmp_path).games()] == [(1, False), (3, True), (2, True)]


@pytest.mark.parametrize(
    ("delete", "left"),
    [
        (lambda data: delete_game(data, 1), []),
        (lambda data: delete_player(data, "Marguerite"), [["Bo", "Former player 1"]]),
    ],
)
def test_what_is_deleted_comes_back_by_neither_last_game_nor_a_rescue(tmp_path, delete, left):
    with Store(tmp_path) as store:
        loop = Loop(Table(bones("Marguerite, Bo", *WIN)), store)
        loop.apply(Tick(0))
        DAMAGE["first page spoilt"](tmp_path / database.FILE)  # The file that is set aside has the name too.
        loop.apply(Tick(1))
        loop.apply(Start(2, bones("Cy, Di").game))
        delete(tmp_path)
        assert "Marguerite" not in loop.apply(Pick(3, ("Last game",))).view.game.members
    assert b"marguerite" not in everything_in(tmp_path)
    DAMAGE["emptied"](tmp_path / database.FILE)
    save(tmp_path)
    assert [game.players for game in History(tmp_path).games()] == left
