"""Fitting the judge to cases, by maximum likelihood, so that its chances mean what they say."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from dicetray_models import FACES, FACTS, JUDGE
from dicetray_training.judge.cases import Case
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.context import facts
from dicetray_vision.reading.finder import CLEAR_DETECTION
from dicetray_vision.reading.scanner import Scanner
from dicetray_vision.reading.survey import DISMISSED, without_repeats

WIDTH, MEMBERS, STEPS, VERDICTS = 16, 4, 500, 3
PENALTY = 4.0
"""On the squares of the hidden weights. It keeps the judge nearly linear where cases are few."""
SAME_PLACE, SAME_SIZE = 0.5, 0.6
"""A candidate is a die if it is within so many edges of one, and the logarithm of its size within so much."""
NOT_KNOWN = -1
CONSULTED_ANYWAY = 0.1


class Perceptrons(nn.Module):
    """A linear model with a small correction. It is the mean of a few, which smooths their accidents."""

    def __init__(self, mean: Tensor, spread: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(mean), nn.Buffer(spread)
        self.linear = nn.Parameter(torch.zeros(MEMBERS, len(mean), VERDICTS))
        self.bias = nn.Parameter(torch.zeros(MEMBERS, 1, VERDICTS))
        self.inward = nn.Parameter(0.2 * torch.randn(MEMBERS, len(mean), WIDTH))
        self.bend = nn.Parameter(torch.randn(MEMBERS, 1, WIDTH))
        self.outward = nn.Parameter(0.2 * torch.randn(MEMBERS, WIDTH, VERDICTS))

    def members(self, given: Tensor) -> Tensor:
        x = (given - self.mean) / self.spread
        return x @ self.linear + self.bias + torch.tanh(x @ self.inward + self.bend) @ self.outward

    def forward(self, given: Tensor) -> Tensor:
        return self.members(given).mean(0)

    def penalty(self) -> Tensor:
        return self.inward.square().sum() + self.outward.square().sum() + 0.3 * self.linear.square().sum()


@dataclass(frozen=True)
class Evidence:
    """A row for each candidate."""

    facts: np.ndarray
    truth: np.ndarray
    """The three verdicts, or `NOT_KNOWN`."""
    case: np.ndarray


def _truth(case: Case, candidates: list[Candidate]) -> np.ndarray:
    """Of several candidates on one die, the strongest is the die and the others are not."""
    true_dice, taken = case.true_dice, set()
    truth = np.tile([0, NOT_KNOWN, NOT_KNOWN], (len(candidates), 1))
    for row, candidate in zip(truth, candidates, strict=True):
        at = candidate.detection
        apart = np.hypot(true_dice["x"] - at.x, true_dice["y"] - at.y) / true_dice["size"]
        on_it = (apart < SAME_PLACE) & (abs(np.log(true_dice["size"] / at.size)) < SAME_SIZE)
        if (true_dice["hidden"] & (apart < 2 * SAME_PLACE)).any():
            row[0] = NOT_KNOWN
        elif on_it.any() and (die := int(np.where(on_it, apart, np.inf).argmin())) not in taken:
            taken.add(die)
            right = FACES[case.kind][candidate.face] == case.faces[die]
            cocked = case.cocked[die]
            row[:] = 1, NOT_KNOWN if cocked else right, NOT_KNOWN if cocked is None else cocked
    return truth


def _rows(
    case: Case, number: int, candidates: list[Candidate], shape: tuple[int, ...]
) -> tuple[np.ndarray, ...]:
    given = facts(candidates, shape, case.kind == "astragali")
    return given, _truth(case, candidates), np.full(len(candidates), number)


def _may_be_doubted(candidate: Candidate, rng: np.random.Generator) -> bool:
    """All that the classifier is in two minds about, and a sample of the others."""
    is_open = not candidate.settled and (
        candidate.some_die > DISMISSED or candidate.detection.score > CLEAR_DETECTION
    )
    return is_open or rng.random() < CONSULTED_ANYWAY


def gather(cases: Iterable[Case], models: Path) -> Evidence:
    """What these networks make of the cases."""
    # A scanner needs a judge to load.
    export(Perceptrons(torch.zeros(len(FACTS)), torch.ones(len(FACTS))), models)
    scanners = {kind: Scanner(kind, None, models) for kind in FACES}
    rows, rng = [], np.random.default_rng(0)
    for number, case in enumerate(tqdm(cases, "reading cases", disable=None)):
        scanner, pixels = scanners[case.kind], case.pixels
        found = scanner.look_at([pixels], scanner.search(pixels).first())
        if not (candidates := without_repeats(found, scanner.bones)):
            continue
        rows.append(_rows(case, number, candidates, pixels.shape))
        # The judge decides before the expert is asked, and again after, so it learns from both.
        doubtful = [each for each in candidates if _may_be_doubted(each, rng)]
        if asked := scanner.consult(pixels, doubtful):
            chosen = [each in asked for each in candidates]
            rows.append(tuple(column[chosen] for column in _rows(case, number, candidates, pixels.shape)))
    return Evidence(*(np.concatenate(column) for column in zip(*rows, strict=True)))


def fit_judge(evidence: Evidence) -> Perceptrons:
    torch.manual_seed(0)
    given, truth = torch.from_numpy(evidence.facts), torch.from_numpy(evidence.truth).float()
    judge, known = Perceptrons(given.mean(0), given.std(0) + 1e-3), truth != NOT_KNOWN

    optimiser = torch.optim.LBFGS(
        judge.parameters(), max_iter=STEPS, history_size=20, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        logits = judge.members(given)
        surprise = functional.binary_cross_entropy_with_logits(
            logits, truth.expand_as(logits), known, reduction="sum"
        )
        (total := surprise + PENALTY * judge.penalty()).backward()
        return total

    optimiser.step(loss)
    return judge


def export(judge: Perceptrons, models: Path) -> None:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            judge,
            (torch.zeros((2, len(FACTS))),),
            models / JUDGE.name,
            input_names=["facts"],
            output_names=["verdicts"],
            dynamic_axes={"facts": {0: "candidates"}, "verdicts": {0: "candidates"}},
            opset_version=17,
            dynamo=False,
        )
