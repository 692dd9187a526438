"""The seeded, resumable training loop, and export to ONNX."""

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from dicetray_training.networks.muon import Muon
from dicetray_training.samples.sampling import Sampler

SAVE_EVERY = 250


def fit(
    network: nn.Module,
    sampler: Sampler,
    steps: int,
    peak_rate: float,
    seed: int,
    checkpoint: Path,
) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    half = torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu._is_avx512_bf16_supported()
    network.to(device, memory_format=torch.channels_last).train()
    filters = dict.fromkeys(p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) >= 16)
    others = [p for p in network.parameters() if p not in filters]
    optimisers = [
        Muon(list(filters)),
        torch.optim.AdamW(others, weight_decay=0.01, betas=(0.9, 0.98), fused=True),
    ]
    start = 0
    if checkpoint.exists():
        start, *states, sampler.losses = torch.load(checkpoint, map_location=device, weights_only=False)
        for part, state in zip([network, *optimisers], states, strict=True):
            part.load_state_dict(state)

    progress = tqdm(range(start, steps), checkpoint.stem, initial=start, total=steps)
    losses = []
    for step in progress:
        rate = peak_rate * min((step + 1) / 100, 1, 1.3 * (1 - step / steps))
        arrays = sampler.batch(np.random.default_rng([seed, step]))
        with torch.autocast(device, torch.bfloat16, enabled=half):
            each = network.loss({name: torch.from_numpy(array).to(device) for name, array in arrays.items()})
        sampler.record(each.detach().cpu().numpy())
        loss = each.mean()
        network.zero_grad()
        loss.backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        losses.append(loss.item())
        progress.set_postfix(loss=f"{np.mean(losses[-200:]):.3f}", refresh=False)
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            states = [part.state_dict() for part in [network, *optimisers]]
            torch.save([step + 1, *states, sampler.losses], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)


def export(network: nn.Module, path: Path, any_size: bool) -> None:
    free = {0: "batch", 1: "height", 2: "width"} if any_size else {0: "batch"}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network.cpu().eval(),
            (torch.zeros((2, 64, 64, 3), dtype=torch.uint8),),
            path,
            input_names=["pictures"],
            output_names=list(network.OUTPUTS),
            dynamic_axes={"pictures": free, **{name: {0: "batch"} for name in network.OUTPUTS}},
            opset_version=17,
            dynamo=False,
        )
