"""The latest examples, kept where the networks learn. Making one costs far more than learning from it."""

from collections.abc import Callable

import torch
from torch import Tensor

from dicetray_training.samples.sampling import Batch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Tensors = dict[str, Tensor]


class Replay:
    def __init__(self, capacity: int, mirror: Callable[[Tensors], None]) -> None:
        """`mirror` turns a batch into its mirror image, in place."""
        self._capacity, self._mirror = capacity, mirror
        self._tensors: Tensors = {}
        self._added = 0
        self._filled = torch.zeros((), dtype=torch.long, device=DEVICE)

    def add(self, batch: Batch) -> None:
        """In place of the oldest, once it is full."""
        count = len(batch["pictures"])
        rows = torch.arange(self._added, self._added + count, device=DEVICE) % self._capacity
        for name, array in batch.items():
            new = torch.from_numpy(array).to(DEVICE)
            if name not in self._tensors:
                self._tensors[name] = new.new_empty((self._capacity, *new.shape[1:]))
            self._tensors[name][rows] = new
        self._added += count
        self._filled.fill_(min(self._added, self._capacity))

    def draw(self, count: int) -> Tensors:
        """Half of them are mirrored."""
        batch = self._at(torch.randint(2**40, (count,), device=DEVICE) % self._filled)
        self._mirror({name: tensor[: count // 2] for name, tensor in batch.items()})
        return batch

    def draw_from_latest(self, count: int, latest: int) -> Tensors:
        return self._at((self._added - 1 - torch.randint(latest, (count,), device=DEVICE)) % self._capacity)

    def _at(self, rows: Tensor) -> Tensors:
        return {name: tensor.index_select(0, rows) for name, tensor in self._tensors.items()}
