"""What must hold throughout any game, legal moves and nonsense mixed."""

import copy
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicetray_core.games.journal import Entry, Journal
from dicetray_scorer import (
    GAMES,
    Bank,
    Fill,
    Join,
    Keep,
    Leave,
    Pass,
    Record,
    ScorerError,
    Throw,
    define_game,
    replay,
)
from dicetray_scorer.games import examples
from dicetray_scorer.records import read_record

NAMES = ["Ann", "Bo", "Zoë", "Mary Ann", "O'Neil; Jr", "李"]
SETTINGS = {
    "bones": {
        "target": st.sampled_from([500, 2000]),
        "on_board": st.sampled_from([0, 500]),
        "triple_ones": st.sampled_from([None, 1000]),
        **dict.fromkeys(["roll_off", "hot_dice", "final_round"], st.booleans()),
    },
    "moguls": {"chips": st.integers(1, 3), "style": st.sampled_from(["points", "poker"])},
    "astragali": {"rounds": st.integers(1, 3), "values": st.sampled_from(["standard", "classical"])},
    "astragaloi": {"chips": st.integers(1, 4), "stake": st.integers(1, 3)},
    "tali": {"chips": st.integers(1, 5)},
    "pentelitha": {"target": st.integers(1, 20)},
    "farkle": {
        "target": st.sampled_from([500, 1500]),
        "bust_penalty": st.sampled_from([0, 500]),
        **dict.fromkeys(["roll_off", "hot_dice", "final_round", "exact_target"], st.booleans()),
    },
    "pig": {"target": st.integers(2, 20), "exact_target": st.booleans()},
    "yahtzee": {"joker": st.sampled_from(["forced", "free"]), "throws": st.integers(1, 3)},
    "yatzy": {"roll_off": st.booleans()},
    "roll": {"dice": st.sampled_from([1, 2, 12, 40, "any"]), "hits_on": st.sampled_from([4, "off"])},
    "ten-thousand": {"target": st.just(1500)},
    "left-right-centre": {"chips": st.integers(1, 4)},
    "own-moguls-ordinary-dice": {"chips": st.integers(1, 2)},
    "own-moguls-three-throws": {"chips": st.integers(1, 2)},
    "own-ship-captain-crew": {"rounds": st.integers(1, 3), "chips": st.integers(1, 3)},
}
EVERY_GAME = {**GAMES, **{f"own-{name}": define_game(text) for name, text in examples().items()}}
LONG_GAMES = [name for name, game in EVERY_GAME.items() if game.start(NAMES).card]
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
FOR_CHIPS = ("moguls", "astragaloi", "tali", "own-ship-captain-crew", "left-right-centre")
ENDLESS_MOVES = 60


def draw_game(data, name):
    players = NAMES[: data.draw(st.integers(2, 5))]
    game = EVERY_GAME[name]
    if game.has_teams and data.draw(st.booleans()):
        players = {"Red": players[::2], "Blue": players[1::2]}
    usual = {
        "roll_off": st.booleans(),
        **({"rounds": st.integers(1, 2)} if "rounds" in game.defaults else {}),
    }
    start = game.start(
        players, game.defaults.changed(data.draw(st.fixed_dictionaries(SETTINGS.get(name, usual))))
    )
    return start, random.Random(data.draw(st.integers()))


def some_move(game, luck):
    count = luck.choice([*game.counts * 6, luck.randrange(7)])
    moves = [
        lambda: Throw(tuple(luck.choices(game.dice.faces, k=count))),
        lambda: Keep(tuple(face for face in game.choosing or game.dice.faces if luck.random() < 0.4)),
        lambda: game.bank_move or Bank(),
        Pass,
        lambda: Join(luck.choice(NAMES)),
        lambda: Leave(luck.choice(NAMES)),
        lambda: Fill(luck.choice([row.name for row in game.card] or ["chance"])),
        lambda: luck.choice(game.moves() or [Bank()]),
    ]
    return luck.choices(moves, [20, 6, 10, 1, 1, 1, 1, 1])[0]()


def steps(game, luck):
    """Each attempt until the end, with the game before, and after if it was allowed."""
    for count in range(5000):
        if game.over or (game.endless and count == ENDLESS_MOVES):
            return
        move = some_move(game, luck)
        after = game.play(move) if game.allows(move) else None
        yield game, move, after
        game = after or game
    pytest.fail("the game does not end")


@pytest.mark.parametrize("name", [name for name in EVERY_GAME if name not in LONG_GAMES])
@seeded
@given(data=st.data())
def test_a_whole_game(name, data):
    check_a_whole_game(name, data)


@pytest.mark.parametrize("name", LONG_GAMES)
@settings(seeded, max_examples=4)
@given(data=st.data())
def test_a_whole_long_game(name, data):
    check_a_whole_game(name, data)


def check_a_whole_game(name, data):
    """Playing it takes most of the time, so all the checks share one game."""
    start, luck = draw_game(data, name)
    attempts = list(steps(start, luck))
    check_that_it_ends_and_a_record_replays_to_the_same_state(start, attempts, luck)
    check_that_a_refused_move_changes_nothing_and_redo_reverses_undo(start, attempts, luck)
    if name in FOR_CHIPS:
        check_that_chips_are_conserved(attempts)


def check_that_it_ends_and_a_record_replays_to_the_same_state(start, attempts, luck):
    played = [(move, after) for _, move, after in attempts if after]
    for _, game in played:
        assert game.over or (game.to_play in game.members and (game.counts or game.bank_move))
    assert set(played[-1][1].winners) <= set(played[-1][1].scores)
    played = played[: luck.choice([len(played), luck.randint(1, len(played))])]
    record = Record(start, tuple(move for move, _ in played))
    assert replay(record.text(every_setting=True)) == record.end() == played[-1][1]
    assert read_record(record.text()) == (start, record.moves, played[-1][1])


def check_that_chips_are_conserved(attempts):
    def chips(game, among):
        return game.pot + sum(game.scores[name] for name in among)

    for before, move, after in attempts:
        if after and not isinstance(move, Join):  # A newcomer brings chips, and a leaver takes theirs.
            staying = set(after.scores) - set(getattr(before, "newcomers", ()))
            assert chips(after, staying) == chips(before, staying)
            assert min(after.scores.values()) >= 0


def check_that_a_refused_move_changes_nothing_and_redo_reverses_undo(start, attempts, luck):
    journal = Journal(start)
    for before, move, after in attempts:
        if after:
            journal.play(Entry(move))
            continue
        untouched, played = copy.copy(before), journal.played
        with pytest.raises(ScorerError):
            journal.play(Entry(move))
        assert (journal.game, journal.played) == (untouched, played)
    states, depth = list(journal.states), luck.randint(1, journal.played)
    for _ in range(depth):
        journal.undo()
    assert journal.game == states[-1 - depth]
    assert not journal.game.over
    for _ in range(depth):
        journal.redo()
    assert journal.states == states
