import pytest

from dicetray_scorer import GAMES, IllegalMove, ScorerError, new_game

BUST, STRAIGHT = "throw 2 2 3 4 6", "throw 1 2 3 4 5"
VENUS, FOURTEEN = "throw convex flat concave sinuous", "throw flat flat concave concave"
THIRTEEN = "throw flat concave concave concave"
LOW, HIGH = "throw green green blue; bank", "throw black black double; bank"


def play(game, *moves):
    for move in ";".join(moves).split(";"):
        game = game.play(move)
    return game


def bones(players="Ann, Bo, Cy", **settings):
    return new_game("bones", players, **{"roll_off": False, **settings})


def order(game, move, turns):
    names = []
    for _ in range(turns):
        names.append(game.to_play)
        game = play(game, move)
    return " ".join(names)


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("throw 3 3 3 2 4; keep 3", "every kept die must score"),
        ("throw 1 2 3 4 6; keep 1 1", "the throw was 1 2 3 4 6"),
        ("throw 1 2 3 4 6; keep", "at least one"),
        ("throw 1 2 3 4 6; bank", "500 is needed"),
        ("throw 1 2 3 4 6; throw 1 2 3", "throw 4 dice, not 3"),
        ("throw 1 1 3 4 6; keep 1; throw 1 2 3", "throw 4 dice, not 3"),
        ("throw 1 2 3 4 6; throw 1 2 3 4 5", "not 5"),
        ("throw 1 2 3 4 7", "unknown face '7'"),
        ("bank", "throw first"),
        ("leave Di", "not playing"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(moves, reason):
    with pytest.raises(IllegalMove, match=reason):
        play(bones(), moves)


def test_the_next_throw_implies_the_best_keep_of_its_size():
    game = play(bones(), "throw 2 2 2 1 5")
    assert [play(game, move).turn_points for move in ("throw 5 3 4 6", "throw 5 3 4", "throw 5 3")] == [
        150,
        200,
        250,
    ]


def test_dice_of_different_throws_never_combine():
    assert play(bones(), "throw 5 5 2 3 4; throw 5 2 3").turn_points == 150


def test_banking_takes_every_scoring_die_whatever_was_kept():
    assert play(bones(on_board=0), "throw 1 1 5 2 3; keep 1; bank").scores["Ann"] == 250


def test_once_on_board_any_bank_will_do():
    assert play(bones("Ann"), STRAIGHT, "bank; throw 5 2 2 3 3; bank").scores == {"Ann": 1050}


def test_hot_dice_keep_the_points_at_risk():
    game = play(bones(), STRAIGHT, BUST)
    assert (game.scores["Ann"], game.to_play) == (0, "Bo")


def test_without_hot_dice_there_is_no_further_throw():
    with pytest.raises(IllegalMove, match="no dice are left"):
        play(bones(hot_dice=False), STRAIGHT, "keep 1 2 3 4 5", STRAIGHT)


@pytest.mark.parametrize(
    "moves",
    [
        "throw 2 2 2 5 5; bank",
        "throw 2 2 2 5 5; keep 2 2 2 5 5",
        "throw 2 2 2 5 5; keep 2 2 2 5 5; bank",
        "throw 2 2 2 5 3; throw 1",
        "throw 2 2 2 5 3; throw 1; bank",
    ],
)
def test_running_out_of_dice_short_of_the_board_ends_the_turn(moves):
    game = play(bones(hot_dice=False), moves)
    assert (game.scores["Ann"], game.to_play, game.turn_points) == (0, "Bo", 0)


def test_the_target_is_only_reached_by_banking():
    game = play(bones(target=1000), STRAIGHT)
    assert not game.over
    assert play(game, "bank").summary() == {
        "game": "bones",
        "over": True,
        "winners": ["Ann"],
        "to_play": None,
        "turn_points": 0,
        "scores": {"Ann": 1000, "Bo": 0, "Cy": 0},
    }


def test_a_final_round_gives_the_others_one_turn_and_a_tie_is_shared():
    game = play(bones(target=1000, final_round=True), BUST, STRAIGHT, "bank", BUST)
    assert game.to_play == "Ann"
    assert play(game, STRAIGHT, "bank").winners == ("Ann", "Bo")


def test_only_those_tied_roll_off_again():
    game = play(bones(roll_off=True), "throw 5; throw 2; throw 5")
    assert order(game, "throw 3", 2) == "Ann Cy"
    assert order(play(game, "throw 1; throw 2"), BUST, 4) == "Cy Ann Bo Cy"


def test_teams_alternate_and_members_rotate():
    game = bones({"Red": ["Ann", "Cy", "Ed"], "Blue": ["Bo"]})
    assert order(game, BUST, 7) == "Ann Bo Cy Bo Ed Bo Ann"
    assert order(play(game, "join Di; leave Ann"), BUST, 4) == "Cy Bo Ed Di"
    assert play(game, STRAIGHT, "bank", BUST, "throw 5 2 2 3 3; bank").scores == {"Red": 1050, "Blue": 0}


@pytest.mark.parametrize(
    ("leaver", "to_play", "points"), [("Ann", "Bo", 1000), ("Bo", "Cy", 0), ("Cy", "Bo", 1000)]
)
def test_leaving_bones_in_the_middle_of_a_turn(leaver, to_play, points):
    game = play(bones(), BUST, STRAIGHT, f"leave {leaver}")
    assert (game.to_play, game.turn_points) == (to_play, points)


def test_a_late_joiner_starts_bones_at_zero_and_off_the_board():
    game = play(bones("Ann, Bo"), STRAIGHT, "bank; join Cy", BUST, "throw 1 2 2 3 3")
    assert (game.to_play, game.scores["Cy"], game.par) == ("Cy", 0, 500)


def test_moguls_rounds_are_started_by_the_next_player_still_in():
    game = play(new_game("moguls", "Ann, Bo, Cy", chips=1), HIGH, LOW, HIGH)
    assert (game.scores, game.status, game.to_play) == (
        {"Ann": 1, "Bo": 0, "Cy": 1},
        {"round": 2, "pot": 1},
        "Cy",
    )


def test_all_who_tie_for_lowest_pay():
    assert play(new_game("moguls", "Ann, Bo, Cy"), LOW, HIGH, LOW).scores == {"Ann": 2, "Bo": 3, "Cy": 2}


def test_three_greens_are_a_magic_carpet_only_as_the_final_hand():
    game = play(new_game("moguls", "Ann, Bo, Cy"), "throw green green green")
    assert play(game, "keep green; throw blue blue").scores["Ann"] == 3
    assert play(game, "bank").scores == {"Ann": 2, "Bo": 3, "Cy": 3}


def test_a_moguls_throw_needs_its_keep():
    with pytest.raises(IllegalMove, match="keep or stand"):
        play(new_game("moguls", "Ann, Bo"), "throw green blue black; throw blue")


def test_a_moguls_joiner_waits_for_the_next_round_and_gets_the_lowest_chips():
    game = play(new_game("moguls", "Ann, Bo"), HIGH, "join Cy", LOW)
    assert game.scores == {"Ann": 3, "Bo": 2, "Cy": 2}
    assert order(game, LOW, 3) == "Bo Cy Ann"


def test_a_moguls_round_settles_when_its_last_player_leaves():
    game = play(new_game("moguls", "Ann, Bo, Cy"), HIGH, LOW, "throw blue blue green; leave Cy")
    assert (game.scores, game.to_play, game.in_turn) == ({"Ann": 3, "Bo": 2}, "Bo", False)
    assert play(game, "leave Ann").winners == ("Bo",)


def test_rotation_survives_the_starter_leaving():
    game = new_game("astragali", "Ann, Bo, Cy, Di")
    assert order(play(game, FOURTEEN, "leave Ann"), FOURTEEN, 6) == "Bo Cy Di Bo Cy Di"
    assert order(play(game, "leave Ann"), FOURTEEN, 6) == "Bo Cy Di Cy Di Bo"


def test_an_astragali_joiner_catches_up():
    game = play(new_game("astragali", "Ann, Bo", rounds=3), *[FOURTEEN] * 3, "join Cy")
    assert order(game, FOURTEEN, 6) == "Ann Cy Cy Cy Ann Bo"
    assert play(game, *[FOURTEEN] * 6).scores == {"Ann": 42, "Bo": 42, "Cy": 42}


def test_the_best_single_throw_breaks_a_tie():
    fifteen = "throw flat flat flat concave"
    assert play(
        new_game("astragali", "Ann, Bo", rounds=2), FOURTEEN, THIRTEEN, fifteen, FOURTEEN
    ).winners == ("Bo",)


def test_sudden_death_narrows_keeps_the_rotation_and_leaves_the_totals():
    game = play(new_game("astragali", "Ann, Bo, Cy", rounds=1), *[FOURTEEN] * 3)
    assert game.to_play == "Bo"
    game = play(game, VENUS, THIRTEEN, VENUS)
    assert game.queue == ("Ann", "Bo")
    game = play(game, FOURTEEN, THIRTEEN)
    assert (game.winners, set(game.scores.values())) == (("Ann",), {14})


def test_an_astragaloi_player_may_win_with_their_last_chip():
    game = play(new_game("astragaloi", "Ann, Bo", chips=1), FOURTEEN, THIRTEEN)
    assert (game.scores, game.winners) == ({"Ann": 2, "Bo": 0}, ("Ann",))


@pytest.mark.parametrize(
    ("game", "players", "reason"),
    [
        ("bones", [f"P{n}" for n in range(13)], "at most 12"),
        ("bones", ["Ann", "ANN"], "used twice"),
        ("bones", ["Ann\x1b[2J"], "may not contain"),
        ("bones", [], "needs a player"),
        ("moguls", ["Ann"], "at least 2"),
        ("moguls", {"Red": ["Ann"], "Blue": ["Bo"]}, "not played in teams"),
        ("bonse", ["Ann"], "did you mean bones"),
    ],
)
def test_a_game_that_cannot_start_says_why(game, players, reason):
    with pytest.raises(ScorerError, match=reason):
        new_game(game, players)


@pytest.mark.parametrize("name", GAMES)
def test_the_assumed_chances_cover_the_faces(name):
    game = new_game(name, "Ann, Bo")
    assert tuple(game.chances) == game.dice.faces
    assert sum(game.chances.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("game", "turn"),
    [("moguls", HIGH), ("astragali", FOURTEEN), ("tali", FOURTEEN), ("astragaloi", FOURTEEN)],
)
def test_the_lead_goes_to_the_next_seat_when_the_starter_has_left(game, turn):
    game = play(new_game(game, "Ann, Bo, Cy, Di"), turn, "leave Ann")
    for moves in (f"{turn}; join Ed", "leave Di"):
        later = play(game, moves)
        while later.round == 1:
            later = play(later, turn)
        assert later.to_play == "Bo"


@pytest.mark.parametrize("typed", ["12,500", "12.500", "12 500", "12'500"])
def test_a_number_is_taken_as_each_language_writes_it(typed):
    assert new_game("bones", "Ann", target=typed).rules.target == 12_500
