"""What the buttons do in a turn. A press that is not legal raises `IllegalMove`."""

from dataclasses import replace

from dicetray_core.games.journal import Entry, Source
from dicetray_core.table.adjustment_news import news_of, news_of_undoing
from dicetray_core.table.counts import may_be_next_players, wanted
from dicetray_core.table.draft import Draft, Purpose
from dicetray_core.table.events import PLACES, Correct, Press
from dicetray_core.table.happenings import Landing, Stated
from dicetray_core.table.histories import Question
from dicetray_core.table.turns import Turns
from dicetray_messages import message_of, say
from dicetray_scorer import Bank, IllegalMove, Keep, Pass
from dicetray_scorer.moves import Adjustment


def play_press(turns: Turns, press: Press, *, saw_question: bool = True) -> None:
    match press.button, press.held:
        case "undo" | "keep", False if turns.boxes.was_opened:
            turns.boxes.close()
        case "bank", True if (
            turns.boxes.offers and not turns.computer_plays and turns.question in (None, Question.COUNT)
        ):
            turns.boxes.open()
        case "undo", _:
            _undo(turns)
        case "bank", _:
            _bank(turns, press, saw_question=saw_question)
        case "keep", True if not turns.question:
            turns.require_free()
            turns.dice.begin_entering()
        case "keep", _:
            _keep(turns)
        case _, True:
            turns.dice.hold(_places_of(turns, press))
        case button, False:
            turns.require_person()
            if turns.boxes.is_open:
                turns.boxes.step(button)
            else:
                turns.dice.tap(_places_of(turns, press))


def press_late(turns: Turns, press: Press, *, saw_question: bool) -> None:
    """Play a press that had to wait. Things have changed since, so a failure is only a message."""
    try:
        play_press(turns, press, saw_question=saw_question)
    except IllegalMove as error:
        turns.announcer.tell("message", text=message_of(error))


def press_before_throw(turns: Turns, press: Press) -> None:
    """Let a press say whose the coming full handful is, so that there is no need to ask."""
    if turns.is_blocked or turns.computer_plays:
        return
    if press.button == "bank" and turns.game.allows(ending := turns.ending_for_next_player()):
        turns.log.play(Entry(ending))
    elif press.button == "keep" and (keeps := turns.game.keeps(turns.game.dice.count)):
        turns.log.play(Entry(Keep(keeps[0])))


def bank_as_dice_fell(turns: Turns) -> None:
    turns.add(Stated(Entry(Bank()), as_dice_fell=not turns.throws_waiting))


def correct(turns: Turns, correction: Correct) -> None:
    if turns.dice.correct(correction.place, correction.face, aside=correction.aside):
        press_late(turns, Press(correction.t, "keep"), saw_question=True)


def choose(turns: Turns, place: int) -> None:
    """Keep or drop a die as its button does, but never begin to enter a throw."""
    turns.require_person()
    turns.dice.choose(range(place, place + 1))


def redo(turns: Turns) -> None:
    if turns.is_blocked:
        turns.require_free()
    move, is_correction = turns.log.redo()
    turns.dice.draft = None
    turns.dice.mark(None)
    news = news_of(move, turns.game)["text"] if isinstance(move, Adjustment) else ""
    text = say("redone: the correction") if is_correction else news and say("redone: {news}", news=news)
    turns.announcer.tell("redo", move=str(move), **({"text": text} if text else {}))


def _undo(turns: Turns) -> None:
    draft, undone = turns.dice.draft, None
    if draft:
        turns.drop_throw(unless_scored=True)
    else:
        undone = turns.log.undo()
    turns.dice.mark(None)
    turns.announcer.tell("undo", **news_of_undoing(undone, turns.game))


def _keep(turns: Turns) -> None:
    turns.require_person()
    log, game, throw = turns.log, turns.game, turns.dice.in_question
    match turns.question:
        case None if log.has_kept:
            raise IllegalMove(say("the dice are kept already"))
        case None:
            log.play(Entry(Keep(turns.marked)))
        case Question.COUNT:
            raise IllegalMove(wanted(game))
        case Question.WHICH:
            turns.dice.answer_which()
        case Question.WHOSE if log.asked:
            if (count := len(log.asked.dice)) not in game.counts:
                raise IllegalMove(
                    say("{player} cannot throw {count}: BANK or UNDO", player=game.to_play, count=count)
                )
            log.amend(log.asked, replace(log.asked.landing, marks=None, claimed=True))
        case _ if throw:
            _accept(turns, throw)


def _bank(turns: Turns, press: Press, *, saw_question: bool) -> None:
    throw, question = turns.dice.in_question, turns.question
    is_covered = throw and not turns.dice.draft and any(die.covered for die in throw.dice)
    if turns.computer_plays and not turns.throws_waiting:
        turns.require_person()
    elif question is Question.WHOSE:
        turns.log.play(Entry(Pass() if press.held else turns.ending_for_next_player()), is_answer=True)
    elif not (turns.is_blocked or turns.computer_plays or (throw and throw.edited)):
        ending = Pass() if press.held else turns.ending()
        if (miscount := turns.log.asked) and not turns.game.allows(ending):
            # The press is refused, but the players may take the turn for ended all the same.
            turns.log.amend(miscount, replace(miscount.landing, banked=True), undoable=False)
        turns.log.play(Entry(ending))
        turns.dice.draft = None
    elif not throw or question is Question.WHICH or turns.throws_waiting or is_covered or not saw_question:
        turns.add(Stated(Entry(Pass() if press.held else Bank())))
        turns.announcer.tell("waiting", button=press.button)
    else:  # The faces on show are what the player means to bank.
        if press.held:
            turns.game.play(Pass())  # Raises if there is no passing.
        _accept(turns, throw)
        if turns.game.in_turn and turns.question in (None, Question.WHOSE):
            press_late(turns, press, saw_question=True)


def _accept(turns: Turns, throw: Draft) -> None:
    log, dice = turns.log, throw.accepted
    attempt = log.shown if throw.purpose is Purpose.CORRECTION else log.asked
    if miscount := turns.dice.miscount:
        raise IllegalMove(miscount)
    if throw.purpose is Purpose.KEPT_DIE:
        for die in (each for each in dice if each.id in throw.edited):
            log.correct_kept(die)
    elif attempt:
        log.amend(attempt, attempt.landing.with_dice(dice, attempt.dice))
    else:
        turns.add(Landing(dice, Source.TYPED, confirmed=True))
    if throw.lessons:
        log.teach(throw.lessons)
    turns.close_draft()
    if _was_banked_before(turns):
        log.play(Entry(turns.ending_for_next_player()), is_answer=True)


def _was_banked_before(turns: Turns) -> bool:
    """Whether a throw that has turned out to be a full handful came with a BANK, which says whose it is."""
    asked, game = turns.log.asked, turns.game
    if not (asked and turns.question is Question.WHOSE and may_be_next_players(len(asked.dice), game)):
        return False
    return any(each.as_dice_fell for each in asked.since) and game.allows(turns.ending_for_next_player())


def _places_of(turns: Turns, press: Press) -> range:
    """The last die button also serves every die beyond its own."""
    place, throw = PLACES.index(press.button), turns.dice.in_question
    is_last = press.last or press.button == PLACES[-1]
    dice = max(turns.game.dice.count, len(throw.dice) if throw else 0)
    return range(place, max(place + 1, dice if is_last else 0))
