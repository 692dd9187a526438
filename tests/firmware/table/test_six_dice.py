"""More dice than buttons, and games of one die."""

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.table import Question
from tests.firmware.table.players import Players


def farkle(**others):
    return Players("farkle", on_board=0, **others)


def chosen(players):
    return [number for number, place in enumerate(players.view.places, 1) if place.kept]


def test_the_sixth_die_is_shown_chosen_and_corrected_by_its_button():
    players = farkle().throw("1 2 3 3 4 5")
    assert (chosen(players), players.view.points) == ([1, 6], 150)
    assert (chosen(players.press("6")), players.view.points) == ([1], 100)
    assert players.press("6! keep").moves == "throw 1 2 3 3 4 1"


def test_the_fifth_of_five_buttons_goes_through_every_choice_of_the_last_two_dice():
    players = farkle(buttons=5).throw("2 3 3 4 1 5")
    assert [chosen(players.press("5")) for _ in range(4)] == [[], [5], [6], [5, 6]]
    assert chosen(farkle(buttons=5).throw("1 3 3 4 2 5").press("5")) == [1]
    assert chosen(farkle().throw("2 3 3 4 1 5").press("5")) == [6]


def test_five_buttons_correct_either_of_the_last_two_dice():
    assert farkle(buttons=5).throw("1 2 3 3 4 6").press("5! 5 keep").moves == "throw 1 2 3 3 1 6"
    assert farkle(buttons=5).throw("1 2 3 3 4 6").press("5! 5! 5 keep").moves == "throw 1 2 3 3 4 1"


def test_the_last_button_goes_straight_to_the_die_that_is_unsure_or_missing():
    assert farkle(buttons=5).throw("1 2 3 3 4 6?5").press("5 keep").throws == ["1 2 3 3 4 5"]
    assert farkle(buttons=5).throw("1 2 3 3 4").press("5 5 keep").throws == ["1 2 3 3 4 2"]


@pytest.mark.parametrize(("buttons", "dice"), [(5, 6), (5, 12), (6, 12)])
def test_any_number_of_dice_is_entered_by_button(buttons, dice):
    players = Players("roll", source=Source.TYPED, buttons=buttons, dice=dice)
    players.press(" ".join(map(str, range(1, buttons + 1))))
    players.press(f"{buttons}! {buttons} {buttons} " * (dice - buttons) + "keep")
    assert players.state[:3] == ("Bo", 0, buttons + 2 * (dice - buttons))


def test_a_doubtful_die_among_twelve_is_one_of_the_six_on_show():
    players = Players("roll", dice=12).throw("1 " * 11 + "2?6")
    assert [place.blinking for place in players.view.places[:6]] == [False] * 5 + [True]
    assert players.press("6 keep").game.scores == {"Ann": 17, "Bo": 0}


def test_rolling_needs_no_press_and_a_missing_die_is_waited_for():
    players = Players("roll").throw("3 4").throw("6")
    assert players.view.prompt.short == "NEED 2"
    assert players.add("6").state == ("Ann", 0, 7, 12)


def test_pig_never_asks_whose_die_it_is():
    players = (
        Players("pig").throw("4").throw("4").press("keep").throw("6").press("bank").throw("5").throw("1")
    )
    assert (players.state, players.told("question")) == (("Ann", 0, 14, 0), [])


@pytest.mark.parametrize(("after", "state"), [(0.2, ("Bo", 6, 4, 0)), (1.2, ("Bo", 0, 10, 0))])
def test_in_pig_a_bank_is_for_the_rolling_die_only_if_it_could_be_read(after, state):
    assert Players("pig").throw("4").lift().roll().press("bank", gap=after).rest("6").state == state


@pytest.mark.parametrize(("face", "state"), [("6", ("Bo", 6, 4, 0)), ("1", ("Ann", 0, 4, 0))])
def test_in_pig_that_holds_even_if_the_die_stops_before_the_bank(face, state):
    players = Players("pig").throw("4").lift().roll().rest(face, gap=0.3)
    assert players.press("bank", gap=0.1).state == state


def test_six_hot_dice_are_asked_about_as_five_are():
    players = farkle().throw("2 2 3 3 4 4").throw("1 2 3 3 4 6")
    assert players.view.question is Question.WHOSE
    assert players.press("keep").state == ("Ann", 1600, 0, 0)


def test_pig_by_button_takes_no_keep_between_throws():
    assert Players("pig", source=Source.TYPED).press("1 1 keep 1 1 1 keep bank").state == ("Bo", 0, 5, 0)
