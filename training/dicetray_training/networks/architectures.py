"""The three networks and their losses. `dicetray_models` describes what they take and give."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicetray_models import FACES, Map, Pose
from dicetray_training.scenes.decals import GLYPHS


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3, relu: bool = True) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), *([nn.ReLU(inplace=True)] if relu else []))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(width, width), _conv(width, width, relu=False))
        nn.init.constant_(self.body[1][1].weight, 0.3)

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(x + self.body(x))


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0, mode="nearest")


class Finder(nn.Module):
    OUTPUTS = ("maps",)

    def __init__(self) -> None:
        super().__init__()
        self.by4 = _conv(3, 16, stride=4, kernel=6)
        self.by8 = nn.Sequential(_conv(16, 32, 2), _Residual(32))
        self.by16 = nn.Sequential(_conv(32, 64, 2), _conv(64, 64))
        self.by32 = nn.Sequential(_conv(64, 64, 2), _Residual(64))
        self.up16 = _conv(64, 32)
        self.up8 = _conv(32, 32)
        self.narrow = _conv(32, 16, kernel=1)
        self.up4 = _conv(16, 16)
        self.head = nn.Conv2d(16, len(Map), 1)
        with torch.no_grad():
            self.head.weight *= 0.3
            self.head.bias[: Map.X] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        by4 = self.by4(pictures.permute(0, 3, 1, 2).float() / 64 - 1.8)
        by8 = self.by8(by4)
        by16 = self.by16(by8)
        x = self.up16(by16 + _doubled(self.by32(by16)))
        x = self.up8(by8 + _doubled(x))
        return self.head(self.up4(by4 + _doubled(self.narrow(x))))

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        """For each sample."""
        maps, target, weight = self(batch["pictures"]).float().contiguous(), batch["target"], batch["weight"]
        logits, bell = maps[:, : Map.HAND], target[:, : Map.HAND]
        # The quality focal loss (Li and others, 2020): a large die's middle is no single cell.
        surprise = functional.binary_cross_entropy_with_logits(logits, bell, reduction="none")
        heat = (surprise * (bell - logits.sigmoid()).square() * weight[:, : Map.HAND]).sum((1, 2, 3))
        place = ((maps[:, Map.X :] - target[:, Map.X :]).abs() * weight[:, Map.X :]).sum((1, 2, 3))
        hand = functional.binary_cross_entropy_with_logits(
            maps[:, Map.HAND], target[:, Map.HAND], reduction="none"
        )
        return (heat + 1.5 * place) / 2.5 + 4 * hand.mean((1, 2))


class Hands(nn.Module):
    """It sees the whole picture at once, because only its outline tells a hand from a wooden table."""

    OUTPUTS = ("hand",)

    def __init__(self) -> None:
        super().__init__()
        self.by4 = nn.Sequential(_conv(3, 16, stride=2, kernel=4), _conv(16, 16, 2))
        self.by8 = nn.Sequential(_conv(16, 32, 2), _Residual(32))
        self.by16 = nn.Sequential(_conv(32, 64, 2), _Residual(64))
        self.by32 = nn.Sequential(_conv(64, 64, 2), _Residual(64))
        self.up16, self.up8, self.up4 = _conv(64, 32), _conv(32, 16), _conv(16, 16)
        self.head = nn.Sequential(nn.Conv2d(16, 4, 1), nn.PixelShuffle(2))

    def forward(self, pictures: Tensor) -> Tensor:
        x = pictures.float()
        by4 = self.by4((x / (x.mean((1, 2, 3), keepdim=True) + 20) - 0.85).permute(0, 3, 1, 2))
        by8 = self.by8(by4)
        by16 = self.by16(by8)
        x = self.up16(by16 + _doubled(self.by32(by16)))
        x = self.up8(by8 + _doubled(x))
        return self.head(self.up4(by4 + _doubled(x)))[:, 0]

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        """For each sample."""
        logits = self(batch["pictures"]).float()
        return functional.binary_cross_entropy_with_logits(logits, batch["target"], reduction="none").mean(
            (1, 2)
        )


class Classifier(nn.Module):
    OUTPUTS = (*FACES, "pose", "features")

    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            _conv(3, 16, stride=2, kernel=4),
            _conv(16, 32, 2),
            _Residual(32),
            _conv(32, 64, 2),
            _Residual(64),
            _Residual(64),
            _conv(64, 128, 2),
            _Residual(128),
        )
        self.embed = _conv(128, 192, stride=4, kernel=4)
        self.faces = nn.ModuleList(nn.Linear(320, len(faces) + 2) for faces in FACES.values())
        self.pose = nn.Linear(320, len(Pose))
        self.glyph = nn.Linear(320, GLYPHS)

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        x = pictures.float()
        x = x - x.mean((1, 2, 3), keepdim=True)
        x = x / ((x * x).mean((1, 2, 3), keepdim=True) + 25).sqrt()
        x = self.trunk(x.permute(0, 3, 1, 2))
        features = torch.cat([self.embed(x).flatten(1), x.mean((2, 3))], 1)
        return *(head(features) for head in self.faces), self.pose(features), features

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        """For each sample."""
        *heads, pose, features = (output.float() for output in self(batch["pictures"]))
        truth = batch["pose"]
        total = sum(
            functional.cross_entropy(head, batch["answers"][:, n], reduction="none")
            for n, head in enumerate(heads)
        )
        glyph = functional.cross_entropy(self.glyph(features).float(), batch["glyph"], reduction="none")
        off = functional.smooth_l1_loss(pose, truth, beta=0.03, reduction="none")[:, : Pose.COCKED]
        flags = functional.binary_cross_entropy_with_logits(pose, truth, reduction="none")[:, Pose.COCKED :]
        return total + 0.3 * glyph + off.sum(1) * batch["posed"] + flags.sum(1) * batch["is_die"]
