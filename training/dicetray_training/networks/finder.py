"""The network that proposes top faces. `dicetray_models` describes what it takes and gives."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicetray_models import Map
from dicetray_training.networks.layers import Residual, conv, doubled


class Finder(nn.Module):
    OUTPUTS = ("maps",)
    EXAMPLE, ANY_SIZE = (64, 64, 3), True

    def __init__(self) -> None:
        super().__init__()
        self.by8 = nn.Sequential(conv(3, 16, stride=4, kernel=6), conv(16, 32, 2), Residual(32))
        self.by16 = nn.Sequential(conv(32, 64, 2), Residual(64))
        self.by32 = nn.Sequential(conv(64, 96, 2), Residual(96), conv(96, 64, kernel=1))
        self.up16, self.up8 = conv(64, 32), conv(32, 32)
        self.head = nn.Sequential(nn.Conv2d(32, 4 * len(Map), 1), nn.PixelShuffle(2))
        with torch.no_grad():
            self.head[0].weight *= 0.3
            self.head[0].bias[: 4 * Map.X] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        by8 = self.by8(pictures.permute(0, 3, 1, 2).float() / 64 - 1.8)
        by16 = self.by16(by8)
        x = self.up16(by16 + doubled(self.by32(by16)))
        return self.head(self.up8(by8 + doubled(x)))

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        """For each sample."""
        maps = self(batch["pictures"]).float().contiguous()
        target, weight = batch["target"].float(), batch["weight"].float()
        logits, bell = maps[:, : Map.X], target[:, : Map.X]
        # The quality focal loss (Li and others, 2020): a large die's middle is no single cell.
        surprise = functional.binary_cross_entropy_with_logits(logits, bell, reduction="none")
        heat = (surprise * (bell - logits.sigmoid()).square() * weight[:, : Map.X]).sum((1, 2, 3))
        place = ((maps[:, Map.X :] - target[:, Map.X :]).abs() * weight[:, Map.X :]).sum((1, 2, 3))
        return (heat + place) / 2


def mirror_windows(batch: dict[str, Tensor]) -> None:
    for name, across in (("pictures", 2), ("target", 3), ("weight", 3)):
        batch[name].copy_(batch[name].flip(across))
    batch["target"][:, Map.X] *= -1
