"""The state that the routes give out. The loop's thread catches it, and the server's turns it into JSON."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property

from dicetray_core.games.journal import Source
from dicetray_core.table import View
from dicetray_core.table.adjustment_news import news_of
from dicetray_core.table.view import Place
from dicetray_core.view.coach import coach_of
from dicetray_core.view.sheet import Sheet
from dicetray_scorer import Bank, Game, Move, Pass
from dicetray_scorer.displays import CardRow, Offer
from dicetray_vision.dice import Die

_CAMERAS = {Source.REAL: "real", Source.VIRTUAL: "virtual", Source.TYPED: "none"}


@dataclass(frozen=True)
class Moment:
    """Two are equal when they would look the same on a page."""

    view: View
    source: Source
    rolling: bool
    teaching: bool
    kiosk: bool
    can_undo: bool
    can_redo: bool
    dice: tuple[Die, ...]
    picture_size: tuple[int, int] | None
    put_aside: str = ""
    """Names the unfinished game that Last game would bring back."""
    version: str = field(default="", compare=False)
    """Changes whenever a tap would come to mean something else."""
    states: tuple[Game, ...] = field(default=(), compare=False)
    moves: tuple[Move, ...] = field(default=(), compare=False)

    @cached_property
    def text(self) -> str:
        return json.dumps(self._fields(), separators=(",", ":"))

    def _fields(self) -> dict[str, object]:
        view, game = self.view, self.view.game
        sheet = Sheet(self.states, self.moves)
        turns = sheet.turns()
        return {
            **view.summary(),
            "version": self.version,
            "selected_points": view.points,
            "bank_points": _bank_points(game),
            "title": game.title,
            "endless": game.endless,
            "bank_word": game.bank_word,
            "offer": view.offer and {"box": view.offer.box, "title": view.offer.title},
            "offers": [] if game.card else [self._offer(offer) for offer in game.offers],
            "tiles": [{"label": tile.label, "open": tile.is_open} for tile in game.tiles],
            "tally": game.tally,
            "lowest_wins": game.low_score_wins,
            "throws_left": game.throws_left,
            "choosing_box": view.choosing_box,
            "card": [self._row(row) for row in game.card],
            "totals": [
                {"total": each.total, "thrown": each.thrown, "chance": each.chance} for each in game.totals
            ],
            "par": game.par,
            "par_for": game.par_is_for,
            "phase": game.phase,
            "status": game.status,
            "seats": [
                {"name": seat.name, "members": seat.members, "team": seat.is_team, "score": seat.score}
                for seat in game.seats
            ],
            "settings": {setting.name: setting.value for setting in game.rules.settings()},
            "house_rules": [
                {"name": name, "value": value}
                for name, value, default, _ in game.rules.settings()
                if value != default
            ],
            "changeable": game.changeable,
            "adjustment": view.adjustment and news_of(view.adjustment, game)["text"],
            "has_choices": game.has_choices,
            "next_player": view.next_player,
            "rules": game.explain(game.rules).splitlines(),
            "dice": {
                "kind": game.dice.kind,
                "faces": game.dice.faces,
                "count": game.dice.count,
                "faces_matter": game.dice.faces_matter,
                "names": dict(game.rules.declared.face_names),
            },
            "counts": () if game.over else game.counts,
            "in_turn": game.in_turn,
            "choosing": bool(game.choosing),
            "can": {
                "bank": game.bank_move is not None,
                "pass": game.allows(Pass()),
                "undo": self.can_undo or bool(view.question),
                "redo": self.can_redo,
            },
            "places": [self._place(place) for place in view.places],
            "asked": [die.face for die in view.asked],
            "prompt": view.prompt and asdict(view.prompt),
            "message": view.message,
            "troubles": view.troubles,
            "camera": _CAMERAS[self.source],
            "rolling": self.rolling,
            "teaching": self.teaching,
            "kiosk": self.kiosk,
            "coach": coach_of(view),
            "computer_plays": view.computer_plays,
            "seen": [self._seen(die) for die in self.dice] if self.picture_size else [],
            "columns": sheet.columns(),
            "put_aside": self.put_aside,
            "turn": turns[-1] if turns else None,
            "sheet": [_without_throws(turn) for turn in turns if turn["result"]],
        }

    def _place(self, place: Place) -> dict[str, object]:
        return {
            "face": place.face,
            "kept": place.kept,
            "aside": place.aside,
            "doubted": place.blinking,
            "choosable": place.choosable,
            "close_up": None if place.close_up is None else f"/page/close-up/{place.die}.jpg",
        }

    def _offer(self, offer: Offer) -> dict[str, object]:
        return {
            "box": offer.box,
            "move": str(offer.move),
            "title": offer.title,
            "hinted": offer == self.view.hinted_offer,
        }

    def _row(self, row: CardRow) -> dict[str, object]:
        hinted = self.view.hinted_offer
        return {
            "box": row.name if row.is_box else None,
            "title": row.title,
            "points": [row.points[seat.name] for seat in self.view.game.seats],
            "offer": row.offer,
            "hinted": hinted is not None and hinted.box == row.name,
        }

    def _seen(self, die: Die) -> dict[str, object]:
        assert self.picture_size
        places = [place.die for place in self.view.places]
        place = places.index(die.id) + 1 if die.id in places else None
        return {**reading_of(die, self.picture_size), "place": place}


def reading_of(die: Die, picture_size: tuple[int, int]) -> dict[str, object]:
    """Its box is in fractions of the picture's width and height."""
    box = [round(float(side) / whole, 4) for side, whole in zip(die.box, picture_size * 2, strict=True)]
    return {"face": die.face, "box": box, "sure": bool(die.sure), "cocked": bool(die.cocked)}


def _bank_points(game: Game) -> int:
    """It may be more than was kept, since a bank takes every scoring die."""
    banked = game.play(Bank()).last if game.in_turn and game.allows(Bank()) else None
    return banked.score.points if banked else game.turn_points


def _without_throws(turn: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in turn.items() if key != "throws"}
