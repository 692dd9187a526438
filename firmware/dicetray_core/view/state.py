"""A moment as the data that pages and other programs are given."""

from dataclasses import asdict

from dicetray_core.games.journal import Source
from dicetray_core.table.adjustment_news import news_of
from dicetray_core.table.view import Place
from dicetray_core.view import captions
from dicetray_core.view.actions import actions, may_choose_an_offer
from dicetray_core.view.calls import spoken_question
from dicetray_core.view.coach import coach_of
from dicetray_core.view.house_rules import house_rules_of
from dicetray_core.view.moment import Moment
from dicetray_scorer import Pass
from dicetray_scorer.displays import CardRow, Offer
from dicetray_vision.dice import Die

_CAMERAS = {Source.REAL: "real", Source.VIRTUAL: "virtual", Source.TYPED: "none"}


def state_of(moment: Moment) -> dict[str, object]:
    view, game = moment.view, moment.view.game
    turns = moment.turns
    return {
        **view.summary(),
        "version": moment.version,
        "selected_points": view.points,
        "actions": [asdict(action) for action in actions(moment)],
        "headline": captions.headline(moment),
        "caption": captions.caption(moment),
        "invitation": captions.invitation(moment),
        "how_to_enter": captions.how_to_enter(game),
        "asking": captions.asking(moment),
        "spoken_question": spoken_question(moment),
        "title": game.title,
        "endless": game.endless,
        "offer": view.offer and {"box": view.offer.box, "title": view.offer.title},
        "offers": [] if game.card else [_offer(moment, offer) for offer in game.offers],
        "tiles": [{"label": tile.label, "open": tile.is_open} for tile in game.tiles],
        "tally": game.tally,
        "lowest_wins": game.low_score_wins,
        "card": [_row(moment, row) for row in game.card],
        "totals": [asdict(total) for total in game.totals],
        "status": game.status,
        "seats": [
            {"name": seat.name, "members": seat.members, "team": seat.is_team, "score": seat.score}
            for seat in game.seats
        ],
        "settings": {setting.name: setting.value for setting in game.rules.settings()},
        "house_rules": house_rules_of(game.rules),
        "changeable": game.changeable,
        "adjustment": view.adjustment and news_of(view.adjustment, game)["text"],
        "has_choices": game.has_choices,
        "rules": game.rule_lines(game.rules),
        "dice": {
            "kind": game.dice.kind,
            "faces": game.dice.faces,
            "count": game.dice.count,
            "names": dict(game.rules.declared.face_names),
            "titles": {face: captions.face_name(face, game) for face in game.dice.faces},
        },
        "counts": () if game.over else game.counts,
        "in_turn": game.in_turn,
        "choosing": bool(game.choosing),
        "can": {
            "bank": game.bank_move is not None,
            "pass": game.allows(Pass()),
            "undo": moment.can_undo,
            "choose": may_choose_an_offer(moment),
            "redo": moment.can_redo,
            "photo": not (view.computer_plays or moment.is_blocked),
            "last_game": moment.has_last_game,
        },
        "places": [_place(place) for place in view.places],
        "asked": [die.face for die in view.asked],
        "prompt": view.prompt and asdict(view.prompt),
        "message": view.message,
        "troubles": view.troubles,
        "camera": _CAMERAS[moment.source],
        "rolling": moment.rolling,
        "teaching": moment.teaching,
        "kiosk": moment.kiosk,
        "wants_date": moment.installed and not moment.kiosk,
        "coach": coach_of(view),
        "computer_plays": view.computer_plays,
        "seen": [_seen(moment, die) for die in moment.dice] if moment.picture_size else [],
        "columns": moment.sheet.columns(),
        "put_aside": moment.put_aside,
        "turn": turns[-1] if turns else None,
        "sheet": [_without_throws(turn) for turn in turns if turn["result"]],
    }


def as_data(result: object) -> object:
    """What a command returned, ready for JSON."""
    return state_of(result) if isinstance(result, Moment) else {} if result is None else result


def _place(place: Place) -> dict[str, object]:
    return {
        "face": place.face,
        "kept": place.kept,
        "aside": place.aside,
        "doubted": place.blinking,
        "choosable": place.choosable,
        "close_up": None if place.close_up is None else f"/page/close-up/{place.die}.jpg",
    }


def _offer(moment: Moment, offer: Offer) -> dict[str, object]:
    return {
        "box": offer.box,
        "move": str(offer.move),
        "title": offer.title,
        "hinted": offer == moment.view.hinted_offer,
    }


def _row(moment: Moment, row: CardRow) -> dict[str, object]:
    hinted = moment.view.hinted_offer
    return {
        "box": row.name if row.is_box else None,
        "title": row.title,
        "points": [row.points[seat.name] for seat in moment.view.game.seats],
        "offer": row.offer,
        "hinted": hinted is not None and hinted.box == row.name,
    }


def _seen(moment: Moment, die: Die) -> dict[str, object]:
    assert moment.picture_size
    places = [place.die for place in moment.view.places]
    place = places.index(die.id) + 1 if die.id in places else None
    return {**reading_of(die, moment.picture_size), "place": place}


def reading_of(die: Die, picture_size: tuple[int, int]) -> dict[str, object]:
    """A die as JSON. Its box is in fractions of the picture's width and height."""
    box = [round(float(side) / whole, 4) for side, whole in zip(die.box, picture_size * 2, strict=True)]
    return {"face": die.face, "box": box, "sure": bool(die.sure), "cocked": bool(die.cocked)}


def _without_throws(turn: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in turn.items() if key != "throws"}
