"""Muon (Jordan and others, 2024), which needs far fewer steps than AdamW for a network's filters.

PyTorch's own takes only matrices, and these filters have four dimensions.
"""

from collections.abc import Iterable

import torch

MOMENTUM, WEIGHT_DECAY = 0.95, 0.06
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.775, 2.0315), 4
ADAMW_RMS = 0.2
"""Updates are scaled to the size of AdamW's, so that the two can share a learning rate."""


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """For a matrix that is no taller than it is wide."""
    a, b, c = NEWTON_SCHULZ
    x = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(ITERATIONS):
        gram = x @ x.T
        x = a * x + (b * gram + c * gram @ gram) @ x
    return x


class Muon(torch.optim.Optimizer):
    def __init__(self, filters: Iterable[torch.Tensor]) -> None:
        super().__init__(filters, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonal(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            weight.mul_(1 - group["lr"] * WEIGHT_DECAY)
            weight.sub_(update.view(weight.shape) * (group["lr"] * ADAMW_RMS * update.shape[1] ** 0.5))
