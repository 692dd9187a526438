import random
from pathlib import Path

import pytest

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.games.opponents import throw
from dicetray_core.history import History, back_up, delete_player, restore
from dicetray_scorer import GAMES, Fill, define_game, replay
from tests.firmware.history.games import save

EXAMPLES = Path(__file__).parents[3] / "scorer/dicetray_scorer/examples"
OWN = {path.stem: define_game(path.read_text("utf-8"), name=path.stem) for path in EXAMPLES.glob("*.toml")}
BUSTING = ("bones", "farkle", "pig", "ten-thousand")


def whole_game(game):
    luck, short = random.Random(1), {"bones": 1500, "farkle": 1500, "pig": 20}.get(game.name)
    journal = Journal(game.start(["Ann", "Bo"], game.defaults.changed({"target": short} if short else {})))
    while not (now := journal.game).over and not (now.endless and journal.played == 6):
        ends = now.bank_move if now.in_turn or not now.dice.faces_matter else None
        journal.play(Entry(ends or throw(now, luck), Source.REAL))
    return journal


@pytest.mark.parametrize("name", [*GAMES, *sorted(OWN)])
def test_a_game_is_listed_counted_exported_and_restored_with_no_file_to_define_it(tmp_path, history, name):
    save(tmp_path / "first", journal := whole_game({**GAMES, **OWN}[name]))
    back_up(tmp_path / "first", tmp_path / "backup")
    restore(tmp_path, tmp_path / "backup")
    (listed,), end = History(tmp_path).games(), journal.game
    assert (listed.title, listed.winners, listed.unfinished) == (end.title, list(end.winners), False)
    assert "unfinished" not in history()
    assert replay(history("export", 1)) == end
    tallies = History(tmp_path).tallies()
    assert all(each.turns and (each.bust_rate is not None) == (name in BUSTING) for each in tallies)
    if end.card:
        assert sum(each.turns for each in tallies) == sum(
            isinstance(each.move, Fill) for each in journal.entries
        )
    delete_player(tmp_path, "Ann")
    assert type(History(tmp_path).journal(1).game) is type(end)
