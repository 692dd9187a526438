"""The ONNX files, with their labels and input contract. Only `dicetray_vision` is meant to use them.

The four networks take `pictures`: uint8, batch × height × width × 3, as blue, green, red.

The finder takes any size whose sides are multiples of `FINDER_MULTIPLE`. It gives `maps`, batch ×
`len(Map)` × height/`FINDER_STRIDE` × width/`FINDER_STRIDE`.

The classifier takes close-ups `CLOSE_UP_PIXELS` square that span `CLOSE_UP_SPAN` die edges, centred on
a top face. It gives, for each kind, logits over `FACES[kind]`, then no die, then a die that it cannot
read; `pose`, batch × `len(Pose)`; and `features` and `likeness`, from which a taught set is learnt. The
expert takes the same close-ups, and gives the same logits and `pose`.

The hand network takes a whole picture of about `HANDS_PIXELS`, with sides as the finder's, and behind its
three channels those of the same view a while ago. It gives `hand`, batch × height/`HANDS_STRIDE` ×
width/`HANDS_STRIDE`: logits of a hand, glove, sleeve or cup.

The judge takes `facts`: float32, candidates × `len(FACTS)`. It gives `verdicts`, three logits for each:
that it is a die; that, if so, its likeliest face is right; and that it is cocked, stacked or on its end.

The model of arrivals takes `facts`: float32, new things × (1 + missing dice) × `ARRIVAL_FACTS + PAIR_FACTS`.
It gives `logits` for each thing: that it was thrown, that it is no die on the table, and that it is each die.
"""

from enum import IntEnum
from pathlib import Path

__all__: list[str] = []

FINDER = Path(__file__).with_name("finder.onnx")
CLASSIFIER = Path(__file__).with_name("classifier.onnx")
EXPERT = Path(__file__).with_name("expert.onnx")
EXPERTS_WEIGHTS = EXPERT.with_suffix(".onnx.data")
"""Inside the model they would be copied three times as it opens, and that memory is not given back."""
HANDS = Path(__file__).with_name("hands.onnx")
JUDGE = Path(__file__).with_name("judge.onnx")
ARRIVALS = Path(__file__).with_name("arrivals.onnx")

FACES = {
    "pips": ("1", "2", "3", "4", "5", "6"),
    "moguls": ("green", "blue", "black", "double"),
    "astragali": ("convex", "flat", "concave", "sinuous"),
}
LOGO_FACES = ("1", "6")
"""What a logo on an ordinary die stands for, the likelier first."""

OPINION_FACTS = (
    *("consulted", "classifiers_die", "classifiers_face"),
    *("experts_die", "experts_face", "experts_unreadable", "experts_cocked"),
)
FACTS = (
    *("found", "some_die", "face", "face_if_die", "second_face", "unreadable", "worst_look", "off_centre"),
    *("bones", "pixels", "other_dice", "dice_of_its_size", "no_dice_of_its_size", "larger", "odd_size"),
    *("dice_like_it", "no_dice_like_it"),
    *("rival", "facing_from_rival", "neighbour", "dice_on_it", "on_a_die"),
    *("lean", "looks_cocked", "out_of_line", "leverage", "less_than_the_worst"),
    *OPINION_FACTS,
)
"""`dicetray_vision.reading.context` measures them."""
ARRIVAL_FACTS = (
    *("is_die", "face_is_sure", "held", "bones", "odd_size", "found", "familiar", "lay_before", "ground"),
    *("hand_in_view", "hand", "in_hand"),
    *("dice_lying", "new_dice", "more_than_missing", "new_faces", "stopped_together"),
    *("tumbled", "rolled_free", "slid", "escorted", "trail", "fastest", "detour", "steps", "unseen"),
    *("hand_at_birth", "farthest_from_hand", "lay_from_hand", "bare_before", "uncovered", "stirred_since"),
)
PAIR_FACTS = (
    *("apart", "began_apart", "same_place", "same_face", "face_was_sure", "followed", "moved_alike"),
    *("hand_as_it_left", "left_unseen", "began_after_it_left", "place_was_bare", "hand_went_between"),
    *("place_is_hidden", "place_was_covered", "lifted", "was_a_die", "in_the_way"),
)
"""`dicetray_vision.throws.evidence` measures them."""

FINDER_MULTIPLE = 32
FINDER_STRIDE = 4
FINDER_UNIT = 20.0
HANDS_PIXELS = 128 * 96
HANDS_STRIDE = 2
CLOSE_UP_PIXELS = 64
CLOSE_UP_SPAN = 1.8


class Map(IntEnum):
    CUBE = 0  # logit: the middle of a die's top face is in this cell
    BONE = 1
    X = 2  # from the cell's middle, in cells
    Y = 3
    SIZE = 4  # log(edge in pixels / FINDER_UNIT)


class Pose(IntEnum):
    X = 0  # from the close-up's middle to the top face's, in die edges
    Y = 1
    SIZE = 2  # log(true edge / assumed edge)
    LEAN_X = 3  # the top face's normal as the camera sees it; zero when it faces the lens
    LEAN_Y = 4
    COCKED = 5  # logit: leaning on something, or on top of another die
    HELD = 6  # logit: lying in a hand
    SYMBOL = 7  # logit: its top face shows plainly, but with a logo or a symbol that is none of ours
