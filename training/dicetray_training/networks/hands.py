"""The network that marks what has come to cover the table. `dicetray_models` has its inputs and outputs."""

from torch import Tensor, nn
from torch.nn import functional

from dicetray_training.networks.layers import Residual, conv, doubled

FINGERTIP = 12
"""Cells of a mask."""
OVERLAP = 0.15


class Hands(nn.Module):
    OUTPUTS = ("hand",)
    EXAMPLE, ANY_SIZE = (64, 64, 6), True

    def __init__(self) -> None:
        super().__init__()
        self.by4 = nn.Sequential(conv(6, 16, stride=2, kernel=4), conv(16, 24, 2))
        self.by8 = nn.Sequential(conv(24, 32, 2), Residual(32))
        self.by16 = nn.Sequential(conv(32, 64, 2), Residual(64))
        self.by32 = nn.Sequential(conv(64, 64, 2), Residual(64))
        self.up16, self.up8, self.up4 = conv(64, 32), conv(32, 24), conv(24, 16)
        self.head = nn.Sequential(nn.Conv2d(16, 4, 1), nn.PixelShuffle(2))

    def forward(self, pictures: Tensor) -> Tensor:
        # In logarithms a shadow is a constant that is added, and the table's pattern stays the same under it.
        x = (pictures.permute(0, 3, 1, 2).float() + 10).log()
        by4 = self.by4(2 * (x - x[:, 3:].mean((1, 2, 3), keepdim=True)))
        by8 = self.by8(by4)
        by16 = self.by16(by8)
        x = self.up16(by16 + doubled(self.by32(by16)))
        x = self.up8(by8 + doubled(x))
        return self.head(self.up4(by4 + doubled(x)))[:, 0]

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        """For each sample. By pixels alone it would cost little to miss fingertips, so overlap counts too."""
        logits, target = self(batch["pictures"]).float(), batch["target"].float()
        pixels = functional.binary_cross_entropy_with_logits(logits, target, reduction="none").mean((1, 2))
        found = logits.sigmoid()
        misses = (found - target).abs().sum((1, 2)) / ((found + target).sum((1, 2)) + FINGERTIP)
        return pixels + OVERLAP * misses


def mirror_pairs(batch: dict[str, Tensor]) -> None:
    for tensor in batch.values():
        tensor.copy_(tensor.flip(2))
