"""Why a throw was decided as it was, drawn on its picture."""

import cv2
import numpy as np

from dicetray_vision.dice import Picture
from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.decision import Decision
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING

HAND, PATH, GONE, WHITE = (200, 60, 200), (255, 220, 90), (90, 90, 255), (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
SHOWN = 3
"""Of the explanations."""


def draw_decision(picture: Picture, decision: Decision) -> Picture:
    """A copy with the hand, each new thing's path and verdict, the missing dice, and the likeliest throws."""
    change, drawn = decision.change, picture.copy()
    seen, scale = change.seen, max(0.4, max(picture.shape) / 1700)
    line = max(1, round(1.5 * scale))
    hand = cv2.resize(seen.mask(seen.covered_bits).astype(np.uint8), picture.shape[1::-1]) > 0
    drawn[hand] = drawn[hand] // 2 + np.array(HAND, np.uint8) // 2

    def write(text: str, x: float, y: float, colour: tuple[int, int, int]) -> None:
        (width, height), below = cv2.getTextSize(text, FONT, scale, line)
        left, base = max(0, min(round(x), picture.shape[1] - width)), min(round(y), len(picture) - below)
        cv2.rectangle(drawn, (left, base - height - 2), (left + width, base + below), (0, 0, 0), cv2.FILLED)
        cv2.putText(drawn, text, (left, base), FONT, scale, colour, line, cv2.LINE_AA)

    def label(text: str, at: Detection, colour: tuple[int, int, int]) -> None:
        write(text, at.x - 0.6 * at.size, at.y + 0.7 * at.size + 28 * scale, colour)

    for thing in decision.missing:
        cv2.circle(drawn, _middle(thing.at), round(thing.at.size / 2), GONE, line, cv2.LINE_AA)
        label(f"{thing.die.face} was here", thing.at, GONE)
    for row, track in enumerate(change.new):
        cv2.polylines(drawn, [np.array(track.path, np.int32)], False, PATH, line, cv2.LINE_AA)
        column = decision.ranked[0].columns[row]
        if column >= FIRST_DIE:
            cv2.arrowedLine(
                drawn, _middle(decision.missing[column - FIRST_DIE].at), _middle(track.at), GONE, line
            )
        verdict = "moved" if column >= FIRST_DIE else "no die" if column == NOTHING else "lay here"
        label("thrown" if row in decision.ranked[0].landed else verdict, track.at, PATH)
    for place, each in enumerate(decision.ranked[:SHOWN], 1):
        faces = sorted(change.new[row].thing.die.face for row in each.landed)
        write(f"{each.chance:.1%}: {' '.join(faces) or 'no throw'}", 0, 36 * scale * place, WHITE)
    return drawn


def _middle(at: Detection) -> tuple[int, int]:
    return round(at.x), round(at.y)
