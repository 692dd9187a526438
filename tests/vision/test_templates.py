import numpy as np

from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.templates import Template


def test_a_thing_that_is_hard_to_see_is_lost_once_and_not_again_and_again():
    rng = np.random.default_rng(0)
    clear, other = (np.kron(rng.uniform(0, 255, (20, 20, 3)), np.ones((5, 5, 1))) for _ in range(2))
    template, found = Template(clear.astype(np.uint8), Detection(50, 50, 30, 0.8)), []
    for noise in (0.4, 0, 0.4, 1):
        template.follow((clear * (1 - noise) + other * noise).astype(np.uint8))
        found.append(template.matches)
    assert found == [False, True, True, False]
