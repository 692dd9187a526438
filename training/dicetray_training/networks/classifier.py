"""The network that reads a close-up. `dicetray_models` describes what it takes and gives."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicetray_models import CLOSE_UP_PIXELS, FACES, Pose
from dicetray_training.networks.layers import Residual, conv
from dicetray_training.scenes.designs import SYMBOLS

FEATURES, LIKENESS = 320, 96
SHARPNESS = 16
"""What cosines are multiplied by to make logits."""


class Classifier(nn.Module):
    OUTPUTS = (*FACES, "pose", "features", "likeness")
    EXAMPLE, ANY_SIZE = (CLOSE_UP_PIXELS, CLOSE_UP_PIXELS, 3), False

    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            conv(3, 16, stride=2, kernel=4),
            conv(16, 32, 2),
            Residual(32),
            conv(32, 64, 2),
            Residual(64),
            Residual(64),
            conv(64, 128, 2),
            Residual(128),
        )
        self.embed = conv(128, FEATURES - 128, stride=4, kernel=4)
        self.faces = nn.ModuleList(nn.Linear(FEATURES, len(faces) + 2) for faces in FACES.values())
        self.pose = nn.Linear(FEATURES, len(Pose))
        self.likeness = nn.Sequential(nn.Linear(FEATURES, 256), nn.ReLU(), nn.Linear(256, LIKENESS))
        self.symbols = nn.Parameter(0.1 * torch.randn(SYMBOLS, LIKENESS))

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        x = pictures.float()
        x = x - x.mean((1, 2, 3), keepdim=True)
        # In single precision the sum would depend on the processor, and quantising magnifies any difference.
        x = x / ((x * x).double().mean((1, 2, 3), keepdim=True).float() + 25).sqrt()
        x = self.trunk(x.permute(0, 3, 1, 2))
        features = torch.cat([self.embed(x).flatten(1), x.mean((2, 3))], 1)
        return (
            *(head(features) for head in self.faces),
            self.pose(features),
            features,
            self.likeness(features),
        )

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        """For each sample. Telling a thousand symbols apart by their angle fits `likeness` for teaching."""
        *heads, pose, _, likeness = self(batch["pictures"])
        cosines = functional.normalize(likeness) @ functional.normalize(self.symbols).T
        symbol = functional.cross_entropy(SHARPNESS * cosines, batch["symbol"], reduction="none")
        return reading_loss(heads, pose, batch) + 0.3 * symbol


def reading_loss(heads: Sequence[Tensor], pose: Tensor, batch: dict[str, Tensor]) -> Tensor:
    """For each sample: how wrong each kind's face is, and its pose."""
    faces = sum(
        functional.cross_entropy(head, batch["answers"][:, n], reduction="none")
        for n, head in enumerate(heads)
    )
    off = functional.smooth_l1_loss(pose, batch["pose"], beta=0.03, reduction="none")
    flags = functional.binary_cross_entropy_with_logits(pose, batch["pose"], reduction="none")
    wrong = torch.cat([off[:, : Pose.COCKED], flags[:, Pose.COCKED :]], 1)
    return faces + (wrong * batch["known"]).sum(1)


def mirror_close_ups(batch: dict[str, Tensor]) -> None:
    """Those with numerals or symbols stay as they are."""
    pictures, stays = batch["pictures"], batch["lettered"]
    pictures.copy_(pictures.where(stays[:, None, None, None], pictures.flip(2)))
    for sideways in (Pose.X, Pose.LEAN_X):
        batch["pose"][:, sideways] *= 2 * stays.float() - 1
