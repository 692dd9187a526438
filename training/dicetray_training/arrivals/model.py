"""The model of arrivals, fitted by likelihood so that its chances mean what they say."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from dicetray_models import ARRIVAL_FACTS, PAIR_FACTS
from dicetray_training.arrivals.examples import Example
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING, THROWN

OWN = len(ARRIVAL_FACTS)
WIDTH, MEMBERS = 96, 4
EPOCHS, BATCH, BATCHES_PER_STEP, RATE, DECAY = 20, 128, 4, 0.006, 0.1
NOISE = 0.25
"""Added to each fact, as a share of its spread. Real tables differ from the simulator's."""
IDENTITY = 0.3
"""The weight of telling which die a moved one is, beside that of telling which were thrown."""
LARGEST_LOGIT = 25

Batch = tuple[Tensor, Tensor]


class Perceptron(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, 1)
        self.deep = nn.Sequential(
            nn.Linear(inputs, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 1)
        )

    def forward(self, given: Tensor) -> Tensor:
        return (self.linear(given) + self.deep(given))[..., 0]


class Member(nn.Module):
    """Each logit is against the thing's having been thrown."""

    def __init__(self) -> None:
        super().__init__()
        self.nothing, self.same = Perceptron(OWN), Perceptron(OWN + len(PAIR_FACTS))

    def forward(self, facts: Tensor) -> Tensor:
        nothing = self.nothing(facts[..., :1, :OWN])
        return torch.cat([torch.zeros_like(nothing), nothing, self.same(facts)[..., 1:]], -1)


class Arrivals(nn.Module):
    """It is the mean of a few, which smooths their accidents."""

    def __init__(self, pairs: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(pairs.mean(0)), nn.Buffer(pairs.std(0) + 0.1)
        self.members = nn.ModuleList(Member() for _ in range(MEMBERS))

    def standardised(self, facts: Tensor) -> Tensor:
        return (facts - self.mean) / self.spread

    def forward(self, facts: Tensor) -> Tensor:
        return torch.stack([member(self.standardised(facts)) for member in self.members]).mean(0)


def _surprise(logits: Tensor, columns: Tensor) -> Tensor:
    """The sum over all ways to pair things with dice is that of `explanation._weights`, for a batch."""
    logits = logits.clamp(-LARGEST_LOGIT, LARGEST_LOGIT).double()
    odds, things = logits.exp()[:, None], logits.shape[1]
    bits, subsets = 1 << torch.arange(things), torch.arange(2**things)[:, None]
    has = subsets & bits > 0
    weights = odds[..., NOTHING].where(has, 1).prod(2)
    for die in odds[..., FIRST_DIE:].unbind(3):
        weights = weights + (has * weights[:, subsets ^ bits] * die).sum(2)
    throw = weights.gather(1, ((columns != THROWN) * bits).sum(1, keepdim=True)).log().sum()
    whole = logits.gather(2, columns[..., None]).sum()
    return weights.sum(1).log().sum() - (1 - IDENTITY) * throw - IDENTITY * whole


def _batches(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[Batch]:
    """Those of one batch have the same numbers of things and of missing dice."""
    ordered = sorted(examples, key=lambda each: (each.facts.shape, rng.random()))
    for _, group in groupby(ordered, lambda each: each.facts.shape):
        alike = list(group)
        for batch in (alike[first : first + BATCH] for first in range(0, len(alike), BATCH)):
            yield (
                torch.from_numpy(np.stack([e.facts for e in batch])),
                torch.tensor([e.columns for e in batch]),
            )


def _fit(member: nn.Module, batches: list[Batch]) -> None:
    steps = [step for _ in range(EPOCHS) for step in torch.randperm(len(batches)).split(BATCHES_PER_STEP)]
    optimiser = torch.optim.AdamW(member.parameters(), weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(steps), pct_start=0.1)
    for step in steps:
        optimiser.zero_grad()
        for facts, columns in (batches[number] for number in step):
            logits = member(facts + NOISE * torch.randn_like(facts[:, :, :1]))
            (_surprise(logits, columns) / (BATCH * BATCHES_PER_STEP)).backward()
        nn.utils.clip_grad_norm_(member.parameters(), 1)
        optimiser.step()
        schedule.step()


def fit_arrivals(examples: Sequence[Example]) -> Arrivals:
    torch.manual_seed(0)
    batches = list(_batches(examples, np.random.default_rng(0)))
    model = Arrivals(torch.cat([facts[:, :, 1:].flatten(0, 2) for facts, _ in batches]))
    for member in model.members:
        _fit(member, [(model.standardised(facts), columns) for facts, columns in batches])
    return model


def export(model: Arrivals, path: Path) -> None:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            model,
            (torch.zeros((2, 3, OWN + len(PAIR_FACTS))),),
            path,
            input_names=["facts"],
            output_names=["logits"],
            dynamic_axes={name: {0: "things", 1: f"{name}_columns"} for name in ("facts", "logits")},
            opset_version=17,
            dynamo=False,
        )
