"""The model of arrivals, fitted by likelihood so that its chances mean what they say."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from dicetray_models import ARRIVAL_FACTS, PAIR_FACTS
from dicetray_training.arrivals.examples import Example
from dicetray_training.judge.fitting import Perceptrons, fit_by_lbfgs
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING

PENALTY = 3.0
OWN = len(ARRIVAL_FACTS)


class Arrivals(nn.Module):
    """Each logit is against the thing's having been thrown."""

    def __init__(self, own: Tensor, pairs: Tensor) -> None:
        super().__init__()
        self.nothing = Perceptrons(own.mean(0), own.std(0) + 0.1, outputs=1)
        self.same = Perceptrons(pairs.mean(0), pairs.std(0) + 0.1, outputs=1)

    def forward(self, facts: Tensor) -> Tensor:
        nothing = self.nothing(facts[:, 0, :OWN])
        same = self.same(facts.flatten(0, 1)).reshape(facts.shape[:2])[:, 1:]
        return torch.cat([torch.zeros_like(nothing), nothing, same], 1)


def _surprise(logits: Tensor, groups: Tensor, chosen: Tensor) -> Tensor:
    """Of the `chosen` logits, when each group chooses one of its own, or an option with a logit of zero."""
    sums = torch.ones(len(logits), int(groups.max()) + 1).index_add(1, groups, logits.clamp(max=30).exp())
    return sums.log().sum() - logits[:, chosen].sum()


def fit_arrivals(examples: Sequence[Example]) -> Arrivals:
    """By pseudo-likelihood (Besag, 1975), as the sum over all ways to pair things with dice is too large.

    With all else as it truly was, each new thing chooses what it is, and each missing die what became of it.
    """
    own: list[np.ndarray] = []
    pairs, is_nothing, table = [], [], []
    dice = 0
    for example in examples:
        for rows, column in zip(example.facts, example.columns, strict=True):
            for die, facts in enumerate(rows[1:]):
                true = column == FIRST_DIE + die
                die_is_free, thing_is_free = FIRST_DIE + die not in example.columns, column < FIRST_DIE
                if true or die_is_free or thing_is_free:
                    table.append((len(own), dice + die, true, true or die_is_free, true or thing_is_free))
                    pairs.append(facts)
            own.append(rows[0, :OWN])
            is_nothing.append(column == NOTHING)
        dice += example.facts.shape[1] - 1
    of_things, of_pairs, nothings = (torch.from_numpy(np.array(each)) for each in (own, pairs, is_nothing))
    thing, missing, *flags = torch.tensor(table).T
    is_true, for_thing, for_die = (flag.bool() for flag in flags)
    torch.manual_seed(0)
    model = Arrivals(of_things, of_pairs)

    def loss() -> Tensor:
        nothing, same = model.nothing.members(of_things)[..., 0], model.same.members(of_pairs)[..., 0]
        by_things = _surprise(
            torch.cat([nothing, same[:, for_thing]], 1),
            torch.cat([torch.arange(len(own)), thing[for_thing]]),
            torch.cat([nothings, is_true[for_thing]]),
        )
        taken = same - nn.functional.softplus(nothing)[:, thing]
        by_dice = _surprise(taken[:, for_die], missing[for_die], is_true[for_die])
        return by_things + by_dice + PENALTY * (model.nothing.penalty() + model.same.penalty())

    fit_by_lbfgs(model, loss)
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
