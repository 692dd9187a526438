import numpy as np

from dicetray_training.samples.hand_batches import hand_batch
from dicetray_training.samples.hand_scenes import hand_scenes
from dicetray_training.samples.small_hands import wardrobe
from dicetray_training.simulation.places import load_props
from dicetray_vision.reading.hand_finder import HandFinder


def test_the_examples_mark_what_the_shipped_network_takes_for_hands(shared):
    rng, finder, props = np.random.default_rng(0), HandFinder(), load_props(shared)
    batch = hand_batch(rng, hand_scenes(props.stock, 10**6, 8), 60, wardrobe(rng, props.hands, 8))
    found = np.array([finder.find(pair[..., :3], pair[..., 3:])[::2, ::2] for pair in batch["pictures"]])
    marked = batch["target"] > 0.5
    both, either = ((each[marked.any((1, 2))]).sum((1, 2)) for each in (found & marked, found | marked))
    assert 20 < len(both) < 55
    assert np.median(both / either) > 0.7
