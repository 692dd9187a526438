"""A player who takes another name in mid-game is one player to the history."""

from dicetray_core.history import History, delete_player
from dicetray_core.store import Store
from tests.firmware.history.games import WIN, bones, played, save


def turns(history):
    return {tally.player: (tally.turns, tally.wins) for tally in history.tallies()}


def test_figures_follow_a_rename_and_its_undoing(tmp_path):
    history = History(tmp_path)
    journal = bones("P1, P2, Cy", WIN[0])
    with Store(tmp_path) as store:
        store.save(played(journal, "rename P1, Ann"))
        assert turns(history) == {"Ann": (1, 0), "P2": (0, 0), "Cy": (0, 0)}
        journal.undo()
        store.save(journal)
        assert turns(history) == {"P1": (1, 0), "P2": (0, 0), "Cy": (0, 0)}
        store.save(played(journal, "leave Cy", "rename P1, Ann", *WIN[1:4], "rename P2, Bo", "bank"))
    assert turns(history) == {"Ann": (1, 0), "Bo": (1, 1), "Cy": (0, 0)}
    (game,) = history.games()
    assert (game.scores, game.left) == ({"Bo": 800, "Ann": 0}, {"Cy": 0})


def test_a_deleted_player_leaves_neither_name_behind(tmp_path):
    lines = ("rename Margo, Marguerite", "order Bo, Marguerite", "change target=700", *WIN)
    save(tmp_path, bones("Margo, Bo", *lines), bones("Mags", "rename Mags, Marguerite", "pass"))
    assert delete_player(tmp_path, "Marguerite") == 2
    (game,) = History(tmp_path).games()
    assert game.winners == ["Bo"]
    assert not any(b"Mar" in path.read_bytes() for path in tmp_path.rglob("*.sqlite*"))
