"""DINOv2, tuned to read close-ups. It is slow, but has seen far more of the world than our renders show."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import Dinov2Config, Dinov2Model

from dicetray_models import CLOSE_UP_PIXELS, FACES, Pose
from dicetray_training.networks.classifier import reading_loss

PRETRAINED = "facebook/dinov2-small"
PATCHES = 7
"""Along a side, as in the small crops that it was pretrained on."""
FROZEN_BLOCKS = 6
"""Of twelve. Tuning them too would wear away what it knows of real things."""
MEAN, SPREAD = (123.7, 116.3, 103.5), (58.4, 57.1, 57.4)
"""ImageNet's, as red, green, blue."""


def _pretrained() -> Dinov2Model:
    """With its positions resampled once, and not in every run of the exported file."""
    large = Dinov2Model.from_pretrained(PRETRAINED)
    side = PATCHES * large.config.patch_size
    tokens = torch.zeros(1, 1 + PATCHES**2, large.config.hidden_size)
    positions = large.embeddings.interpolate_pos_encoding(tokens, side, side)
    small = Dinov2Model(
        Dinov2Config.from_pretrained(PRETRAINED, image_size=side, attn_implementation="eager")
    )
    small.load_state_dict(large.state_dict() | {"embeddings.position_embeddings": positions})
    return small


class Expert(nn.Module):
    OUTPUTS = (*FACES, "pose")
    EXAMPLE, ANY_SIZE = (CLOSE_UP_PIXELS, CLOSE_UP_PIXELS, 3), False

    def __init__(self) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(torch.tensor(MEAN)), nn.Buffer(torch.tensor(SPREAD))
        self.trunk = _pretrained().requires_grad_(False)
        self.trunk.encoder.layer[FROZEN_BLOCKS:].requires_grad_(True)
        features = 2 * self.trunk.config.hidden_size
        self.heads = nn.ModuleList(
            nn.Linear(features, outputs)
            for outputs in (*(len(faces) + 2 for faces in FACES.values()), len(Pose))
        )
        for weights in self.heads.parameters():
            nn.init.normal_(weights, std=0.002)

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        x = (pictures.float().flip(3) - self.mean) / self.spread
        x = functional.interpolate(x.permute(0, 3, 1, 2), self.trunk.config.image_size, mode="bilinear")
        embeddings = self.trunk.embeddings
        tokens = torch.cat(
            [embeddings.cls_token.expand(x.shape[0], -1, -1), embeddings.patch_embeddings(x)], 1
        )
        tokens = self.trunk.layernorm(
            self.trunk.encoder(tokens + embeddings.position_embeddings).last_hidden_state
        )
        features = torch.cat([tokens[:, 0], tokens[:, 1 + PATCHES**2 // 2]], 1)  # The whole, and its middle.
        return tuple(head(features) for head in self.heads)

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        *heads, pose = self(batch["pictures"])
        return reading_loss(heads, pose, batch)
