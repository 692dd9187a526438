"""Games with three throws and a card."""

from dicetray_core.games.journal import Source
from dicetray_core.table import Question, Toss
from dicetray_core.table.events import ThrowDice
from tests.firmware.table.players import Players


def two_throws(**others):
    """The hand is 2 5 6 and the kept 3 3."""
    players = Players("yahtzee", **others).throw("3 1 3 4 6")
    return players.hold("3 3").add("2 5 6")


def three_throws():
    return two_throws().hold("3 3 5").add("5 5")


def filled(players, name="Ann"):
    return players.game.filled(name)


def test_dice_left_lying_are_kept_and_one_press_ends_the_turn():
    players = three_throws().press("bank")
    assert players.moves == "throw 3 1 3 4 6; keep 3 3; throw 2 5 6; keep 3 3 5; throw 5 5; score full_house"
    assert (players.state, players.told("question")) == (("Bo", 0, 25, 0), [])


def test_a_kept_die_may_be_thrown_again_later():
    players = two_throws().hold("5 6").add("2 3 4")
    assert players.moves.endswith("keep 5 6; throw 2 3 4")
    assert players.view.offer.box == "large_straight"


def test_a_die_kept_from_the_first_throw_keeps_its_value_when_struck():
    players = Players("yahtzee").throw("3 1 3 4 6")
    first = players.last[0]
    players.turn_over(1, "1").throw("2 5 6", leave=[1, 3])
    players.roll().rest("3 3 3", players.last)
    assert (players.view.points, first.id in {place.die for place in players.view.places}) == (50, True)


def test_dice_taken_out_are_asked_about_with_the_last_keep_as_the_answer():
    players = two_throws().throw("3 3 1")
    assert players.view.question is Question.WHICH
    assert players.press("keep").moves.endswith("keep 3 3; throw 3 3 1")


def test_dice_left_lying_are_added_to_those_taken_out_before():
    players = Players("yahtzee").throw("3 1 3 4 6").press("1 3").throw("2 5 6").throw("5 5", leave=[2])
    assert players.moves.endswith("keep 5 3 3; throw 5 5")


def test_dice_chosen_by_button_need_not_lie_in_the_tray():
    assert two_throws().press("2 3 4").throw("4 2").moves.endswith("keep 5 6 3; throw 4 2")


def test_keep_announces_a_whole_new_handful_whatever_was_kept_before():
    players = two_throws().press("keep").throw("1 2 3 4 5")
    assert players.moves.endswith("throw 2 5 6; keep; throw 1 2 3 4 5")
    assert players.told("question") == []


def test_the_dice_that_lie_overrule_a_hasty_keep():
    assert two_throws().press("keep keep").hold("5 6").add("2 3 4").moves.endswith("6; keep 5 6; throw 2 3 4")


def test_after_the_last_throw_the_buttons_step_through_the_boxes():
    players = three_throws()
    first, second, *_, last = players.view.offers
    assert [players.press(button).view.offer for button in "511"] == [second, first, last]
    assert filled(players.press("bank")) == {last.box: last.points}
    assert players.press("undo").press("5").view.offer == first


def test_holding_bank_offers_the_boxes_before_the_last_throw():
    players = two_throws().press("bank! 5")
    second = players.view.offers[1]
    assert filled(players.press("bank")) == {second.box: second.points}
    back = two_throws().press("bank! 5 undo 1")
    assert (back.view.offer, back.view.places[0].kept) == (back.view.offers[0], True)


def test_the_next_players_handful_waits_until_a_box_is_chosen():
    def asked():
        players = three_throws().throw("1 1 2 2 6")
        assert players.view.question is Question.WHOSE
        return players

    assert asked().press("bank").state[::2] == ("Bo", 25)
    stepped = asked().press("5")
    offer = stepped.view.offer
    assert filled(stepped.press("bank")) == {offer.box: offer.points} != {"full_house": 25}
    typed = asked().type("score fives")
    assert (filled(typed), typed.throws[-1]) == ({"fives": 15}, "1 1 2 2 6")
    assert (filled(typed.press("undo")), typed.view.question) == ({}, Question.WHOSE)


def test_bank_as_the_next_players_dice_roll_fills_the_box_first():
    players = three_throws().lift().roll().press("bank").rest("1 1 2 2 6")
    assert (filled(players), players.game.to_play, players.game.in_turn) == ({"full_house": 25}, "Bo", True)


def test_a_correction_after_the_box_is_filled_scores_that_box_anew():
    players = two_throws().type("score threes").press("1! 1 keep")
    assert (filled(players), players.game.to_play) == ({"threes": 9}, "Bo")


def test_a_die_misread_in_the_first_throw_is_corrected_after_the_third():
    players = three_throws().type("score fives")
    before = players.moves
    place = [each.face for each in players.view.places].index("3") + 1
    players.press(f"{place}! {place} {place} {place} keep")
    assert players.moves == "throw 5 1 3 4 6; keep 5 3; throw 2 5 6; keep 5 3 5; throw 5 5; score fives"
    assert filled(players) == {"fives": 20}
    assert players.press("undo").moves == before


def test_a_whole_turn_by_five_buttons_alone():
    players = Players("yatzy", source=Source.TYPED, buttons=5).press("1 2 3 4 4 5 5 keep")
    assert players.press("1 2 3 keep 1 2 keep bank").moves.endswith("keep 1 1 1; throw 1 1; score yatzy")


def test_the_virtual_tray_leaves_the_kept_dice_and_takes_one_that_is_let_go():
    players = two_throws(source=Source.VIRTUAL).press("2 5")
    kept = {place.die for place in players.view.places if place.kept}
    (throw,) = [effect for effect in players.send(Toss(players.t)).effects if isinstance(effect, ThrowDice)]
    assert (throw.counts, throw.leave, len(kept)) == ((3,), kept, 2)


def test_team_mates_share_a_card_and_a_leaver_takes_the_hand_along():
    players = Players("yahtzee", {"Red": ["Ann", "Cy"], "Blue": ["Bo"]}).throw("1 2 3 4 5").press("bank")
    players.throw("2 2 2 2 2").choose("Join").choose("Leave", "Bo")
    assert filled(players, "Red") == {"large_straight": 40}
    assert players.game.players == {"Red": ("Ann", "Cy"), "Blue": ("P4",)}
