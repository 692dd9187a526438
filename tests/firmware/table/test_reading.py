"""Rival histories of a turn: which are worth a question, and what later evidence does to them."""

import random

import pytest

from dicetray_core.table import Question
from dicetray_core.table.events import Correct, Found, Learn
from dicetray_core.table.reading import read_turn
from dicetray_vision import Account, Rest
from tests.firmware.table.players import Players


def corrections(players):
    return [" ".join(told["faces"]) for told in players.told("correction")]


def gist(reading):
    rivals = [(each.chance, each.game, each.question) for each in reading.histories]
    return rivals, len(reading.agreed), len(reading.standing), reading.doubted, reading.raised_at


def maybe_slid(players, place, faces, chance):
    """The die in `place` lies elsewhere as these land. With this chance it was thrown with them."""
    old, others = players.last[place - 1], tuple(map(players._die, faces.split()))
    new = players._die(old.face)
    accounts = sorted(
        [Account(chance, (new, *others), ()), Account(1 - chance, others, (old,))],
        key=lambda each: -each.chance,
    )
    players.last, players.lying = list(accounts[0].landed), [*accounts[0].landed, *accounts[0].lying]
    return players.roll().send(
        Rest(players.t, accounts[0].landed, accounts[0].lying, (old,), tuple(accounts))
    )


def maybe_nothing(players, face, chance):
    die, lying = players._die(face), tuple(players.lying)
    accounts = sorted(
        [Account(chance, (die,), lying), Account(1 - chance, (), lying)], key=lambda a: -a.chance
    )
    players.lying += accounts[0].landed
    return players.wait().send(Rest(players.t, accounts[0].landed, lying, (), tuple(accounts)))


def test_a_doubt_that_changes_no_score_is_not_asked_about():
    players = Players().throw("1 2?3 2 4 6")
    assert (players.throws, players.view.question) == (["1 2 2 4 6"], None)
    assert corrections(players.turn_over(2, "3").rest()) == ["1 3 2 4 6"]


@pytest.mark.parametrize(
    ("game", "faces"), [("bones", "1 2?3 3 3 6"), ("yahtzee", "1 2?3 2 4 6"), ("pig", "2?3")]
)
def test_the_same_doubt_is_asked_about_where_it_does(game, faces):
    assert Players(game).throw(faces).view.question is Question.FACES


def test_a_late_die_can_make_a_harmless_doubt_matter():
    players = Players().throw("1 1 2 3 4").throw("5 2?3 3").add("3")
    assert (players.view.question, players.moves) == (
        Question.FACES,
        "throw 1 1 2 3 4; keep 1 1; throw 5 2 3",
    )
    assert players.press("2 keep").view.points == 100 + 350


def test_the_next_throw_may_answer_a_question():
    players = Players().throw("6?2 6 6 2 3").throw("1 4")
    assert (players.moves, players.view.question) == ("throw 6 6 6 2 3; keep 6 6 6; throw 1 4", None)


def test_a_doubt_about_a_die_that_is_thrown_again_withdraws_itself():
    players = Players("yahtzee").throw("3 3 2?5 4 6").throw("3 3 1", leave=[1, 2])
    assert (players.view.question, players.game.last.hand) == (None, tuple("33133"))


def test_a_close_account_is_asked_about_with_the_picture_of_its_die():
    players = maybe_slid(Players().throw("1 1 5 2 3"), 3, "4 6", 0.6)
    assert [(place.blinking, place.close_up is not None) for place in players.view.places] == [
        (False, False)
    ] * 2 + [(True, True)]
    players.send(Correct(players.t, 2, "none"))
    assert (players.moves, players.game.to_play) == ("throw 1 1 5 2 3; keep 1 1 5; throw 4 6", "Bo")
    assert not any(isinstance(effect, Learn) for effect in players.effects)


def test_a_small_chance_that_the_throw_is_the_next_players_is_asked_about():
    def slid_or_thrown(first, others):
        return maybe_slid(Players().throw(first), 1, others, 0.025)

    assert slid_or_thrown("1 1 2 3 4", "2 5 6").view.question is None
    players = slid_or_thrown("1 2 3 4 6", "2 3 5 6")
    assert (players.view.question, players.moves) == (Question.FACES, "throw 1 2 3 4 6")
    assert (players.throw("1 4 6").view.question, players.moves) == (Question.FACES, "throw 1 2 3 4 6")
    players.send(Correct(players.t, 4, "1"))
    assert players.view.question is Question.WHOSE


def test_a_small_doubt_about_the_last_throw_of_a_turn_is_not_raised_by_the_next_players():
    players = maybe_nothing(Players().throw("1 1 1 5 2").press("keep"), "3", 0.97).lift().throw("1 2 3 4 6")
    assert (players.view.question, players.game.to_play, len(players.throws)) == (None, "Bo", 3)


def test_the_marks_of_a_player_choose_between_accounts():
    players = maybe_slid(Players("yahtzee").throw("1 1 5 2 3").press("1 2 3 keep"), 3, "4 6", 0.3)
    assert (players.throws[1], players.view.question) == ("4 6", None)


def test_a_scored_throw_comes_into_question_when_the_next_one_tells_against_it():
    def contradicted():
        players = maybe_slid(Players().throw("1 1 5 2 3"), 3, "4 6", 0.04)
        assert (players.throws[1], players.game.to_play) == ("4 6", "Bo")
        players.throw("1 5")
        assert (players.view.question, players.table.journal.played) == (Question.FACES, 3)
        return players

    assert contradicted().press("undo").moves.endswith("keep 1 1 5; throw 4 6")
    players = contradicted()
    players.send(Correct(players.t, 2, "5"))
    assert (corrections(players), players.throws[-1], players.game.to_play) == (["4 6 5"], "1 5", "Ann")


def test_a_throw_does_not_join_a_question_about_a_die_that_has_gone():
    players = Players().throw("1 1 2 3 4").throw("5?none")
    players.lying = []
    players.rest("2 5 6")
    assert (len(players.view.places), players.view.waiting) == (1, 1)
    assert players.press("undo").moves == "throw 1 1 2 3 4; keep 1 1; throw 2 5 6"


def test_dice_that_came_while_the_camera_was_away_are_asked_about():
    def found():
        players = Players().throw("1 2 3 4 6")
        players.send(Found(players.t, tuple(map(players._die, "15523"))))
        assert (players.view.question, "away" in players.view.message) == (Question.FACES, True)
        return players

    assert found().press("keep").moves == "throw 1 2 3 4 6; keep 1; throw 5 5 2 3"
    assert found().press("undo").moves == "throw 1 2 3 4 6"


def test_undo_after_any_answer_asks_again_and_the_throw_is_told_only_once():
    players = Players().throw("2?5 2 3 4 6").press("1 keep undo")
    assert (players.view.question, players.moves) == (Question.FACES, "")
    assert (players.press("keep").throws, corrections(players)) == (["5 2 3 4 6"], ["2 2 3 4 6"])


def test_what_is_read_stays_short_however_long_the_turn():
    players = Players("pig", target=10**6)
    for _ in range(120):
        players.throw("2").lift()
    assert (players.view.points, len(players.table.turns.log._happenings) < 60) == (240, True)


def test_a_later_doubt_with_the_same_outcome_does_not_score_the_throw_in_question():
    players = maybe_nothing(Players("pig").throw("2").lift(), "4", 0.9).lift().throw("4").lift()
    maybe_nothing(players, "4", 0.8)
    assert (players.throws, players.view.question, players.view.waiting) == (["2"], Question.FACES, 2)
    assert players.press("undo keep").throws == ["2", "4", "4"]


def test_a_doubt_about_what_waits_does_not_hide_the_question_before_it():
    players = maybe_nothing(Players().throw("1 2 3 4 5").throw("1 2 2 3 3"), "4", 0.6)
    assert players.view.question is Question.WHOSE


@pytest.mark.parametrize("game", ["bones", "yahtzee", "pig", "moguls", "shut-the-box"])
def test_accepting_what_is_shown_always_brings_the_questions_to_an_end(game):
    answers = {Question.FACES: "keep", Question.WHOSE: "undo", Question.WHICH: "undo"}
    luck, players = random.Random(game), Players(game)
    for _ in range(120):
        players = Players(game) if players.game.over else players
        count = luck.choice([*players.game.counts * 4, players.game.dice.count]) or 1
        marks = luck.choices(["", "?", "?none"], [20, 1, 1], k=count)
        faces = " ".join(luck.choice(players.game.dice.faces) + mark for mark in marks)
        match luck.choices(["throw", "slid", "nothing", "press"], [5, 2 * bool(players.last), 2, 2])[0]:
            case "throw":
                players.throw(faces)
            case "slid":
                maybe_slid(players, 1, faces, luck.random())
            case "nothing":
                maybe_nothing(players, faces.split()[0], luck.random())
            case "press":
                players.press(luck.choice(["keep", "bank", "bank", "undo"]))
        if luck.random() < 0.4:
            for _ in range(30):
                if answer := answers.get(players.view.question):
                    players.press("bank" if players.view.next_player else answer)
            assert players.view.question not in answers
        log = players.table.turns.log
        assert gist(log.reading) == gist(read_turn(*log._evidence))


@pytest.mark.parametrize("chance", [0.3, 0.7])
def test_a_doubt_that_anything_was_thrown_is_asked_in_those_words(chance):
    def asked():
        players = maybe_nothing(Players("pig").throw("4").lift(), "4", chance)
        assert (players.view.question, players.view.prompt.short) == (Question.FACES, "THROWN?")
        return players

    assert asked().press("undo").throws == ["4"]
    assert asked().press("keep").throws == ["4", "4"]


def test_a_doubt_of_one_die_among_thrown_ones_is_no_doubt_of_the_throw():
    assert maybe_slid(Players().throw("1 1 5 2 3"), 3, "4 6", 0.6).view.prompt.short == "RIGHT?"


def test_a_scored_throw_is_not_asked_about_in_words_that_promise_undo_would_drop_it():
    players = maybe_nothing(Players().throw("1 1 5 5 3").hold("1 1 5 5"), "2", 0.97)
    assert players.game.to_play == "Bo"
    players.throw("1")
    assert players.table.turns.log.reading.may_be_no_throw
    assert players.view.prompt.short == "RIGHT?"


def test_a_doubt_of_dice_that_were_gone_at_once_is_also_a_doubt_of_the_throw():
    players = Players()
    players.send(Rest(players.t, tuple(map(players._die, ["1?", "5", "2", "3", "4"])), glimpsed=True))
    assert players.view.prompt.short == "THROWN?"
    assert Players().throw("1? 5 2 3 4").view.prompt.short == "RIGHT?"


def test_a_held_die_that_is_thrown_after_all_is_no_late_die_of_a_throw_whose_keep_was_named():
    players = Players("yahtzee").throw("5 5 3 3 1").lift().throw("2 4 1 1")
    assert players.view.question is Question.WHICH
    players.press("1 keep").add("6")
    assert players.throws == ["5 5 3 3 1", "2 4 1 1", "6"]


@pytest.mark.parametrize(
    ("faces", "chance", "presses", "moves"),
    [
        ("2 4 1", 0.99, "1 2 keep", "keep 5 5; throw 2 4 1"),
        ("2 4", 0.01, "1 3 4 keep", "keep 3 3; throw 2 4 5"),
    ],
)
def test_a_keep_that_fits_only_a_less_likely_account_of_a_throw_brings_that_up(faces, chance, presses, moves):
    players = maybe_slid(Players("yahtzee").throw("5 5 3 3 1").lift(), 1, faces, chance)
    assert players.view.question is Question.WHICH
    assert (players.press(presses).view.question, len(players.throws)) == (Question.FACES, 1)
    assert players.press("keep").moves == f"throw 5 5 3 3 1; {moves}"


def test_a_keep_that_fits_no_account_of_the_throw_is_refused():
    players = maybe_slid(Players("yahtzee").throw("5 5 3 3 1").lift(), 1, "2 4 1", 0.99)
    assert players.press("1 2 3 keep").view.question is Question.WHICH
    assert len(players.told("refused")) == 1


def test_a_die_too_many_that_is_found_a_moment_late_is_no_second_throw():
    players = Players("farkle").throw("3 4 4 4 4 1").rest("2", gap=0.4)
    assert (players.view.question, len(players.view.places)) == (Question.COUNT, 7)


def test_a_typed_throw_replaces_the_whole_of_one_that_a_late_die_has_made_a_miscount():
    players = Players("pig").throw("3").rest("6", gap=0.4)
    assert players.view.question is Question.COUNT
    assert players.type("throw 4").moves == "throw 4"


def test_a_later_throw_with_the_same_face_is_not_scored_in_place_of_one_in_question():
    players = maybe_nothing(Players("pig").throw("4").lift(), "5", 0.6).lift().throw("5")
    assert (players.view.prompt.short, players.throws) == ("THROWN?", ["4"])
    assert players.press("keep").throws == ["4", "5", "5"]


def test_a_throw_that_was_claimed_stays_so_when_its_late_die_and_the_others_are_confirmed():
    players = Players("farkle").throw("1 1 1 2 3 4").throw("1 5 5").throw("3?2 2 2 5 5").add("2")
    assert players.view.question is Question.WHOSE
    assert players.press("keep").view.question is Question.FACES
    assert (players.press("keep").view.question, players.throws[-1]) == (None, "3 2 2 5 5 2")
