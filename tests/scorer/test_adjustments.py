"""Renaming, reordering and changing the target in mid-game."""

import random
import re
from dataclasses import replace

import pytest

from dicetray_scorer import (
    GAMES,
    Change,
    IllegalMove,
    Join,
    Record,
    Rename,
    Reorder,
    ScorerError,
    Throw,
    define_game,
    new_game,
    parse_move,
    replay,
)
from dicetray_scorer.games import starting_point

TEAMS = {"Red": ["Ann", "Cy"], "Blue": ["Bo", "Di"]}
VENUS, SEVENTEEN = "throw convex flat concave sinuous", "throw convex flat flat concave"


def played(name, players, lines, **settings):
    if "roll_off" in vars(GAMES[name].defaults):
        settings = {"roll_off": False, **settings}
    game = new_game(name, players, **settings)
    for line in filter(None, lines.split("; ")):
        game = game.play(line)
    return game


def turn_order(game, turns, line="pass"):
    order = []
    for _ in range(turns):
        order.append(game.to_play)
        game = game.play(line)
    return " ".join(order)


def some_move(game, luck):
    if game.choosing or not game.counts:
        return luck.choice(game.moves())
    return Throw(tuple(luck.choices(game.dice.faces[:3], k=luck.choice(game.counts))))


def without_news(game):
    return replace(game, last=game.last and replace(game.last, news=""))


@pytest.mark.parametrize("name", GAMES)
def test_a_rename_at_any_point_gives_the_game_that_the_new_name_would_have(name):
    luck = random.Random(name)
    settings = {"bust_penalty": 10**6, "bust_run": 2} if "bust_run" in vars(GAMES[name].defaults) else {}
    old, new = (new_game(name, names, **settings) for names in ("Ann, Bo", "Zoe, Bo"))
    for number in range(60):
        renamed = old.play("rename ann, Zoe")
        if number >= 3:
            renamed = renamed.play("rename Cy, Al")
        assert without_news(renamed) == without_news(new)
        move = some_move(old, luck)
        old, new = (
            (old.play("join Cy"), new.play("join Al")) if number == 2 else (old.play(move), new.play(move))
        )
        if old.over:
            break


def test_a_team_and_its_members_are_renamed_apart():
    game = played("bones", TEAMS, "throw 1 2 3 4 5; bank; rename team red: Foxes; rename Cy, Red")
    assert (game.players, game.scores) == (
        {"Foxes": ("Ann", "Red"), "Blue": ("Bo", "Di")},
        {"Foxes": 1000, "Blue": 0},
    )
    assert turn_order(game, 4) == "Bo Red Di Ann"


def test_teams_keep_their_seating_as_their_turns_go_round():
    game = played("bones", TEAMS, "pass; pass; pass")
    assert (game.members, game.rematch().to_play) == (("Ann", "Bo", "Cy", "Di"), "Ann")
    assert turn_order(game.play("join team Blue: Ed").play("leave Ann"), 6) == "Di Cy Bo Cy Ed Cy"


def test_whoever_is_up_keeps_the_turn_and_the_others_follow_in_the_new_order():
    game = played("bones", "Ann, Bo, Cy", "pass; throw 1 2 3 4 5; order Cy, Bo, Ann")
    assert (game.turn_points, list(game.scores), turn_order(game, 4)) == (
        1000,
        ["Cy", "Bo", "Ann"],
        "Bo Ann Cy Bo",
    )
    assert turn_order(played("bones", TEAMS, "pass; order Di, Bo, Cy, Ann"), 4) == "Bo Cy Di Ann"


def test_reordering_gives_nobody_a_second_turn_in_a_round_a_roll_off_or_the_last_turns():
    order = "order Bo, Ann, Di, Cy"
    game = played("astragali", "Ann, Bo, Cy, Di", f"{VENUS}; {order}")
    assert turn_order(game, 7, VENUS) == "Bo Di Cy Di Cy Bo Ann"
    game = played("bones", "Ann, Bo, Cy, Di", f"throw 6; {order}", roll_off=True)
    assert turn_order(game, 3, "throw 1") == "Bo Di Cy"
    game = played(
        "bones", "Ann, Bo, Cy, Di", f"throw 1 2 3 4 5; bank; {order}", target=1000, final_round=True
    )
    assert turn_order(game, 3) == "Bo Di Cy"
    assert game.play("pass").play("pass").play("pass").winners == ("Ann",)


def test_a_lower_target_keeps_the_scores_and_the_open_turn():
    game = played("bones", "Ann, Bo", "throw 1 2 3 4 5; bank; pass; throw 2 3 4 5 6; change target=2,000")
    assert (game.scores, game.turn_points, game.play("bank").winners) == (
        {"Ann": 1000, "Bo": 0},
        1000,
        ("Ann",),
    )
    assert played("pentelitha", "Ann, Bo", "bank; change target=6; bank; bank").winners == ("Ann",)


def test_a_higher_target_calls_the_last_turns_off():
    game = played("bones", "Ann, Bo, Cy", "throw 1 2 3 4 5; bank; pass", target=1000, final_round=True)
    raised = game.play("change target=5000")
    assert (game.phase, raised.phase, turn_order(raised, 4)) == ("last turn", "", "Cy Ann Bo Cy")


@pytest.mark.parametrize("name", ["astragali", "astragaloi", "tali"])
def test_fewer_rounds_end_the_game_with_this_one(name):
    assert played(name, "Ann, Bo", f"{VENUS}; change rounds=1; {SEVENTEEN}").winners == ("Ann",)


@pytest.mark.parametrize(
    ("name", "settings", "lines", "reason"),
    [
        ("bones", {}, "throw 1 2 3 4 5; bank; change target=1000", "Ann has 1000 already"),
        ("pentelitha", {}, "bank; change target=5", "Ann has 5 already"),
        ("bones", {}, "change on_board=0", "only target can change"),
        ("moguls", {}, "change chips=5", "no setting of moguls can change"),
        ("bones", {"exact_target": True}, "throw 1 2 3 4 5; change target=900", "between turns"),
        ("pig", {"exact_target": True}, "throw 6; bank; change target=7", "leave Ann 1 to go"),
        ("tali", {}, f"{VENUS}; {VENUS}; change rounds=1", "round 2 already"),
        ("astragali", {"rounds": 1}, f"{VENUS}; {VENUS}; change rounds=5", "last round has been played"),
        ("bones", {}, "order Bo", "name each player once, Ann too"),
        ("bones", {}, "order Bo, Ann, bo", "name each player once"),
        ("bones", {}, "rename Cy, Di", "not playing"),
        ("bones", {}, "rename team Ann: Di", "no team is called"),
    ],
)
def test_an_adjustment_that_would_spoil_the_game_is_refused(name, settings, lines, reason):
    with pytest.raises(IllegalMove, match=reason):
        played(name, "Ann, Bo", lines, **settings)


@pytest.mark.parametrize(
    "line", ["rename Ann, bo", "rename Ann", "rename Ann, A, B", "change", "change target=x"]
)
def test_a_bad_line_is_one_error(line):
    with pytest.raises(ScorerError):
        played("bones", "Ann, Bo", line)


def test_awkward_names_survive_a_record():
    moves = (
        Reorder(("O'Neil; --",)),
        Rename("O'Neil; --", "team A: B"),
        Join("to"),
        Rename("team A: B", "C: D"),
        Reorder(("to", "C: D")),
        Change("target", "3000"),
    )
    record = Record(new_game("bones", ["O'Neil; --"]), moves)
    assert Record.parse(record.text()) == record
    assert replay(record.text()).players == ("to", "C: D")


@pytest.mark.parametrize("line", ["Change Target = 3000", "change\ttarget\t3000\t", "change,target,3000,,"])
def test_a_change_is_read_as_people_type_it(line):
    assert parse_move(line) == Change("target", "3000")


def test_ties_give_their_reason():
    assert (
        played("pig", "Ann, Bo", "throw 4; throw 4", roll_off=True).last.news
        == "Ann and Bo tie, and throw again."
    )
    level = played("astragali", "Ann, Bo", f"{VENUS}; {VENUS}", rounds=1)
    assert level.last.news == "Ann and Bo tie: sudden death."
    assert level.play(VENUS).play(SEVENTEEN).last.news == "Bo wins the sudden death."
    dogs = "throw sinuous sinuous sinuous flat"
    game = played("astragali", "Ann, Bo", f"{VENUS}; {SEVENTEEN}; {SEVENTEEN}; {dogs}", rounds=2, venus=34)
    assert game.last.news == "Ann and Bo tie, and Ann had the best hand, of 34."


@pytest.mark.parametrize("game", GAMES.values())
def test_no_game_puts_a_plural_after_one(game):
    ones = {
        each.name: 1 for each in game.defaults.settings() if each.default.isdigit() and each.name != "tiles"
    }
    assert not re.findall(
        r"\b(?:1|one) (?:rounds|chips|throws|busts|times running|dice)\b",
        game.explain(game.defaults.changed(ones)),
    )


def test_tali_names_no_chips_when_none_are_due():
    assert str(GAMES["tali"].score(["flat", "flat", "concave", "concave"])) == "no chips to pay = 0"


@pytest.mark.parametrize("lines", ["throw blue green black", "keep green blue double", "keep; keep"])
def test_moguls_says_stand(lines):
    with pytest.raises(IllegalMove, match="stand"):
        played("moguls", "Ann, Bo", f"throw green blue double; {lines}")


@pytest.mark.parametrize(
    "kind", [GAMES["left-right-centre"], define_game("roll_off = true\n" + starting_point(GAMES["tali"]))]
)
def test_a_game_for_chips_ends_if_all_but_one_leave_during_the_roll_off(kind):
    assert kind.start(["Ann", "Bo"]).play("leave Bo").winners == ("Ann",)
