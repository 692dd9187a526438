"""The words round the dice on a page: whose turn it is, what is at stake, and what the tray asks."""

from dicetray_core.games.journal import Source
from dicetray_core.table import Question
from dicetray_core.view.actions import is_first_choice
from dicetray_core.view.moment import Moment
from dicetray_messages import capital, joined, plural, say
from dicetray_scorer import Game
from dicetray_scorer.errors import listed
from dicetray_vision.dice import NO_DIE

_MOST_COUNTS_LISTED = 6


def face_name(face: str, game: Game) -> str:
    if face == NO_DIE:
        return say("no die")
    return game.rules.face_in_words(game.rules.declared.face_names.get(face, face))


def sentence(text: str) -> str:
    return text and (capital(text) if text.endswith((".", "?", "!")) else say("{text}.", text=capital(text)))


def headline(moment: Moment) -> dict[str, object]:
    game = moment.game
    if game.over:
        doing = say("wins") if len(game.winners) == 1 else say("share the win")
    else:
        doing = say("is playing") if game.in_turn or moment.view.computer_plays else say("to throw")
    target = getattr(game.rules, "target", None)
    status = (say("{name} {value:,}", name=name, value=value) for name, value in game.status.items())
    facts = [game.title, target and say("to {target:,}", target=target), *status, game.phase]
    return {
        "facts": list(filter(None, facts)),
        "throws_left": _throws_left(game),
        "who": listed(game.winners) if game.over else game.to_play,
        "doing": doing,
        "stake": _stake(moment),
    }


def _throws_left(game: Game) -> str:
    if not game.throws_left:
        return "" if game.throws_left is None else say("no throw left")
    return plural("{count} throw left", "{count} throws left", game.throws_left)


def _stake(moment: Moment) -> dict[str, object] | None:
    """A title, and points with any small words before and after them."""
    view, game = moment.view, moment.game
    if game.endless and moment.throws:
        last, title = moment.throws[-1], say("{player} threw", player=moment.turns[-1]["player"])
        is_alike = len(last["faces"]) > 1 and len(set(last["faces"])) == 1
        return {"title": title, "before": last["name"] if is_alike else "", "points": last["points"]}
    if not game.in_turn:
        return None
    if view.offer and game.card:
        return {"title": view.offer.title, "points": view.points}
    if view.offer or view.points >= game.par:
        return {"title": say("This turn"), "points": game.turn_points if view.offer else view.points}
    return {"title": game.par_is_for, "points": view.points, "after": say("of {par:,}", par=game.par)}


def dice_due(game: Game) -> str:
    if not (counts := game.counts):
        return ""
    many = len(counts) > _MOST_COUNTS_LISTED
    numbers = say("{least} to {most}", least=counts[0], most=counts[-1]) if many else listed(counts, "or")
    if game.dice.kind == "astragali":
        return plural("{how_many} bone", "{how_many} bones", max(counts), how_many=numbers)
    return plural("{how_many} die", "{how_many} dice", max(counts), how_many=numbers)


def invitation(moment: Moment) -> str:
    """The words that the page shows in place of the dice, while there are none."""
    game = moment.game
    if moment.rolling:
        return say("Rolling…")
    if game.over or moment.view.prompt or moment.view.computer_plays:
        return ""
    if game.rolling_off:
        return say("Throw {dice}, to see who starts.", dice=dice_due(game))
    if game.dice.faces_matter:
        return say("Throw {dice}.", dice=dice_due(game))
    if moment.source is Source.VIRTUAL:
        return say("Throw, and see how many drop.")
    toss = say("Toss all {count}, and catch what you can.", count=game.dice.count)
    return joined(" ", [toss, say("Then enter those that dropped.") if moment.source is Source.TYPED else ""])


def how_to_enter(game: Game) -> str:
    if game.dice.faces_matter:
        return say("Throw {dice}, and tap what comes up.", dice=dice_due(game))
    return say("Tap a side for each one that dropped.")


def caption(moment: Moment) -> dict[str, object]:
    """The line that says what the dice came to, since on a phone the turn's own card is out of sight.

    There is little room, so only players get the `advice`, and only watchers get a hand's name when the
    Stand button shows it already.
    """
    view, game = moment.view, moment.game
    if view.prompt or not moment.turns:
        return {}
    if not game.in_turn:
        return {"result": _result(moment)}
    last, has_box = moment.throws[-1] if moment.throws else {}, bool(view.offer and game.card)
    name, left = sentence("" if has_box else last.get("name", "")), sentence(_throws_left(game))
    advice = say("Score, or tap another box.") if has_box else ""
    if game.choosing and game.has_choices and len(view.places) > 1:
        advice = say("Tap dice to keep or drop.")
    is_on_the_button = left and game.has_choices and not view.computer_plays
    return {
        "for_watchers": joined(" ", [name, left]),
        "for_players": joined(" ", ["" if is_on_the_button else name, left]),
        "cheer": say("Hot dice!") if last.get("hot_dice") else "",
        "advice": "" if view.computer_plays else advice,
    }


def _result(moment: Moment) -> str:
    turn = moment.turns[-1]
    if not (result := turn["result"]):
        return ""
    made = result["name"]
    if result["points"]:
        made = say("{name} = {points:,}", name=made, points=result["points"])
    elif moment.game.card and not turn["rolling_off"]:
        made = say("0 in {box}", box=made)
    return joined(" ", [say("{player}: {made}.", player=turn["player"], made=made), result["news"]])


def asking(moment: Moment) -> str:
    view, game = moment.view, moment.game
    if not (prompt := view.prompt):
        is_opened = view.choosing_box and game.counts
        return say("A box is being chosen on the tray. Undo goes back to the dice.") if is_opened else ""
    if is_first_choice(moment):
        return say("Choose a new game, or throw to play {game}.", game=game.title)
    if prompt.title and not moment.teaching:
        menu = say("The tray’s LEDs show a menu, at {place}", place=prompt.plain)
        return joined(" ", [menu, "" if game.over else say("A throw closes it.")])
    faces = joined(" ", [face_name(die.face, game) for die in view.asked])
    then = faces and say("Then came {faces}.", faces=faces)
    waiting = say("More throws waiting: {count}.", count=view.waiting) if view.waiting else ""
    return joined(" ", [prompt.plain or _question(moment), then, waiting])


def _question(moment: Moment) -> str:
    view, game = moment.view, moment.game
    match view.question:
        case Question.COCKED:
            return say("The marked die is not lying flat. Throw it again, or accept it.")
        case Question.WHICH:
            return say("Which dice were kept? Tap them.")
        case Question.WHOSE if game.offers and not game.card:
            return say(
                "Dice were thrown before {player} had chosen. Choose now, and they count.",
                player=game.to_play,
            )
        case Question.WHOSE:
            whose = say("A full handful came in {player}’s turn. Whose throw is it?", player=game.to_play)
            if not view.offer:
                return whose
            box = say(
                "The next player’s puts {points} in {box}, or tap another box.",
                points=view.points,
                box=view.offer.title,
            )
            return joined(" ", [whose, box])
    return say("Are the marked dice right? Tap one to change it.")
