"""Training one network."""

import copy
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from dicetray_training.networks.export import export, quantise
from dicetray_training.networks.muon import Muon
from dicetray_training.networks.replay import DEVICE, Replay

WARM_UP_STEPS = 300
COOLING = 0.3
"""The rate is steady until this share of all steps is left, and then falls to nothing."""
AVERAGING = 0.997
"""What is exported is a moving average of the weights, which is nearly as good as cooling down would be."""
CALIBRATION_BATCHES = 16


def _half_precision() -> torch.autocast:
    """Bfloat16 halves a step's time on a processor that has it, and is far slower on one that has not."""
    has_it = DEVICE.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(DEVICE.type, torch.bfloat16, has_it, cache_enabled=False)


def rate_at(step: int, all_steps: int) -> float:
    """As a share of the highest."""
    return min((step + 1) / WARM_UP_STEPS, 1, (1 - step / all_steps) / COOLING)


def _state(network: nn.Module) -> list[Tensor]:
    return [each for each in network.state_dict().values() if each.is_floating_point()]


class Learner:
    def __init__(self, make: Callable[[], nn.Module], replay: Replay, batch: int, peak_rate: float) -> None:
        torch.manual_seed(0)
        self._network = make().to(DEVICE, memory_format=torch.channels_last).train()
        self._average = copy.deepcopy(self._network).eval()
        self._replay, self._batch, self._peak_rate = replay, batch, peak_rate
        self._rate, self._loss = torch.zeros((), device=DEVICE), torch.zeros((), device=DEVICE)
        learnt = [p for p in self._network.parameters() if p.requires_grad]
        filters = dict.fromkeys(p for p in learnt if p.ndim == 4 and min(p.shape[:2]) >= 16)
        others = [p for p in learnt if p not in filters]
        self._optimisers = [
            torch.optim.AdamW(others, weight_decay=0.01, betas=(0.9, 0.98), fused=True),
            *([Muon(list(filters))] if filters else []),
        ]
        self._parts = [self._network, self._average, *self._optimisers]

    def learn(self, steps: range, all_steps: int) -> float:
        """Takes these of a run's steps. Returns the mean loss."""
        torch.manual_seed(steps.start)
        self._loss.zero_()
        for step in steps:
            self._rate.fill_(self._peak_rate * rate_at(step, all_steps))
            self._step()
        if steps.start == 0:  # The random start would linger in the average.
            self._average.load_state_dict(self._network.state_dict())
        return float(self._loss) / len(steps)

    @torch.no_grad()
    def loss_on_latest(self, count: int, tests: int) -> float:
        """Over so many batches. It is a fair test until it has learnt from the `count` latest examples."""
        with _half_precision():
            batches = (self._replay.draw_from_latest(self._batch, count) for _ in range(tests))
            return float(torch.cat([self._average.loss(batch) for batch in batches]).mean())

    def save(self, path: Path) -> None:
        torch.save([part.state_dict() for part in self._parts], path)

    def load(self, path: Path) -> None:
        for part, state in zip(self._parts, torch.load(path, DEVICE), strict=True):
            part.load_state_dict(state)

    def export(self, path: Path) -> None:
        export(copy.deepcopy(self._average).cpu(), path)

    def export_quantised(self, path: Path) -> None:
        self.export(path)
        torch.manual_seed(0)
        batches = (self._replay.draw(self._batch)["pictures"] for _ in range(CALIBRATION_BATCHES))
        quantise(path, (each.cpu().numpy() for each in batches))

    def _step(self) -> None:
        self._network.zero_grad()
        with _half_precision():
            loss = self._network.loss(self._replay.draw(self._batch)).mean()
        loss.backward()
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self._rate
            with _half_precision():
                optimiser.step()
        torch._foreach_lerp_(_state(self._average), _state(self._network), 1 - AVERAGING)
        self._loss += loss.detach()
