"""Where one throw, and one turn, ends and the next begins."""

from dicetray_core.games.journal import Source
from dicetray_core.table import Question, Toss
from tests.firmware.table.players import Players

BUST = "2 2 3 4 6"


def test_an_ordinary_bones_turn_needs_one_press():
    players = Players().throw("2 1 3 5 1")
    assert [place.kept for place in players.view.places] == [False, True, False, True, True]
    assert players.state == ("Ann", 250, 0, 0)
    players.throw("4 4 4").press("bank")
    assert players.moves == "throw 2 1 3 5 1; keep 1 1; throw 4 4 4; bank"
    assert players.state == ("Bo", 0, 600, 0)


def test_the_display_shows_the_inferred_keep_beside_the_new_dice():
    places = Players().throw("2 1 3 5 1").throw("5 2 3").view.places
    assert [(place.face, place.aside) for place in places[2:]] == [("3", False), ("1", True), ("1", True)]


def test_a_choice_by_button_beats_the_best_keep_and_changes_the_points():
    players = Players().throw("1 5 2 3 3").press("1")
    assert players.view.points == 50
    assert players.throw("5 2 3 3").state == ("Ann", 100, 0, 0)


def test_a_press_that_is_not_legal_says_why_and_changes_nothing():
    players = Players().throw("3 3 3 2 4").press("4 1 2 keep bank")
    assert [told["text"] for told in players.told("refused")] == [
        "that 2 does not score",
        "cannot keep 3: every kept die must score",
        "500 is needed to get on board, and 300 is too little",
    ]
    assert players.moves == "throw 3 3 3 2 4"


def test_a_die_pressed_after_keep_reopens_the_choice():
    assert Players().throw("1 5 2 3 3").press("keep 2 keep").moves == "throw 1 5 2 3 3; keep 1"


def test_taking_dice_out_skips_no_player():
    players = Players().throw(BUST).lift([1, 2]).lift().roll().rest()
    assert (players.game.to_play, players.throws) == ("Bo", [BUST])


def test_the_same_faces_twice_are_two_throws():
    assert Players().throw(BUST).throw(BUST).throws == [BUST, BUST]


def test_the_first_reading_stands_when_a_shadow_or_a_bump_changes_a_die():
    players = Players().throw("1 2 3 4 6").turn_over(1, "4").rest()
    assert (players.state, players.view.places[0].face) == (("Ann", 100, 0, 0), "1")


def test_a_kept_moguls_die_keeps_its_value_when_struck():
    players = (
        Players("moguls").throw("double green blue").turn_over(1, "green").throw("black black", leave=[1])
    )
    assert players.game.last.score.points == 20


def test_moguls_asks_which_dice_were_kept_only_if_it_is_unclear():
    assert Players("moguls").throw("green green green").throw("blue").game.to_play == "Bo"
    players = Players("moguls").throw("double green blue").throw("black")
    assert players.press("1 keep").view.question is Question.WHICH
    assert players.press("3 keep").moves == "throw double green blue; keep double blue; throw black"


def test_moguls_dice_left_lying_are_kept_even_after_a_bare_keep():
    players = Players("moguls").throw("double green blue").press("keep").throw("black black", leave=[1])
    assert players.moves == "throw double green blue; keep double; throw black black"


def test_an_unannounced_handful_is_held_until_someone_says_whose_it_is():
    def asked():
        players = Players().throw("1 2 3 4 5").throw("1 2 2 3 3")
        assert (players.view.question, players.throws) == (Question.WHOSE, ["1 2 3 4 5"])
        return players

    assert asked().press("keep").state == ("Ann", 1100, 0, 0)
    assert asked().press("bank").state == ("Bo", 100, 1000, 0)
    assert asked().press("undo").moves == "throw 1 2 3 4 5"
    assert asked().press("bank undo keep").state == ("Ann", 1100, 0, 0)


def test_a_bank_too_small_for_the_board_passes_when_it_hands_a_throw_on():
    players = Players().throw("1 2 2 3 3").throw("5 2 2 3 3").press("keep")
    assert "cannot throw 5" in players.view.message
    assert players.press("bank").state == ("Bo", 50, 0, 0)


def test_hot_dice_announced_with_keep_raise_no_question():
    assert Players().throw("1 2 3 4 5").press("keep").throw("1 2 2 3 3").state == ("Ann", 1100, 0, 0)


def test_holding_bank_passes_and_skips_an_absent_player():
    assert Players(names="Ann, Bo, Cy").throw("1 2 3 4 5").press("bank! bank!").state == ("Cy", 0, 0, 0, 0)


def test_the_roll_off_takes_one_die_each_even_if_they_are_left_lying():
    assert Players(roll_off=True).throw("3").add("3").add("2").add("6").throw("1 2 2 3 3").state[:2] == (
        "Bo",
        100,
    )


def test_too_few_dice_wait_for_the_rest():
    players = Players().throw("1 2 3")
    assert (players.view.prompt.short, players.throws) == ("NEED 5", [])
    assert players.add("4").add("5").throws == ["1 2 3 4 5"]


def test_a_miscount_that_is_thrown_again_counts_once():
    assert Players().throw("1 2 3").throw(BUST).throws == [BUST]
    assert Players().throw("1 2 3 4 5 6").lift([6]).lift().throw(BUST).throws == [BUST]


def test_undoing_a_hasty_keep_lets_the_throw_count():
    players = Players().throw("1 1 5 2 3").press("keep").throw("4 4 4")
    assert players.view.question is Question.COUNT
    assert players.press("undo").state == ("Ann", 600, 0, 0)


def test_a_late_die_joins_its_throw_and_reverses_a_bust():
    players = Players().throw("1 1 2 3 4").throw("2 3 4")
    assert players.game.to_play == "Bo"
    players.add("5")
    assert players.moves == "throw 1 1 2 3 4; keep 1; throw 2 3 4 5"
    assert (players.state, len(players.throws), len(players.told("correction"))) == (("Ann", 150, 0, 0), 2, 1)


def test_a_die_thrown_after_any_was_lifted_is_a_new_throw():
    players = Players().throw("1 1 5 2 3").throw("1 4").lift([2]).add("5")
    assert players.moves.endswith("throw 1 4; keep 1; throw 5")


def test_a_late_die_settles_an_unclear_moguls_keep():
    players = Players("moguls").throw("double green blue").throw("black", leave=[1]).add("blue")
    assert players.moves == "throw double green blue; keep double; throw black blue"


def test_a_late_die_may_show_that_the_throw_was_the_next_players():
    players = Players(on_board=0).throw("1 2 2 3 3").throw("1 2 3 4").add("5").press("bank")
    assert players.state == ("Bo", 1000, 100, 0)


def test_a_kept_die_tossed_back_after_a_bust_can_be_dismissed():
    players = Players().throw("1 2 2 3 3").throw("2 3 4 4").add("1").press("undo")
    assert (players.moves, players.game.to_play) == ("throw 1 2 2 3 3; keep 1; throw 2 3 4 4", "Bo")


def test_a_late_bone_reverses_a_pentelitha_win():
    players = Players("pentelitha", target=4).throw("flat?concave")
    assert players.game.over
    assert players.add("convex/").state == ("Bo", 0, 3, 0)


def test_two_quick_taps_on_bank_end_one_turn():
    assert Players("pentelitha").press("bank").press("bank", gap=0.2).state == ("Bo", 0, 5, 0)
    players = Players().throw("1 2 3 4 5").throw("6 6 6 2 3").press("bank").press("bank", gap=0.2)
    assert players.state == ("Bo", 600, 1000, 0)


def test_bank_pressed_while_the_players_own_dice_roll_waits_for_them():
    def early_bank(faces):
        return Players().throw("6 6 6 2 3").lift([4, 5]).roll().press("bank").rest(faces)

    assert early_bank("1 2").state == ("Bo", 0, 700, 0)
    assert early_bank("3 2").state == ("Bo", 0, 0, 0)
    assert early_bank("").state == ("Bo", 0, 600, 0)


def test_a_press_that_is_late_for_the_last_throw_still_belongs_to_it():
    def late(button, faces):
        return Players().throw("1 1 1 5 5").lift().roll().press(button).rest(faces)

    assert late("bank", "6 6 6 2 3").moves == "throw 1 1 1 5 5; pass; throw 6 6 6 2 3"
    assert late("keep", "6 6 6 2 3").state == ("Ann", 1000, 0, 0)
    assert late("keep", "1 5").moves == "throw 1 1 1 5 5; keep 1 1 1; throw 1 5"


def test_bank_while_bones_fall_gives_the_next_player_no_clean_catch():
    players = Players("pentelitha").roll().press("bank").rest("flat")
    assert players.state == ("Bo", 0, 4, 0)
    assert "not counted" in players.view.message


def test_a_die_that_is_turned_by_a_late_one_of_its_own_throw_counts_as_it_lies():
    short = Players().throw("1 1 2 3").roll().turn_over(3, "1").rest("4")
    assert short.throws == ["1 1 1 3 4"]
    scored = Players().throw("1 1 2 3 4").throw("2 3").roll().turn_over(1, "5").rest("6")
    assert scored.moves.endswith("throw 5 3 6")


def test_a_refused_toss_keeps_nothing():
    players = Players(source=Source.VIRTUAL, hot_dice=False).throw("1 2 3 4 5")
    assert players.send(Toss(players.t)).moves == "throw 1 2 3 4 5"
    assert players.view.message.startswith("no dice are left")


def test_a_press_is_not_lost_if_the_dice_never_come_to_rest():
    assert Players().throw("6 6 6 2 3").roll().press("bank").wait(11).state == ("Bo", 0, 600, 0)


def test_undo_past_a_win_reopens_the_game_and_the_dice_lying_are_not_counted_again():
    players = Players(target=1000).throw("1 2 3 4 5").press("bank").throw(BUST)
    assert players.game.over
    assert players.press("undo").rest().state == ("Ann", 1000, 0, 0)
    assert players.press("undo").rest().moves == ""
    assert players.choose("Redo", "Redo").game.winners == ("Ann",)


def test_undo_takes_an_inferred_keep_back_with_its_throw():
    assert Players().throw("1 1 2 3 4").throw("2 3 4").press("undo").state == ("Ann", 200, 0, 0)
