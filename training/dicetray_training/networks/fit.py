"""The seeded training loop, and export to ONNX."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from dicetray_training.networks.muon import Muon
from dicetray_training.samples.sampling import Sampler

WARM_UP_STEPS = 200
COOLING = 0.3
"""The rate is steady until this share of all steps is left, and then falls to nothing."""
AVERAGING = 0.997
"""What is exported is a moving average of the weights, which is nearly as good as cooling down would be."""
MOST_IN_FULL_PRECISION = 5_000_000
"""A network with more weights than this is exported with small integers for them."""


def half_precision() -> torch.autocast:
    """Bfloat16 halves a step's time on a processor that has it, and is far slower on one that has not."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def rate_at(step: int, all_steps: int) -> float:
    """As a share of the highest."""
    return min((step + 1) / WARM_UP_STEPS, 1, (1 - step / all_steps) / COOLING)


def fit(
    make: Callable[[], nn.Module],
    sampler: Sampler,
    steps: range,
    all_steps: int,
    peak_rate: float,
    resume: Path | None,
    out: Path,
) -> float:
    """Takes these of a run's steps, and writes `out` with a checkpoint beside it. Returns the mean loss."""
    torch.manual_seed(0)
    network = make().to(memory_format=torch.channels_last).train()
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING), use_buffers=True)
    filters = dict.fromkeys(p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) >= 16)
    others = [p for p in network.parameters() if p not in filters]
    optimisers = [torch.optim.AdamW(others, weight_decay=0.01, betas=(0.9, 0.98), fused=True)]
    optimisers += [Muon(list(filters))] if filters else []
    parts = [network, average, *optimisers]
    if resume:
        for part, state in zip(parts, torch.load(resume.with_suffix(".pt")), strict=True):
            part.load_state_dict(state)

    losses = []
    for step in steps:
        arrays = sampler.batch(np.random.default_rng([0, step]))
        with half_precision():
            each = network.loss({name: torch.from_numpy(array) for name, array in arrays.items()})
        sampler.record(each.detach().numpy())
        network.zero_grad()
        each.mean().backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = peak_rate * rate_at(step, all_steps)
            with half_precision():
                optimiser.step()
        if step >= WARM_UP_STEPS:
            average.update_parameters(network)
        losses.append(each.mean().item())
    torch.save([part.state_dict() for part in parts], out.with_suffix(".pt"))
    export(average.module, out)
    return float(np.mean(losses))


def export(network: nn.Module, path: Path) -> None:
    """The file appears whole or not at all, because it marks its stage as done."""
    free = {0: "batch", 1: "height", 2: "width"} if network.ANY_SIZE else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros((2, *network.EXAMPLE), dtype=torch.uint8),),
            path.with_suffix(".part"),
            input_names=["pictures"],
            output_names=list(network.OUTPUTS),
            dynamic_axes={"pictures": free, **{name: {0: "batch"} for name in network.OUTPUTS}},
            opset_version=17,
            dynamo=False,
        )
    if sum(weights.numel() for weights in network.parameters()) > MOST_IN_FULL_PRECISION:
        _quantise(path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def _quantise(path: Path) -> None:
    """To seven bits, because processors without VNNI overflow when they add up products of eight."""
    model = onnx.load(path, format="protobuf")
    quantize_dynamic(model, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
